#pragma once

#include "utils/anycall-cc/region.h"

namespace ac::cc {

// Lays out the frame, and moves the body to a module of its own, in which it refers to nothing but
// the window and ac_region_request. Its code then means the same for the host and for eBPF.
std::unique_ptr<llvm::Module> lower(Region& region);

// Turns each constant that is computed from GLOBAL into instructions. Returns GLOBAL's uses there.
std::vector<llvm::Use*> expose_uses(llvm::GlobalValue& global, llvm::Function& function);

}  // namespace ac::cc
