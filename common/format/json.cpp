#include "common/format/json.h"

#include <algorithm>
#include <cstdint>

#include "common/format/character.h"

namespace ac {
namespace {

struct CodePoint {
    uint32_t value = 0;
    size_t size = 0;  // 0 if invalid
};

CodePoint decode_utf8(std::string_view bytes) {
    const auto lead = static_cast<unsigned char>(bytes[0]);
    if (lead < 0x80) return {lead, 1};
    if (lead < 0xc0 || lead > 0xf4) return {};
    const size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (bytes.size() < size) return {};
    uint32_t value = lead & (0x7fU >> size);
    for (const char c : bytes.substr(1, size - 1)) {
        if ((c & 0xc0) != 0x80) return {};
        value = value << 6 | (c & 0x3f);
    }
    constexpr uint32_t smallest[] = {0x80, 0x800, 0x10000};
    const bool surrogate = value >= 0xd800 && value <= 0xdfff;
    if (value < smallest[size - 2] || value > 0x10ffff || surrogate) return {};
    return {value, size};
}

void append_escape(std::string& out, uint32_t code) {
    out += '\\';
    switch (code) {
        case '"': out += '"'; break;
        case '\\': out += '\\'; break;
        case '\b': out += 'b'; break;
        case '\f': out += 'f'; break;
        case '\n': out += 'n'; break;
        case '\r': out += 'r'; break;
        case '\t': out += 't'; break;
        default:
            out += 'u';
            for (const int shift : {12, 8, 4, 0}) out += "0123456789abcdef"[(code >> shift) & 15];
    }
}

void append_base64(std::string& out, std::string_view bytes) {
    constexpr std::string_view alphabet =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t start = 0; start < bytes.size(); start += 3) {
        const std::string_view group = bytes.substr(start, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; ++i) {
            bits = bits << 8 | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
        }
        for (size_t i = 0; i < 4; ++i) {
            out += i <= group.size() ? alphabet[(bits >> (18 - 6 * i)) & 63] : '=';
        }
    }
}

bool append_string(std::string& out, std::string_view bytes, bool keeps_invalid) {
    const auto is_plain = [](char c) { return is_printable_ascii(c) && c != '"' && c != '\\'; };
    bool exact = true;
    out += '"';
    while (true) {
        const size_t plain = std::ranges::find_if_not(bytes, is_plain) - bytes.begin();
        out += bytes.substr(0, plain);
        bytes.remove_prefix(plain);
        if (bytes.empty()) break;

        const auto [code, size] = decode_utf8(bytes);
        if (size == 0) {
            out += keeps_invalid ? bytes.substr(0, 1) : "\xef\xbf\xbd";
            exact = false;
        } else if (code < 0xa0 || code == 0x2028 || code == 0x2029) {
            append_escape(out, code);
        } else {
            out += bytes.substr(0, size);
        }
        bytes.remove_prefix(std::max<size_t>(size, 1));
    }
    out += '"';
    return exact;
}

}  // namespace

bool append_json_string(std::string& out, std::string_view bytes) {
    return append_string(out, bytes, false);
}

void append_json_bytes(std::string& out, std::string_view bytes) {
    append_string(out, bytes, true);
}

void append_json_name(std::string& out, std::string_view key, std::string_view bytes) {
    out.append("\"").append(key).append("\":");
    if (append_json_string(out, bytes)) return;
    out.append(",\"").append(key).append("_base64\":\"");
    append_base64(out, bytes);
    out += '"';
}

}  // namespace ac
