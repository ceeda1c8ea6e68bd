#include "utils/tarx/extract/spelling.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>

#include <algorithm>

#include "utils/tarx/extract/direct.h"

namespace ac::tarx {

bool is_simply_spelled(std::string_view path) {
    for (size_t at = 0; at < path.size(); at++) {
        const char c = path[at];
        const char next = at + 1 < path.size() ? path[at + 1] : '/';
        if ((c & 0x80) != 0 || (c == '~' && next >= '1' && next <= '9') ||
            ((c == '.' || c == ' ') && next == '/')) {
            return false;
        }
    }
    return true;
}

bool may_fold_names(const fs::AnchoredPath& directory) {
    // These fold no more than ASCII, except in a directory with the flag.
    constexpr uint32_t exact[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,  BTRFS_SUPER_MAGIC,
                                  TMPFS_MAGIC,      F2FS_SUPER_MAGIC, OVERLAYFS_SUPER_MAGIC};
    const UniqueFd fd = open_to_read(directory);
    struct statfs where{};
    if (!fd || fstatfs(fd.get(), &where) != 0) return true;
    if (std::ranges::count(exact, static_cast<uint32_t>(where.f_type)) == 0) return true;
    int flags = 0;
    return ioctl(fd.get(), FS_IOC_GETFLAGS, &flags) == 0 && (flags & FS_CASEFOLD_FL) != 0;
}

}  // namespace ac::tarx
