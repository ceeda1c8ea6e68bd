// Chooses how a regular member's data gets into its file.
#pragma once

#include <functional>

#include "utils/tarx/archive/member.h"
#include "utils/tarx/extract/plan.h"

namespace ac::tarx {

// For the plan's open member. Calls PULSE now and then. Throws StreamError.
void fill(const Member& member, Input& input, Plan& plan, const std::function<void()>& pulse);

}  // namespace ac::tarx
