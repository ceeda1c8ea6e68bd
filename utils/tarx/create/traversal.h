// Which files go into the archive, and in what order.
#pragma once

#include "common/run/engine.h"
#include "utils/tarx/create/item.h"

namespace ac::tarx {

// Whether the same options bear on both, so that one traversal can take them.
bool have_same_options(const NameList::Name& one, const NameList::Name& other);

// Calls TAKE, on this thread, for NAMES and all that is beneath them. They are some of LIST's, have
// the same options, and start from the current directory.
void traverse(Engine& engine, const Settings& settings, const NameList& list,
              std::span<const NameList::Name> names, const std::function<void(Item&)>& take);

}  // namespace ac::tarx
