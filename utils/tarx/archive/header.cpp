#include "utils/tarx/archive/header.h"

#include <fmt/format.h>

#include <utility>

namespace ac::tarx {
namespace {

using namespace std::string_view_literals;
using Wide = __int128;

constexpr std::string_view base_64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_octal(char c) { return c >= '0' && c <= '7'; }
bool ends_number(std::string_view rest) {
    return rest.empty() || rest[0] == '\0' || is_space(rest[0]);
}

// Some old tars let the field before run over by its NUL.
std::string_view without_padding(std::string_view bytes) {
    if (bytes[0] == '\0') bytes.remove_prefix(1);
    while (!bytes.empty() && is_space(bytes[0])) bytes.remove_prefix(1);
    return bytes;
}

// Negative if the field holds anything else.
int64_t octal(std::string_view bytes) {
    bytes = without_padding(bytes);
    if (bytes.empty()) return -1;
    int64_t value = 0;
    for (; !bytes.empty() && is_octal(bytes[0]); bytes.remove_prefix(1)) {
        value = value * 8 + (bytes[0] - '0');
    }
    return ends_number(bytes) ? value : -1;
}

// The fixed count and the narrow total let the compiler vectorise this at -O2.
template <typename Byte, typename Total, size_t Size>
int64_t sum(const char* bytes) {
    Total total = 0;
    for (size_t i = 0; i < Size; ++i) {
        total = static_cast<Total>(total + static_cast<Byte>(bytes[i]));
    }
    return total;
}

// The checksum's own field counts as blanks.
template <typename Byte, typename Total>
int64_t checksum(const char* block) {
    constexpr size_t half = block_size / 2;
    return sum<Byte, Total, half>(block) + sum<Byte, Total, half>(block + half) -
           sum<Byte, Total, field::checksum.size>(block + field::checksum.offset) +
           ' ' * static_cast<int64_t>(field::checksum.size);
}

}  // namespace

bool Header::is_zero() const {
    static constexpr char zeros[block_size] = {};
    return std::string_view(block_, block_size) == std::string_view(zeros, block_size);
}

bool Header::checksum_holds() const {
    const int64_t recorded = octal(bytes(field::checksum));
    return recorded >= 0 && (recorded == checksum<uint8_t, uint16_t>(block_) ||
                             recorded == checksum<int8_t, int16_t>(block_));
}

Format Header::format() const {
    const std::string_view magic = bytes(field::magic);
    if (magic == "ustar  \0"sv) return Format::gnu;
    if (!magic.starts_with("ustar\0"sv)) return Format::v7;
    // star keeps two times at the end of the prefix.
    const auto is_time = [&](size_t at) { return is_octal(block_[at]) && block_[at + 11] == ' '; };
    return block_[475] == '\0' && is_time(476) && is_time(488) ? Format::star : Format::ustar;
}

void Header::copy_name(std::string& name) const {
    name.clear();
    if (block_[field::prefix.offset] != '\0' && bytes(field::magic).starts_with("ustar\0"sv)) {
        name.append(text(field::prefix)) += '/';
    }
    name.append(text(field::name));
}

// A name padded with NULs and then a mode, as far as they go.
bool is_cut_header(std::string_view bytes) {
    if (bytes.empty() || bytes[0] == '\0') return false;
    if (bytes.size() >= field::uid.offset) {
        return octal(bytes.substr(field::mode.offset, field::mode.size)) > 0 ||
               bytes.substr(field::mode.offset).starts_with("000000");
    }
    const std::string_view name = bytes.substr(0, field::name.size);
    const size_t end = name.find('\0');
    return end != name.npos && name.find_first_not_of('\0', end) == name.npos;
}

int64_t NumberReader::read(std::string_view bytes, const NumberType& type) {
    // No field has room for more octal digits than its type holds.
    const int64_t value = octal(bytes);
    return value >= 0 ? value : read_unusual(bytes, type);
}

int64_t NumberReader::read_unusual(std::string_view bytes, const NumberType& type) {
    const auto refuse = [&](const std::string& message) {
        messages_.error(message);
        return -1;
    };
    const auto too_wide = [](Wide value) { return value >> 64 != 0 && value >> 64 != -1; };

    std::string_view rest = without_padding(bytes);
    if (rest.empty()) {
        return refuse(fmt::format("Blanks in header where numeric {} value expected", type.name));
    }
    const char lead = rest[0];
    Wide value = 0;
    if (lead == '\x80' || lead == '\xff') {
        value = lead == '\xff' ? -1 : 0;
        for (const unsigned char byte : rest.substr(1)) value = value * 256 + byte;
        if (too_wide(value)) {
            return refuse(fmt::format("Archive base-256 value is out of {} range", type.name));
        }
        rest = {};
    } else if (lead == '+' || lead == '-') {
        if (!std::exchange(warned_of_base_64_, true)) {
            messages_.notice("Archive contains obsolescent base-64 headers");
        }
        rest.remove_prefix(1);
        for (; !rest.empty() && base_64_digits.find(rest[0]) != rest.npos; rest.remove_prefix(1)) {
            value = value * 64 + base_64_digits.find(rest[0]);
        }
        if (lead == '-') value = -value;
    }
    if (!ends_number(rest)) {
        const std::string_view shown = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
        return refuse(fmt::format("Archive contains {} where numeric {} value expected",
                                  quote_value(shown), type.name));
    }
    if (value < type.min || value > type.max) {
        return refuse(fmt::format("Archive value {} is out of {} range {}..{}", value, type.name,
                                  type.min, type.max));
    }
    return static_cast<int64_t>(value);
}

}  // namespace ac::tarx
