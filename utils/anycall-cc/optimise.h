// LLVM's own transformations, on one function.
#pragma once

#include "utils/anycall-cc/region.h"

namespace ac::cc {

// PIPELINE is in the language of `opt -passes`.
void run_passes(llvm::Function& function, llvm::StringRef pipeline);

// Each turn of a loop ends a step, which costs more than a short turn does. So this makes one turn
// of several, where a loop is short and makes no kernel call.
void unroll_inner_loops(llvm::Function& function);

}  // namespace ac::cc
