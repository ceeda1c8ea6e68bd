#include "common/fs/git/index.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

namespace ac::fs {
namespace {

constexpr size_t status_bytes = 40;
constexpr uint32_t extended_flag = 0x4000;

std::string_view take_bytes(std::string_view& rest, size_t size) {
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
}

uint32_t take_number(std::string_view& rest, size_t size) {
    uint32_t number = 0;
    for (const char byte : take_bytes(rest, size))
        number = number << 8 | static_cast<uint8_t>(byte);
    return number;
}

size_t take_varint(std::string_view& rest) {
    uint32_t byte = take_number(rest, 1);
    size_t number = byte & 0x7f;
    while (byte >= 0x80) {
        byte = take_number(rest, 1);
        number = (number + 1) << 7 | (byte & 0x7f);
    }
    return number;
}

}  // namespace

std::string append_index_paths(std::string_view index, size_t hash_bytes,
                               std::vector<std::string>& paths) {
    if (take_bytes(index, 4) != "DIRC") return "";
    const uint32_t version = take_number(index, 4);
    std::string path;
    for (uint32_t count = take_number(index, 4); count > 0 && !index.empty(); count--) {
        const size_t start = index.size();
        take_bytes(index, status_bytes + hash_bytes);
        if ((take_number(index, 2) & extended_flag) != 0) take_bytes(index, 2);
        // Version 4 says how much of the last path to drop.
        path.resize(version < 4 ? 0 : path.size() - std::min(path.size(), take_varint(index)));
        path += take_bytes(index, index.find('\0'));
        // Paths that only grow could take memory in proportion to the square of the file's size.
        if (path.size() >= PATH_MAX) return "";
        take_bytes(index, version < 4 ? 8 - (start - index.size()) % 8 : 1);
        paths.push_back(path);
    }
    while (index.size() > hash_bytes) {
        const std::string_view kind = take_bytes(index, 4);
        const std::string_view extension = take_bytes(index, take_number(index, 4));
        if (kind != "link") continue;
        std::string name = "sharedindex.";
        for (const char byte : extension.substr(0, hash_bytes))
            name += fmt::format("{:02x}", static_cast<uint8_t>(byte));
        return name;
    }
    return "";
}

}  // namespace ac::fs
