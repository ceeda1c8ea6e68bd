#include "common/magic/patterns.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "common/format/quote.h"
#include "common/io/diagnostics.h"

namespace ac::magic {
namespace {

constexpr size_t word_bytes = sizeof(magic_word::value);

// Appends a row of words, to be tried AT bytes into what was read.
void add_row(magic_rules& rules, magic_patterns& list, const Signature& signature, uint64_t at) {
    const uint32_t first = list.end;
    const size_t size = signature.bytes.size();
    const std::string mask = signature.mask.empty() ? std::string(size, '\xff') : signature.mask;
    for (size_t start = 0; start == 0 || start < size; start += word_bytes) {
        magic_word word{};
        const size_t length = mask.copy(reinterpret_cast<char*>(&word.mask), word_bytes, start);
        if (start > 0 && word.mask == 0) continue;
        if (list.end == MAGIC_MAX_WORDS) {
            throw Error(fmt::format("too many patterns: they may fill {} words of {} bytes",
                                    int{MAGIC_MAX_WORDS}, word_bytes));
        }
        signature.bytes.copy(reinterpret_cast<char*>(&word.value), word_bytes, start);
        word.value &= word.mask;
        word.at = static_cast<uint16_t>(at + start);
        word.end = static_cast<uint16_t>(at + start + length);
        rules.words[list.end++] = word;
    }
    for (uint32_t index = first; index < list.end; index++) {
        rules.words[index].next = static_cast<uint16_t>(list.end);
    }
}

void add_words(magic_rules& rules, magic_patterns& list, const Signature& signature, uint64_t at) {
    const uint32_t first = list.end;
    for (const Signature& exception : signature.exceptions) add_row(rules, list, exception, at);
    const uint32_t end_of_exceptions = list.end;
    add_row(rules, list, signature, at);
    for (uint32_t index = first; index < end_of_exceptions; index++) {
        rules.words[index].skip = static_cast<uint16_t>(list.end);
    }
}

void add_span(magic_rules& rules, uint64_t offset, uint32_t length, uint32_t next_word) {
    if (rules.span_count == MAGIC_MAX_SPANS) throw Error("the patterns lie too far apart");
    rules.spans[rules.span_count++] = {
        static_cast<int64_t>(offset), length, {next_word, next_word}};
}

// The span that can hold a signature. They come in the order of their offsets, the wrapped last.
magic_span& span_for(magic_rules& rules, const Signature& signature, uint32_t next_word) {
    size_t size = signature.bytes.size();
    for (const Signature& one : signature.exceptions) size = std::max(size, one.bytes.size());
    if (size > MAGIC_SPAN_BYTES) {
        throw Error(fmt::format("a pattern of {} bytes is too long: the most is {}", size,
                                int{MAGIC_SPAN_BYTES}));
    }
    if (signature.wrapped) {
        if (rules.wrapped_span == 0) {
            rules.wrapped_span = rules.span_count;
            rules.spans[0].length = std::max<uint32_t>(rules.spans[0].length, MAGIC_WRAPPER_BYTES);
            add_span(rules, 0, MAGIC_WRAPPER_BYTES, next_word);
        }
    } else if (rules.span_count == 0 ||
               signature.offset + size - rules.spans[rules.span_count - 1].offset >
                   MAGIC_SPAN_BYTES) {
        add_span(rules, signature.offset, 0, next_word);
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

void compile(const Patterns& patterns, magic_rules& rules,
             std::vector<std::string_view>* type_of_word) {
    rules.span_count = rules.wrapped_span = 0;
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
    if (!patterns.interpreters.empty()) add_span(rules, 0, MAGIC_LINE_BYTES, next_word);

    std::vector<Signature> signatures = patterns.signatures;
    for (const std::string& bytes : patterns.at_offset) {
        signatures.push_back({patterns.offset, bytes, ""});
    }
    std::ranges::stable_sort(
        signatures, {}, [](const Signature& one) { return std::pair(one.wrapped, one.offset); });
    for (const Signature& signature : signatures) {
        magic_span& span = span_for(rules, signature, next_word);
        add_words(rules, span.patterns, signature, signature.offset - span.offset);
        next_word = span.patterns.end;
        if (type_of_word != nullptr) type_of_word->resize(next_word, signature.type);
    }
}

}  // namespace ac::magic
