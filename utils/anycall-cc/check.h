// What a region may not contain. Each of these throws a Refusal.
#pragma once

#include "utils/anycall-cc/libc.h"

namespace ac::cc {

// The function as it was written, and all that it calls. So the answer is the same at every -O.
void check_source(llvm::Function& marked, const Libc& libc);

// That no directory stream outlives its place in the frame, or comes from elsewhere. The user's
// functions have been inlined into BODY, and libc's have not.
void check_streams(llvm::Function& body);

// The types and operations of one instruction.
void check_operation(const llvm::Instruction& instruction);

}  // namespace ac::cc
