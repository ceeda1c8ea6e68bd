#pragma once

#include <functional>

#include "utils/tarx/archive/input.h"
#include "utils/tarx/archive/member.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

// For -O: a regular member's contents, with zeros for its holes. Calls TICK after each piece.
// Throws StreamError.
void write_to_stdout(const Member& member, Input& input, Messages& messages,
                     const std::function<void()>& tick);

}  // namespace ac::tarx
