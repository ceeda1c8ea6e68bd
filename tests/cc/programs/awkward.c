// Code that is hard on a verifier: many live values, many paths, and undefined behaviour that is
// never reached.
#include <anycall/region.h>
#include <stdio.h>
#include <unistd.h>

#define TEN(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7) f(n##8) f(n##9)
#define FIFTY(f, n) TEN(f, n##0) TEN(f, n##1) TEN(f, n##2) TEN(f, n##3) TEN(f, n##4)
#define MANY(f) FIFTY(f, 1) FIFTY(f, 2)

// NOLINTBEGIN(bugprone-*,clang-analyzer-*,readability-*)

#define DECLARE(n) unsigned long v##n = x * n;
#define EXCHANGE(n)                     \
    {                                   \
        const unsigned long old = v##n; \
        v##n = x;                       \
        x = old * 3 + 1;                \
    }
#define ADD(n) x = x * 7 + v##n;
ANYCALL_REGION
static unsigned long many_values(unsigned long x, int turns) {
    MANY(DECLARE)
    while (turns-- > 0) {
        if (x & 4) {
            MANY(EXCHANGE)
        }
        x += 5;
    }
    MANY(ADD)
    return x;
}

#define CHOOSE(n) x = x >> n % 60 & 1 ? x * n + 1 : x ^ n;
#define CASE(n)                                        \
    case n:                                            \
        bytes[x % 64] += (unsigned char)(x >> n % 50); \
        x += n;                                        \
        break;
ANYCALL_REGION
static unsigned long many_paths(unsigned long x) {
    unsigned char bytes[64] = {0};
    MANY(CHOOSE)
    for (int turn = 0; turn < 1000; turn++) {
        switch (x % 250) { MANY(CASE) }
        x = x * 31 + bytes[turn % 64];
    }
    return x;
}

ANYCALL_REGION
static int undefined(int how) {
    int array[4];
    int unset;
    int* null = NULL;
    switch (how) {
        case 1: return array[1 << 28] + array[-100000];
        case 2: return (int)write(unset, array, unset);
        case 3: return *null;
        case 4: return how / 0 + (how << 40);
        case 5: __builtin_unreachable();
        case 6: __builtin_trap();
        case 7:
            for (;;) {
            }
        case 8: return *(volatile int*)0xffffffff81000000;
        default: return 42;
    }
}

// NOLINTEND(bugprone-*,clang-analyzer-*,readability-*)

int main(int argc, char** argv) {
    (void)argv;
    printf("%lu %lu %d\n", many_values(argc, 50), many_paths(argc), undefined(argc - 1));
}
