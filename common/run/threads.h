// Threads only add speed, so a tool goes without those that it cannot have or afford.
#pragma once

#include <optional>

namespace ac {

// How many threads, the caller included, fit in a small share of the address space that `ulimit -v`
// and `ulimit -d` now leave. The rest is for the work, whose needs are not known beforehand.
// Nothing if there is no limit.
std::optional<unsigned> threads_within_address_space();

// Under such a limit, call this before the first thread: it keeps stacks and malloc's arenas to
// what that count allows for.
void economise_on_threads();

}  // namespace ac
