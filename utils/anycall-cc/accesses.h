#pragma once

#include "utils/anycall-cc/region.h"

namespace ac::cc {

// Makes every load and store of the steps one that the verifier accepts: at a constant place in the
// window, or at an offset that is masked to below SIZE, a power of two. An access that may lie
// elsewhere gets its offset from bpf/region_memory.h.
// Returns a bit for each kernel call that this needs.
uint64_t confine_accesses(llvm::Module& steps, uint64_t size);

}  // namespace ac::cc
