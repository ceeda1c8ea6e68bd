#include "common/magic/shortcut.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace ac::magic {

void Shortcut::move_above(std::string_view first, std::string_view last, Counts& counts) {
    std::string_view shared(first.begin(), std::ranges::mismatch(first, last).in1);
    shared = shared.substr(0, shared.rfind('/') + 1);
    if (shared == prefix_ || shared.empty()) return;

    if (directory_) counts.plain(close(directory_.release()));
    prefix_ = shared;
    // The kernel limits the links in a whole path, and would not count those on this side.
    open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
    const long fd = counts.plain(syscall(SYS_openat2, start_, prefix_.c_str(), &how, sizeof how));
    directory_.reset(static_cast<int>(fd));
}

Shortcut::Route Shortcut::route_to(const char* path) const {
    const size_t size = prefix_.size();
    // After a doubled slash, the rest would start from the root.
    if (directory_ && std::strncmp(path, prefix_.c_str(), size) == 0 && path[size] != '/') {
        return {directory_.get(), path + size};
    }
    return {start_, path};
}

}  // namespace ac::magic
