#pragma once

#include <functional>

#include "utils/tarx/archive/input.h"
#include "utils/tarx/cli/settings.h"

namespace ac::tarx {

// For --to-command: runs it on a regular member's contents, and waits for it. Calls TICK after each
// piece. Throws Error or StreamError.
void pipe_to_command(const Member& member, Input& input, const Settings& settings,
                     Messages& messages, const std::function<void()>& tick);

}  // namespace ac::tarx
