#include "utils/du/mount_points.h"

#include <mntent.h>

#include <climits>

#include "common/fs/path.h"
#include "common/io/canonical_path.h"

namespace ac::du {

MountPoints::MountPoints() {
    FILE* table = setmntent("/proc/self/mounts", "r");
    if (table == nullptr) table = setmntent(_PATH_MOUNTED, "r");
    if (table == nullptr) return;
    // A line has two paths, in which a byte can take four.
    std::string line(8 * PATH_MAX, '\0');
    mntent one{};
    while (getmntent_r(table, &one, line.data(), static_cast<int>(line.size())) != nullptr) {
        paths_.emplace(one.mnt_dir);
    }
    endmntent(table);
}

bool MountPoints::any_on_path(std::string_view path, size_t operand_length, size_t start) const {
    std::string reached =
        canonical_path(working_directory().value_or("/"), path.substr(0, operand_length));
    for (size_t end = operand_length; end < path.size();) {
        const size_t first = path.find_first_not_of('/', end);
        end = std::min(path.find('/', first), path.size());
        fs::append_component(reached, path.substr(first, end - first));
        if (end > start && paths_.contains(reached)) return true;
    }
    return false;
}

}  // namespace ac::du
