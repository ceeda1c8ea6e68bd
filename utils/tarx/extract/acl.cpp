#include "utils/tarx/extract/acl.h"

#include <endian.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "common/fs/accounts.h"

namespace ac::tarx {
namespace {

constexpr size_t max_entries = 8191;  // fill the largest attribute

struct Entry {
    uint16_t tag = 0;
    uint16_t permissions = 0;
    uint32_t id = static_cast<uint32_t>(ACL_UNDEFINED_ID);
};

// Takes from TEXT up to the next of SEPARATORS, without the blanks around it.
std::string_view take(std::string_view& text, std::string_view separators) {
    std::string_view field = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    field.remove_prefix(std::min(field.find_first_not_of(" \t\r"), field.size()));
    return field.substr(0, field.find_last_not_of(" \t\r") + 1);
}

std::optional<uint32_t> id_of(std::string_view name, bool is_user) {
    uint32_t number = 0;
    const auto [end, error] = std::from_chars(name.begin(), name.end(), number);
    if (error == std::errc() && end == name.end()) return number;
    return is_user ? fs::user_id(name) : fs::group_id(name);
}

// TAG:[NAME]:PERMISSIONS. GNU tar ignores the number that bsdtar puts in a fourth field.
std::optional<Entry> parse_entry(std::string_view text) {
    const std::string_view tag = take(text, ":");
    const auto is = [&](std::string_view word) { return tag == word || tag == word.substr(0, 1); };
    const bool has_name = text.find(':') != std::string_view::npos;
    const std::string_view name = has_name ? take(text, ":") : "";

    Entry entry;
    if (is("user")) entry.tag = name.empty() ? ACL_USER_OBJ : ACL_USER;
    if (is("group")) entry.tag = name.empty() ? ACL_GROUP_OBJ : ACL_GROUP;
    if (is("mask") && name.empty()) entry.tag = ACL_MASK;
    if (is("other") && name.empty()) entry.tag = ACL_OTHER;
    if (entry.tag == 0) return std::nullopt;

    for (const char letter : take(text, ":")) {
        const size_t bit = std::string_view("xwr-").find(letter);
        if (bit == std::string_view::npos) return std::nullopt;
        entry.permissions |= static_cast<uint16_t>((1U << bit) & 7);
    }
    if (name.empty()) return entry;
    const std::optional<uint32_t> id = id_of(name, entry.tag == ACL_USER);
    if (!id) return std::nullopt;
    entry.id = *id;
    return entry;
}

void append_bytes(std::string& out, const auto& record) {
    out.append(reinterpret_cast<const char*>(&record), sizeof record);
}

}  // namespace

std::string empty_acl() {
    std::string value;
    append_bytes(value, posix_acl_xattr_header{htole32(POSIX_ACL_XATTR_VERSION)});
    return value;
}

std::optional<std::string> encode_acl(std::string_view text) {
    std::vector<Entry> entries;
    while (!text.empty()) {
        std::string_view line = take(text, ",\n");
        line = take(line, "#");
        if (line.empty()) continue;
        const std::optional<Entry> entry = parse_entry(line);
        if (!entry || entries.size() == max_entries) return std::nullopt;
        entries.push_back(*entry);
    }
    std::ranges::sort(entries, {}, [](const Entry& one) { return std::pair(one.tag, one.id); });

    std::string value = empty_acl();
    for (const Entry& one : entries) {
        append_bytes(value, posix_acl_xattr_entry{htole16(one.tag), htole16(one.permissions),
                                                  htole32(one.id)});
    }
    return value;
}

}  // namespace ac::tarx
