#pragma once

#include <functional>

#include "utils/tarx/archive/input.h"
#include "utils/tarx/archive/member.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

// A regular member's contents, with zeros for its holes. Calls TICK after each piece. Returns 0 or
// an errno. Throws StreamError.
int write_contents(const Member& member, Input& input, int fd, const std::function<void()>& tick);

// The same for -O.
void write_to_stdout(const Member& member, Input& input, Messages& messages,
                     const std::function<void()>& tick);

}  // namespace ac::tarx
