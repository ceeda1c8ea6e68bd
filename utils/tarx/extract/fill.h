// Chooses how a regular member's data gets into its file.
#pragma once

#include <functional>

#include "common/fs/ops/plan.h"
#include "utils/tarx/archive/input.h"
#include "utils/tarx/archive/member.h"

namespace ac::tarx {

// For the plan's open member. Calls TICK now and then. Throws StreamError.
void fill(const Member& member, Input& input, fs::Plan& plan, const std::function<void()>& tick);

}  // namespace ac::tarx
