#pragma once

#include <optional>
#include <string>

namespace ac {

// How many CPUs, rounded up, this process's cgroups let it keep busy: the least of the quotas from
// its own cgroup up, in version 1 or 2. ROOT is where to find /proc and /sys.
std::optional<unsigned> cpu_quota(const std::string& root = "");

}  // namespace ac
