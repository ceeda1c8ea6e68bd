// Removing trees, safely: every name is one component beneath a descriptor that was opened without
// following a link, so no rename and no symlink can lead a removal out of its operands.
//
// In order: walk with ReadAhead::none, and call remove() for each visit but Event::pre.
// In parallel: do the same with WalkOptions::removes. The walk's threads then remove all that they
// can ahead of the visits, and leave the rest to remove(). So prune() comes too late there, except
// at a mount point: keep the walk out of an operand in `prepare`.
#pragma once

#include "common/fs/walk.h"

namespace ac::fs {

// Returns 0 or an errno. Event::entry unlinks, and the others remove an empty directory.
int remove(const Visit& visit);

// How many of the operands, from the first, can be removed at once with the result that their order
// gives: none of them is another, or lies on the way to one. At least one.
size_t count_independent(std::span<const std::string_view> operands);

}  // namespace ac::fs
