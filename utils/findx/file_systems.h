#pragma once

#include <sys/types.h>

#include <string>

namespace ac::findx {

// Such as "ext4", or "unknown". Any thread may ask. Throws Error if there is no table of mounts.
std::string file_system_type(dev_t device);

}  // namespace ac::findx
