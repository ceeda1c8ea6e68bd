#pragma once

#include "utils/anycall-cc/bytecode.h"

namespace ac::cc {

// Puts the program into the marked function's module, and starts the function with this:
//
//     struct { result; arguments...; captures...; } frame = {...};
//     if (ac_region_run(&region, &frame)) return frame.result;
//
// The function's own code follows, and runs when the kernel cannot be had.
void add_stub(const Region& region, Program program);

}  // namespace ac::cc
