#include "common/format/number.h"

#include <charconv>
#include <limits>

#include "common/format/character.h"

namespace ac {
namespace {

using enum NumberStatus;

struct Magnitude {
    uint64_t value = 0;
    bool negative = false;
    bool overflow = false;
    NumberStatus syntax = invalid;
};

bool consume(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

// Takes a number off the front of `text`, or leaves the text alone and returns false.
bool consume_number(std::string_view& text, Magnitude& number) {
    std::string_view rest = text;
    while (!rest.empty() && is_space(rest[0])) rest.remove_prefix(1);
    const bool negative = consume(rest, "-");
    if (!negative) consume(rest, "+");

    const char* const end = rest.data() + rest.size();
    const auto read = [&](size_t skip, int base) {
        const auto [stop, error] = std::from_chars(rest.data() + skip, end, number.value, base);
        if (error == std::errc::invalid_argument) return false;
        number.overflow = error == std::errc::result_out_of_range;
        number.negative = negative;
        text = std::string_view(stop, end);
        return true;
    };
    if ((rest.starts_with("0x") || rest.starts_with("0X")) && read(2, 16)) return true;
    return read(0, rest.starts_with('0') ? 8 : 10);
}

// Zero for p, e, z and y, which GNU lets start a suffix and then rejects.
size_t power_of(char letter) {
    const size_t upper = std::string_view("KMGTPEZYRQ").find(letter);
    if (upper != std::string_view::npos) return upper + 1;
    const size_t lower = std::string_view("kmgt").find(letter);
    return lower == std::string_view::npos ? 0 : lower + 1;
}

Magnitude parse_magnitude(std::string_view text, std::string_view letters) {
    const auto at_suffix = [&] {
        return !text.empty() && letters.find(text[0]) != std::string_view::npos;
    };
    Magnitude number;
    if (!consume_number(text, number)) {
        if (!at_suffix()) return number;
        number.value = 1;
    }
    if (size_t power = at_suffix() ? power_of(text[0]) : 0; power != 0) {
        text.remove_prefix(1);
        const bool decimal = !consume(text, "iB") && (consume(text, "B") || consume(text, "D"));
        const uint64_t base = decimal ? 1000 : 1024;
        for (; power > 0; --power) {
            number.overflow |= __builtin_mul_overflow(number.value, base, &number.value);
        }
    }
    number.syntax = text.empty() ? ok : invalid_suffix;
    return number;
}

NumberStatus status_after_overflow(const Magnitude& number) {
    return number.syntax == ok ? too_large : number.syntax;
}

}  // namespace

Parsed<uint64_t> parse_unsigned(std::string_view text, std::string_view suffix_letters) {
    const Magnitude number = parse_magnitude(text, suffix_letters);
    if (number.negative) return {};
    if (number.overflow) return {UINT64_MAX, status_after_overflow(number)};
    return {number.value, number.syntax};
}

Parsed<int64_t> parse_signed(std::string_view text, std::string_view suffix_letters) {
    const Magnitude number = parse_magnitude(text, suffix_letters);
    const uint64_t limit = uint64_t{INT64_MAX} + (number.negative ? 1 : 0);
    if (number.overflow || number.value > limit) {
        return {number.negative ? INT64_MIN : INT64_MAX, status_after_overflow(number)};
    }
    return {static_cast<int64_t>(number.negative ? -number.value : number.value), number.syntax};
}

std::string number_error(NumberStatus status, std::string_view option, std::string_view text) {
    // GNU does not escape the argument in these messages.
    const std::string subject = std::string(option).append(" argument '").append(text).append("'");
    switch (status) {
        case ok: break;
        case invalid: return "invalid " + subject;
        case invalid_suffix: return "invalid suffix in " + subject;
        case too_large: return subject + " too large";
    }
    return {};
}

void append_decimal(std::string& out, uint64_t value) {
    char digits[std::numeric_limits<uint64_t>::digits10 + 1];
    out.append(digits, std::to_chars(digits, std::end(digits), value).ptr - digits);
}

}  // namespace ac
