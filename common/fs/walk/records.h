#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "bpf/walk.h"

namespace ac::fs {

// Writes a record at the end of the window's names, as getdents64 would, and returns its length.
inline uint32_t write_record(walk_window& window, uint64_t ino, int64_t offset, uint8_t type,
                             std::string_view name) {
    constexpr size_t header = offsetof(ac_record, name);
    const auto length = static_cast<uint16_t>((header + name.size() + 1 + 7) & ~size_t{7});
    const ac_record record = {ino, offset, length, type};
    char* place = &window.names[window.name_bytes];
    memcpy(place, &record, header);
    place[header + name.copy(place + header, name.size())] = '\0';
    return length;
}

}  // namespace ac::fs
