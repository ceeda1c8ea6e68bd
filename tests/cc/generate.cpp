// generate_region SEED [SIZE]: prints a random C program with a marked function. It has no
// undefined behaviour, and prints all that the function has computed, so every compiler must agree
// on it.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace {

using Text = std::string;

constexpr char prologue[] = R"(#define _GNU_SOURCE
#include <anycall/region.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
typedef uint64_t u64;
struct mixed { uint8_t a; int16_t b; int c : 5; unsigned d : 19; int64_t e; uint32_t f[9]; };
struct __attribute__((packed)) packed { uint8_t a; uint32_t b; u64 c; int16_t d; };
struct state { uint8_t bytes[1024]; u64 words[64]; struct mixed m; struct packed p[40]; int fd; long fuel; };
static struct state global;
static _Thread_local uint16_t per_thread[8];
static volatile uint32_t shared;
static const int16_t table[8] = {3, -1, 400, -32768, 59, 0, 26, 5358};
static u64 sdiv(int64_t a, int64_t b) { return b == 0 || b == -1 ? (u64)a : (u64)(a / b); }
static u64 smod(int32_t a, int32_t b) { return b == 0 || b == -1 ? 7 : (u64)(a % b); }
static u64 smul(int64_t a, int64_t b) { int64_t c; return __builtin_mul_overflow(a, b, &c) ? 1 : (u64)c; }
static u64 umul(u64 a, u64 b) { u64 c; return __builtin_mul_overflow(a, b, &c) ? 2 : c; }
static u64 sadd(int32_t a, int32_t b) { int32_t c; return __builtin_add_overflow(a, b, &c) ? 3 : (u64)c; }
static u64 rotate(u64 a, u64 b) { return a << (b & 63) | a >> (-b & 63); }
static u64 smin(int64_t a, int64_t b) { return (u64)(a < b ? a : b); }
static u64 udiv(u64 a, u64 b) { return b ? a / b + (uint32_t)a % ((uint32_t)b | 1) : 0; }
static u64 sign(int a) { return (u64)((a > 0) - (a < 0)); }
)";

constexpr char locals[] = R"(
    u64 v0 = x, v1 = x * 3, v2 = ~x; int64_t v3 = (int64_t)x; uint32_t v4 = 4; int32_t v5 = -5;
    uint16_t v6 = 6; int8_t v7 = -7; _Bool v8 = 0;
    struct state own = {.bytes = "a text to search"};
    struct state* any = &own;
)";

constexpr char sum[] = R"(
    for (int i = 0; i < 1024; i++) x = x * 33 + own.bytes[i] + own.words[i % 64] + own.p[i % 40].c;
    return x ^ v0 ^ v1 * 3 ^ v2 * 5 ^ (u64)v3 * 7 ^ v4 ^ (u64)v5 * 11 ^ v6 ^ (u64)v7 * 13 ^ v8 ^ (u64)own.m.e;
}
)";

constexpr char epilogue[] = R"(
static u64 digest(const struct state* s) {
    u64 x = s->m.a + (u64)s->m.b * 3 + (u64)s->m.c * 5 + (u64)s->m.d * 7 + (u64)s->m.e * 11;
    for (int i = 0; i < 1024; i++) {
        const struct packed* p = &s->p[i % 40];
        x = x * 31 + s->bytes[i] + s->words[i % 64] + s->m.f[i % 9] + p->a + p->b + p->c + (u64)p->d;
    }
    return x;
}
int main(void) {
    struct state* heap = calloc(1, sizeof *heap);
    heap->fd = memfd_create("data", 0);
    for (u64 round = 0; round < 6; round++) {
        heap->fuel = 300;
        errno = 0;
        const unsigned long long result = region(heap, round * round * 0x9e3779b97f4a7c15);
        const int error = errno;
        printf("%llx %d %llx %llx %u %u\n", result, error, (unsigned long long)digest(heap),
               (unsigned long long)digest(&global), per_thread[round], shared);
    }
    free(heap);
}
)";

class Generator {
  public:
    explicit Generator(unsigned seed) : random_(seed) {}

    Text program(unsigned size) {
        Text text = prologue;
        for (const unsigned count = below(3); helpers_ < count; helpers_++) {
            text += function("static u64 helper" + std::to_string(helpers_), 5);
        }
        return text + function("ANYCALL_REGION static u64 region", size) + epilogue;
    }

  private:
    unsigned below(size_t limit) { return static_cast<unsigned>(random_() % limit); }

    // Picks a pattern, and fills in each `$x` in it. `$L` is one label throughout a pattern.
    Text one_of(const std::vector<const char*>& patterns, unsigned depth = 0) {
        const Text pattern = patterns[below(patterns.size())];
        const Text label = std::to_string(labels_++);
        Text text;
        for (size_t at = 0; at < pattern.size(); at++) {
            if (pattern[at] != '$') {
                text += pattern[at];
                continue;
            }
            const char kind = pattern[++at];
            text += kind == 'L' ? label : part(kind, depth);
        }
        return text;
    }

    Text part(char kind, unsigned depth) {
        switch (kind) {
            case 'E': return "(u64)(" + expression(depth) + ")";
            case 'e': return "(u64)(" + expression(below(4)) + ")";
            case 'v': return "v" + std::to_string(below(9));
            case 'n': return std::to_string(below(40));
            case 'k': return std::to_string(random_() >> below(64)) + "ULL";
            case 's': return one_of({"heap", "(&own)", "(&global)", "any"});
            case 'b': return one_of({"$s->bytes + (u64)$v % 256", "$s->bytes + 250 + $n"});
            case 'p': return place();
            case 'B': return block(1 + below(3), depth);
            default:
                return helpers_ == 0 ? "v0"
                                     : "helper" + std::to_string(below(helpers_)) + "(heap, v1)";
        }
    }

