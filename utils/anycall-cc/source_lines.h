#pragma once

#include "utils/anycall-cc/region.h"

namespace ac::cc {

// Gives the steps the debug information from which the back end makes BTF: the source line of each
// instruction, and the size of the window that each function takes, which the verifier relies on.
void describe_steps(llvm::Module& steps, const llvm::Function& marked, uint64_t window_size);

}  // namespace ac::cc
