#pragma once

#include "tests/support/command.h"

namespace ac::test {

// Mounts a new file system of 320 MiB on DIRECTORY, through a loop device. MKFS is a shell command
// such as "mkfs.ext2 -O ^filetype". The caller must be root; the image goes when it unmounts.
Result mount_image(const std::string& directory, const std::string& mkfs);

}  // namespace ac::test
