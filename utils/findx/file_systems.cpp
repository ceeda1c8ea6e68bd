#include "utils/findx/file_systems.h"

#include <sys/sysmacros.h>

#include <mutex>
#include <unordered_map>

#include "common/fs/glob.h"
#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"

namespace ac::findx {

std::string file_system_type(dev_t device) {
    static std::mutex mutex;
    static std::unordered_map<dev_t, std::string> types;
    const std::scoped_lock lock(mutex);
    if (const auto known = types.find(device); known != types.end()) return known->second;

    // The table is read again for each new device, which may have been mounted since.
    std::string table;
    if (const int error = read_named("/proc/self/mountinfo", table); error != 0) {
        throw Error(with_cause("Cannot read mounted file system list", error));
    }
    const std::string numbers =
        std::to_string(major(device)) + ":" + std::to_string(minor(device)) + " ";
    std::string type = "unknown";
    for (const std::string_view line : fs::pattern_lines(table)) {
        // The third field is the device, and the type follows a lone hyphen.
        const size_t third = line.find(' ', line.find(' ') + 1) + 1;
        const size_t hyphen = line.find(" - ");
        if (hyphen == line.npos || !line.substr(third).starts_with(numbers)) continue;
        const std::string_view rest = line.substr(hyphen + 3);
        type = rest.substr(0, rest.find(' '));
    }
    return types[device] = type;
}

}  // namespace ac::findx
