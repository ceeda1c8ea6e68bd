// Cuts a lowered body into steps, as bpf/region.h describes them.
//
// A step is a set of blocks with one way in, its head. An edge to a head ends the step. A value
// that another step uses gets a slot in the frame, so nothing passes from step to step but by the
// window.
#pragma once

#include "utils/anycall-cc/region.h"

namespace ac::cc {

struct StepLimits {
    uint64_t max_cost;    // instructions, each counted once for every path that reaches it
    uint64_t max_length;  // instructions, which bounds the registers that spill to the stack
};

inline constexpr char step_function_name[] = "ac_region_step";
inline constexpr char group_prefix[] = "ac_steps_";  // of the functions that it calls

// Replaces the module's body with the function ac_region_step, and with those that it calls. Each
// takes the window, although the code in it still refers to the window's global.
// Returns a bit for each kernel call that a step requests.
uint64_t cut_into_steps(llvm::Module& module, llvm::Function& body, Frame& frame,
                        StepLimits limits);

// Replaces the window's global in FUNCTION with what ADDRESS builds at each use.
void replace_window(llvm::Function& function,
                    llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&)> address);

}  // namespace ac::cc
