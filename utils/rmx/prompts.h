// What rm asks before it removes.
#pragma once

#include "common/fs/walk.h"
#include "utils/rmx/settings.h"

namespace ac::rmx {

struct Question {
    std::string text;           // empty if there is nothing to ask
    int error = 0;              // if the entry cannot be removed anyway
    bool is_to_remove = false;  // rather than to descend
};

Question question_about(const fs::Visit& visit, const Settings& settings);

// Whether a removal of the operands could come to a question. It may take a walk to find out.
bool may_ask(Engine& engine, const Settings& settings, fs::WalkOptions options);

}  // namespace ac::rmx
