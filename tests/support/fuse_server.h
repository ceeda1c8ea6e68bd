// The server's side of FuseMount.
#pragma once

#include <string>

#include "tests/support/fuse_mount.h"

namespace ac::test {

// Serves the current directory at MOUNT_POINT, one request at a time. Writes a byte to READY once
// it is mounted, and a line to LOG for each request that FuseMount reports.
[[noreturn]] void serve_fuse(const std::string& mount_point, const Quirks& quirks, int ready,
                             int log);

}  // namespace ac::test
