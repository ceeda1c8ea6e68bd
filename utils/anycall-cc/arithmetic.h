#pragma once

#include "utils/anycall-cc/region.h"

namespace ac::cc {

// Rewrites what the eBPF of Linux 6.1 cannot compute, or what LLVM would call a library for.
void lower_arithmetic(llvm::Function& function);

// For eBPF only. Where the back end can tell that a shift or a division is undefined, it takes
// whatever a register holds for the result, and that may be a kernel address. This blinds it.
void hide_undefined_operands(llvm::Function& function);

}  // namespace ac::cc
