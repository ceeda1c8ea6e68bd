#include "utils/tarx/archive/pax_records.h"

#include <fmt/format.h>

#include <charconv>

#include "common/format/timestamp.h"

namespace ac::tarx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

size_t after_blanks(std::string_view text, size_t at) {
    while (at < text.size() && (text[at] == ' ' || text[at] == '\t')) ++at;
    return at;
}

struct Decimal {
    bool valid = false;
    bool negative = false;
    __int128 value = 0;  // stops growing once it is past every range
    std::string_view rest;
};

Decimal leading_decimal(std::string_view text) {
    Decimal number{.negative = text.starts_with('-')};
    if (number.negative) text.remove_prefix(1);
    for (; !text.empty() && is_digit(text[0]); text.remove_prefix(1)) {
        number.valid = true;
        if (number.value <= UINT64_MAX) number.value = number.value * 10 + (text[0] - '0');
    }
    if (number.negative) number.value = -number.value;
    number.rest = text;
    return number;
}

// Of the digits that DIGITS starts with. What is finer is dropped, or with UP rounded up.
long nanoseconds(std::string_view digits, bool up) {
    long total = 0;
    long weight = nanoseconds_per_second;
    for (const char c : digits) {
        if (!is_digit(c)) break;
        weight /= 10;
        total += (c - '0') * weight;
        if (weight == 0 && c != '0' && up) return total + 1;
    }
    return total;
}

bool check_range(const PaxRecord& record, __int128 value, const NumberType& type,
                 Messages& messages) {
    if (value >= type.min && value <= type.max) return true;
    messages.error(fmt::format("Extended header {}={} is out of range {}..{}", record.key,
                               excerpt(record.value), type.min, type.max));
    return false;
}

}  // namespace

std::string excerpt(std::string_view text) {
    constexpr size_t longest = 256;
    text = before_nul(text.substr(0, longest + 1));
    return quote(text.substr(0, longest), QuotingStyle::escape) +
           (text.size() > longest ? "..." : "");
}

// "LENGTH KEY=VALUE\n", where LENGTH counts all of it.
std::optional<PaxRecord> PaxRecord::take(std::string_view& text, Messages& messages) {
    const auto missing = [&](std::string_view part) {
        messages.error(fmt::format("Malformed extended header: missing {}", part));
        return std::nullopt;
    };
    const size_t start = after_blanks(text, 0);
    if (start == text.size() || text[start] == '\0') return std::nullopt;
    if (!is_digit(text[start])) return missing("length");

    size_t length = SIZE_MAX;
    const size_t digits_end = std::from_chars(&text[start], text.end(), length).ptr - text.data();
    if (length > text.size()) {
        messages.error(fmt::format("Extended header length {} is out of range",
                                   excerpt(text.substr(start, digits_end - start))));
        return std::nullopt;
    }
    const size_t key = after_blanks(text, digits_end);
    if (key == digits_end) return missing("blank after length");

    const std::string_view record = text.substr(0, length);
    const size_t equals = record.find('=', key);
    if (equals == record.npos || record.substr(0, equals).find('\0') != record.npos) {
        return missing("equal sign");
    }
    if (record.back() != '\n') return missing("newline");
    text.remove_prefix(length);
    return PaxRecord{record.substr(key, equals - key),
                     record.substr(equals + 1, length - equals - 2)};
}

void PaxRecord::reject(std::string_view fault, Messages& messages) const {
    messages.error(fmt::format("Malformed extended header: {} {}={}", fault, key, excerpt(value)));
}

std::optional<uint64_t> PaxRecord::number(const NumberType& type, Messages& messages) const {
    const Decimal number = leading_decimal(before_nul(value));
    if (!number.valid || !number.rest.empty()) {
        reject("invalid", messages);
        return std::nullopt;
    }
    if (!check_range(*this, number.value, type, messages)) return std::nullopt;
    return static_cast<uint64_t>(number.value);
}

// Like GNU tar, this rounds down and overlooks whatever follows the number.
std::optional<timespec> PaxRecord::time(Messages& messages) const {
    Decimal seconds = leading_decimal(value);
    if (!seconds.valid) {
        reject("invalid", messages);
        return std::nullopt;
    }
    long fraction = 0;
    if (seconds.rest.starts_with('.')) {
        fraction = nanoseconds(seconds.rest.substr(1), seconds.negative);
    }
    if (seconds.negative && fraction != 0) {
        --seconds.value;
        fraction = nanoseconds_per_second - fraction;
    }
    if (!check_range(*this, seconds.value, number_type::time, messages)) return std::nullopt;
    return timespec{static_cast<time_t>(seconds.value), fraction};
}

}  // namespace ac::tarx
