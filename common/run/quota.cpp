#include "common/run/quota.h"

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "common/io/descriptors.h"

namespace ac {
namespace {

// Version 2 has "QUOTA PERIOD" in one file, and "max" for no quota. Version 1 has two, and -1.
std::optional<unsigned> quota_in(const std::string& directory, bool version_2) {
    std::string text;
    read_named(directory + (version_2 ? "/cpu.max" : "/cpu.cfs_quota_us"), text);
    const long long quota = strtoll(text.c_str(), nullptr, 10);
    if (quota <= 0) return std::nullopt;
    if (!version_2) read_named(directory + "/cpu.cfs_period_us", text);
    const size_t gap = std::min(text.find_first_of(" \n"), text.size());
    const long long period = strtoll(text.c_str() + gap, nullptr, 10);
    if (period <= 0) return std::nullopt;
    return std::min<long long>((quota - 1) / period + 1, UINT_MAX);
}

}  // namespace

std::optional<unsigned> cpu_quota(const std::string& root) {
    // Each line is ID:CONTROLLERS:PATH. Version 2 lists none, and has what version 1 has not.
    std::string lines = "\n";
    read_named(root + "/proc/self/cgroup", lines);
    size_t line = std::min({lines.find(":cpu:"), lines.find(":cpu,"), lines.find(",cpu:")});
    const bool version_2 = line == std::string::npos;
    if (version_2) line = lines.find("\n0::");
    const size_t start = lines.find('/', line);
    if (start == std::string::npos) return std::nullopt;

    // In a container the path may be the host's, and the container's own cgroup is at the top.
    const std::string mount = root + (version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    std::string path = lines.substr(start, lines.find('\n', start) - start);
    if (path.size() == 1) path.clear();
    std::optional<unsigned> min;
    for (;; path.resize(path.rfind('/'))) {
        if (const auto quota = quota_in(mount + path, version_2)) {
            min = std::min(*quota, min.value_or(UINT_MAX));
        }
        if (path.empty()) return min;
    }
}

}  // namespace ac