    Text place() {
        return one_of({"$v", "$v", "$v", "$v", "$s->bytes[(u64)$v % 1000]", "$s->words[$v & 63]",
                       "$s->m.a", "$s->m.b", "$s->m.c", "$s->m.d", "$s->m.e",
                       "$s->m.f[(u64)$v % 9]", "$s->p[(u64)$v % 40].b", "$s->p[(u64)$v % 40].c",
                       "$s->p[$n].d", "per_thread[$v & 7]", "shared"});
    }

    Text expression(unsigned depth) {
        if (depth == 0)
            return one_of(
                {"$p", "$p", "$v", "$n", "$k", "table[$v & 7]", "errno", "\"literal\"[$v & 7]"});
        return one_of({"$E + $E",
                       "$E - $E",
                       "$E * $E",
                       "$E ^ $E",
                       "$E & $E",
                       "$E | $E",
                       "~$E",
                       "$E << ($E & 63)",
                       "$E >> ($E & 63)",
                       "(int64_t)$E >> ($E & 63)",
                       "(int32_t)$E >> ($E & 31)",
                       "(int8_t)$E",
                       "(uint16_t)$E",
                       "(int32_t)$E / 7",
                       "$E % 10",
                       "$E < $E",
                       "(int32_t)$E <= (int16_t)$E",
                       "$E == $E",
                       "$E && $E",
                       "$E || !$E",
                       "$E & 1 ? $E : $E",
                       "sdiv((int64_t)$E, (int64_t)$E)",
                       "smod((int32_t)$E, (int32_t)$E)",
                       "udiv($E, $E)",
                       "smul((int64_t)$E, (int64_t)$E)",
                       "umul($E, $E)",
                       "sadd((int32_t)$E, (int32_t)$E)",
                       "rotate($E, $E)",
                       "smin((int64_t)$E, (int64_t)$E)",
                       "__builtin_clzll($E | 1)",
                       "__builtin_ctz((uint32_t)$E | 1u << 31)",
                       "__builtin_popcountll($E)",
                       "__builtin_bswap64($E)",
                       "__builtin_bswap16((uint16_t)$E)"},
                      depth - 1);
    }

    // The last bytes of each `bytes` stay 0, so every text ends.
    Text statement(unsigned depth) {
        if (depth > 0 && below(3) == 0) {
            return one_of(
                {"if ($e & 1) $B else $B", "if ($e > $e) $B",
                 "for (unsigned i$L = 0; i$L < $n && heap->fuel-- > 0; i$L++) { v1 += i$L; $B }",
                 "while (heap->fuel-- > 0) { $B if ($e % 3 == 0) break; if ($e & 1) continue; $B }",
                 "do $B while ($e & 1 && heap->fuel-- > 0);",
                 "switch ($e % 7) { case 0: $B case 2: $B break; case 3: case 5: $B break; "
                 "default: $B }",
                 "if ($e & 1) goto in$L; top$L: $B in$L: $B if ($e & 2 && heap->fuel-- > 0) goto "
                 "top$L;"},
                depth - 1);
        }
        if (below(2) == 0) return one_of({"$p = $e;", "$p ^= $e;", "$v = $e;"});
        return one_of(
            {"any = $e & 1 ? $s : $s;", "$s->m = $s->m;", "$s->p[$n] = $s->p[(u64)$v % 40];",
             "{ u64 t = v0; v0 = v1; v1 = v2; v2 = t; }", "memmove($b, $b, $e % 600);",
             "memmove($b, $b, $n);", "memset($b, (int)$e, $e % 600);", "$v = strlen((char*)$b);",
             "$v = sign(memcmp($b, $b, $n));", "$v = sign(strcmp((char*)$b, (char*)$b));",
             "$v = !memchr($b, (int)$e, 300);",
             "for (unsigned i = 0, n = $e % 700; i < n; i++) $s->bytes[i] += $s->bytes[i + $n];",
             "for (unsigned i = 0, n = $e % 700; i < n; i++) v2 = v2 * 31 + $s->bytes[i];",
             "$v = (u64)pwrite(heap->fd, $b, $e % 500, (off_t)($e % 900));",
             "$v = (u64)pread(heap->fd, $b, $e % 500, (off_t)($e % 900));",
             "$v = (u64)lseek(heap->fd, (int8_t)$e, (int)($e % 3));",
             "{ struct stat s; $v = fstat($e & 3 ? heap->fd : -2, &s) ? 0 : (u64)s.st_size; }",
             "if ($e % 97 == 1) return $e;", "{ u64 t = $h; $p = t; }"});
    }

    Text block(unsigned count, unsigned depth) {
        Text text = "{\n";
        while (count-- > 0) text += statement(depth) + "\n";
        return text + "}";
    }

    Text function(const Text& head, unsigned size) {
        return head + "(struct state* heap, u64 x) {" + locals + block(size, size > 5 ? 3 : 1) +
               sum;
    }

    std::mt19937_64 random_;
    unsigned helpers_ = 0;
    unsigned labels_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    if (argc < 2) return 2;
    const auto number = [](const char* text) {
        return static_cast<unsigned>(std::strtoul(text, nullptr, 10));
    };
    return std::fputs(Generator(number(argv[1])).program(argc > 2 ? number(argv[2]) : 20).c_str(),
                      stdout) < 0;
}
