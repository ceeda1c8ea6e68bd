#pragma once

#include "utils/anycall-cc/region.h"

namespace ac::cc {

// A region in both of its builds. They have the same steps and the same window, so the native twin
// can take over in the middle.
struct Program {
    std::string name;
    uint64_t hash;
    uint64_t window_size;
    uint64_t calls;                      // a bit for each
    std::string object;                  // eBPF
    std::unique_ptr<llvm::Module> twin;  // defines ac_region_step for the host
};

Program compile_program(const Region& region, const llvm::Module& lowered);

}  // namespace ac::cc
