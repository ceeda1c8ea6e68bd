#pragma once

#include "utils/anycall-cc/region.h"

namespace ac::cc {

// Rewrites what the eBPF of Linux 6.1 cannot compute, or what LLVM would call a library for.
void lower_arithmetic(llvm::Function& function);

}  // namespace ac::cc
