#pragma once

#include "utils/anycall-cc/libc.h"

namespace ac::cc {

// Gives the region its body: one optimised function, which calls only the hooks of libc/request.h.
void flatten(Region& region, const Libc& libc);

}  // namespace ac::cc
