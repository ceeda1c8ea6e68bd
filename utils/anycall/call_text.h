#pragma once

#include <string>

#include "utils/anycall/events.h"

namespace ac::admin {

// The call as strace would print it, but with structures as addresses. It has no newline.
std::string call_text(const KernelCall& call);

}  // namespace ac::admin
