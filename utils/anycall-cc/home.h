// The files in lib/anycall-cc, beside the plugin, which are compiled afresh for the user's system.
#pragma once

#include "utils/anycall-cc/region.h"

namespace ac::cc {

std::string home_path(llvm::StringRef name);

// Has the clang that we run in compile a C file against the kit's headers.
std::unique_ptr<llvm::Module> compile_source(llvm::LLVMContext& context,
                                             const std::vector<std::string>& arguments);

}  // namespace ac::cc
