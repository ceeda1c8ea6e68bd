#pragma once

#include <llvm/ADT/StringRef.h>

namespace ac::cc {

// Whether the steps in the eBPF OBJECT stay within the verifier's limits, even if it prunes no
// path.
bool fits_verifier(llvm::StringRef object);

}  // namespace ac::cc
