#pragma once

#include <span>

#include "utils/tarx/cli/errors.h"

namespace ac::tarx {

// Replaces this process with the next tar on PATH that is not tarx. Throws Error if there is none.
[[noreturn]] void exec_next_tar(std::span<char*> arguments, const Unsupported& reason);

}  // namespace ac::tarx
