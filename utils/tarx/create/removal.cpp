#include "utils/tarx/create/removal.h"

#include <unistd.h>

#include "common/fs/path.h"
#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"

namespace ac::tarx {

FileVersion::FileVersion(const struct stat& status)
    : dev(status.st_dev), ino(status.st_ino), is_directory(S_ISDIR(status.st_mode)) {
    if (is_directory) return;
    size = status.st_size;
    modified = status.st_mtim;
}

void remove_archived(const Removal& removal, const Settings& settings, Messages& messages) {
    const auto& [path, archived] = removal;
    const auto fail = [&](int error) {
        // A file may have been named twice.
        if (error == ENOENT) return;
        const char* what = archived.is_directory ? "Cannot rmdir" : "Cannot unlink";
        messages.error(messages.about(path, with_cause(what, error)));
    };
    // The test and the removal are in one directory, whatever happens to the way there.
    const size_t start = path.rfind('/') + 1;
    const char* name = &path[start];
    const UniqueFd parent(open((path.substr(0, start) + ".").c_str(), O_PATH | O_CLOEXEC));
    struct stat status{};
    if (!parent) return fail(errno);
    if (fstatat(parent.get(), name, &status, follow_flags(settings)) == 0) {
        if (FileVersion(status) != archived) {
            return messages.error(messages.about(path, "changed since it was read; not removed"));
        }
    } else if (const int error = errno;
               fstatat(parent.get(), name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
               !S_ISLNK(status.st_mode)) {
        // Under -h, a link's target may have been removed before it.
        return fail(error);
    }
    if (unlinkat(parent.get(), name, archived.is_directory ? AT_REMOVEDIR : 0) != 0) fail(errno);
}

}  // namespace ac::tarx
