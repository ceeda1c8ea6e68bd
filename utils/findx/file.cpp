#include "utils/findx/file.h"

#include <fcntl.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <climits>
#include <cstring>

#include "common/format/quote.h"
#include "common/fs/path.h"
#include "common/fs/stat.h"
#include "common/io/diagnostics.h"
#include "common/io/directory_names.h"
#include "libanycall/host.h"

namespace ac::findx {
namespace {

// A link that leads nowhere stands for itself.
bool means_broken_link(long error) { return error == ENOENT || error == ENOTDIR; }

}  // namespace

File::File(Parent& parent, const fs::Entry& entry, std::string_view path)
    : parent_(parent), entry_(entry), path_(path), error_(entry.error) {
    if ((entry.flags & WALK_BROKEN_LINK) != 0 && means_broken_link(error_)) error_ = 0;
}

std::string_view File::path() {
    if (!path_.empty()) return path_;
    if (!parent_.path_length_) {
        parent_.path_ = parent_.batch_.directory->path();
        parent_.path_length_ = parent_.path_.size();
    }
    parent_.path_.resize(*parent_.path_length_);
    fs::append_component(parent_.path_, name());
    return path_ = parent_.path_;
}

std::string_view File::start_point() {
    if (depth() == 0) return name();
    if (!parent_.start_point_) {
        const fs::Directory* directory = parent_.batch_.directory.get();
        while (directory->depth() > 1) directory = directory->parent().get();
        parent_.start_point_ = directory->name();
    }
    return *parent_.start_point_;
}

bool File::follows() const {
    const fs::Follow follow = parent_.walk_.follow;
    return follow == fs::Follow::always || (follow == fs::Follow::operands && depth() == 0);
}

bool File::always_has_status() const {
    return entry_.type == DT_DIR || entry_.type == DT_UNKNOWN ||
           (entry_.type == DT_LNK && follows());
}

bool File::load(uint32_t fields) {
    if (fields == 0 || (!needs_status(fields) && !always_has_status())) return true;
    if (error_ == 0 && !fs::has_status(status())) error_ = fetch_status();
    if (error_ == 0) return true;
    if (!std::exchange(reported_, true)) fail(error_);
    return false;
}

int File::fetch_status() {
    struct statx got{};
    const long result = at([&](int fd, const char* name) {
        return ac_native_statx(fd, name, AT_NO_AUTOMOUNT | AT_SYMLINK_NOFOLLOW,
                               parent_.walk_.fields | STATX_TYPE | STATX_INO, &got);
    });
    if (result < 0) return static_cast<int>(-result);
    fetched_ = std::make_unique<Fetched>(Fetched{fs::entry_of(got), got});
    return 0;
}

std::optional<timespec> File::time(uint32_t field) const {
    if (fetched_) return time_in(fetched_->whole, field);
    if (field == STATX_BTIME && (entry_.flags & WALK_HAS_BIRTH) == 0) return std::nullopt;
    return parent_.batch_.time(entry_, field);
}

bool File::is_empty_directory() {
    const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC | (follows() ? 0 : O_NOFOLLOW);
    const long fd = at([&](int parent, const char* name) { return openat(parent, name, flags); });
    const int error = fd < 0 ? static_cast<int>(-fd) : check_empty(UniqueFd(static_cast<int>(fd)));
    if (error != 0 && error != ENOTEMPTY) fail(error);
    return error == 0;
}

int File::fetch_type(bool follow) {
    struct stat got{};
    const long result = at([&](int fd, const char* name) {
        return fstatat(fd, name, &got, follow ? 0 : AT_SYMLINK_NOFOLLOW);
    });
    return static_cast<int>(result < 0 ? result : IFTODT(got.st_mode));
}

std::optional<std::string> File::link_target() {
    if (const char* target = parent_.batch_.link_target(entry_)) return target;
    char target[PATH_MAX];
    const long length =
        at([&](int fd, const char* name) { return readlinkat(fd, name, target, sizeof target); });
    if (length >= 0) return std::string(target, length);
    fail(static_cast<int>(-length));
    return std::nullopt;
}

std::optional<std::string> File::security_context() {
    char context[4096];
    const auto get = [&](auto* call) {
        return call(path().begin(), "security.selinux", context, sizeof context);
    };
    ssize_t length = get(follows() ? getxattr : lgetxattr);
    if (length < 0 && means_broken_link(errno)) length = get(lgetxattr);
    if (length >= 0) return std::string(context, strnlen(context, length));
    const int error = errno;
    problems.push_back({with_cause("getfilecon failed: " + quote_value(path()), error)});
    return std::nullopt;
}

void File::fail(int error) {
    if (error == ENOENT && parent_.ignores_vanished_) return;
    problems.push_back({with_cause(quote_value(path()), error)});
}

void File::warn(int error) { problems.push_back({with_cause(quote_value(path()), error), false}); }

std::optional<timespec> time_in(const struct statx& status, uint32_t field) {
    if (field == STATX_BTIME && (status.stx_mask & STATX_BTIME) == 0) return std::nullopt;
    const statx_timestamp& time = field == STATX_ATIME   ? status.stx_atime
                                  : field == STATX_BTIME ? status.stx_btime
                                  : field == STATX_CTIME ? status.stx_ctime
                                                         : status.stx_mtime;
    return timespec{time.tv_sec, time.tv_nsec};
}

std::string base_name(std::string_view path) {
    const std::string_view last = fs::last_component(path);
    return std::string(last.empty() ? path.substr(0, 1) : last);
}

std::string base_name_as_typed(std::string_view path) {
    const std::string name = base_name(path);
    return path.ends_with('/') && name != "/" ? name + '/' : name;
}

}  // namespace ac::findx
