// Integer arguments as GNU's tools read them: leading white space, a sign, a decimal, octal (010)
// or hexadecimal (0x10) number, and a size suffix. A suffix alone counts as one of it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ac {

enum class NumberStatus { ok, invalid, invalid_suffix, too_large };

template <typename T>
struct Parsed {
    // After invalid_suffix, what came before the bad part; after too_large, the nearest limit.
    T value{};
    NumberStatus status = NumberStatus::invalid;

    bool ok() const { return status == NumberStatus::ok; }
};

// The letters that may start a suffix differ from option to option. Each is a power of 1024 alone
// or with "iB" after it, and a power of 1000 with "B" or "D".
constexpr std::string_view block_size_letters = "kKmMgGtTpPeEzZyY";
constexpr std::string_view threshold_letters = "kKmMGTPEZYRQ";

Parsed<uint64_t> parse_unsigned(std::string_view text, std::string_view suffix_letters = {});
Parsed<int64_t> parse_signed(std::string_view text, std::string_view suffix_letters = {});

// Such as "invalid suffix in -B argument '1x'". `option` is "-B" or "--block-size".
std::string number_error(NumberStatus status, std::string_view option, std::string_view text);

void append_decimal(std::string& out, uint64_t value);

}  // namespace ac
