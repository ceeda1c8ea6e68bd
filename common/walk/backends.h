// The job of bpf/walk.h in every mode.
#pragma once

#include <string_view>

#include "bpf/walk.h"
#include "common/run/backends.h"

namespace ac::walk {

extern const Backends walk_backends;

// Writes a record at the end of the window's names, as getdents64 would, and returns its length.
uint32_t write_record(walk_window& window, uint64_t ino, int64_t offset, uint8_t type,
                      std::string_view name);

}  // namespace ac::walk
