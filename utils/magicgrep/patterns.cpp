#include "utils/magicgrep/patterns.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "common/format/quote.h"
#include "common/io/diagnostics.h"

namespace ac::magicgrep {
namespace {

constexpr size_t word_bytes = sizeof(magic_word::value);

// Appends a pattern's words, to be tried AT bytes into what was read.
void add_words(magic_rules& rules, magic_patterns& list, const Signature& signature, uint64_t at) {
    const size_t size = signature.bytes.size();
    const size_t next = list.end + std::max<size_t>((size + word_bytes - 1) / word_bytes, 1);
    if (next > MAGIC_MAX_WORDS) {
        throw Error(fmt::format("too many patterns: they may fill {} words of {} bytes",
                                int{MAGIC_MAX_WORDS}, word_bytes));
    }
    const std::string mask = signature.mask.empty() ? std::string(size, '\xff') : signature.mask;
    for (size_t start = 0; list.end < next; start += word_bytes) {
        magic_word word{};
        const size_t length = mask.copy(reinterpret_cast<char*>(&word.mask), word_bytes, start);
        signature.bytes.copy(reinterpret_cast<char*>(&word.value), word_bytes, start);
        word.value &= word.mask;
        word.at = static_cast<uint16_t>(at + start);
        word.end = static_cast<uint16_t>(at + start + length);
        word.next = static_cast<uint32_t>(next);
        rules.words[list.end++] = word;
    }
}

// The span that can hold a signature. They come in the order of their offsets.
magic_span& span_for(magic_rules& rules, const Signature& signature, uint32_t next_word) {
    const size_t size = signature.bytes.size();
    if (size > MAGIC_SPAN_BYTES) {
        throw Error(fmt::format("a pattern of {} bytes is too long: the most is {}", size,
                                int{MAGIC_SPAN_BYTES}));
    }
    if (rules.span_count == 0 ||
        signature.offset + size - rules.spans[rules.span_count - 1].offset > MAGIC_SPAN_BYTES) {
        if (rules.span_count == MAGIC_MAX_SPANS) throw Error("the patterns lie too far apart");
        rules.spans[rules.span_count++] = {
            static_cast<int64_t>(signature.offset), 0, {next_word, next_word}};
    }
    magic_span& span = rules.spans[rules.span_count - 1];
    span.length =
        std::max(span.length, static_cast<uint32_t>(signature.offset + size - span.offset));
    return span;
}

}  // namespace

std::string parse_hex(std::string_view text) {
    std::string bytes;
    for (std::string_view rest = text; !rest.empty();) {
        if (rest[0] == ' ' || rest[0] == ':') {
            rest.remove_prefix(1);
            continue;
        }
        if (rest.starts_with("0x") || rest.starts_with("0X")) rest.remove_prefix(2);
        const std::string_view pair = rest.substr(0, 2);
        unsigned char byte = 0;
        if (pair.size() < 2 ||
            std::from_chars(pair.begin(), pair.end(), byte, 16).ptr != pair.end()) {
            throw UsageError("invalid --hex value " + quote_value(text) +
                             ": give two hexadecimal digits for each byte");
        }
        bytes.push_back(static_cast<char>(byte));
        rest.remove_prefix(2);
    }
    return bytes;
}

void compile(const Patterns& patterns, magic_rules& rules) {
    rules.span_count = 0;
    rules.interpreters = {0, 0};
    for (std::string name : patterns.interpreters) {
        // The matcher ends the name that it found with a NUL; without that, a pattern is a prefix.
        if (name.ends_with('*')) {
            name.pop_back();
        } else {
            name.push_back('\0');
        }
        if (name.size() > MAGIC_LINE_BYTES) throw Error("an --interpreter name is too long");
        add_words(rules, rules.interpreters, {0, name, ""}, 0);
    }
    uint32_t next_word = rules.interpreters.end;
    if (!patterns.interpreters.empty()) {
        rules.spans[rules.span_count++] = {0, MAGIC_LINE_BYTES, {next_word, next_word}};
    }

    std::vector<Signature> signatures = patterns.signatures;
    for (const std::string& bytes : patterns.at_offset) {
        signatures.push_back({patterns.offset, bytes, ""});
    }
    std::ranges::stable_sort(signatures, {}, &Signature::offset);
    for (const Signature& signature : signatures) {
        magic_span& span = span_for(rules, signature, next_word);
        add_words(rules, span.patterns, signature, signature.offset - span.offset);
        next_word = span.patterns.end;
    }
}

}  // namespace ac::magicgrep
