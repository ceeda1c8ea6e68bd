#include "utils/cpx/regular.h"

#include <sys/vfs.h>
#include <unistd.h>

#include "common/io/descriptors.h"

namespace ac::cpx {
namespace {

constexpr long fuse_magic = 0x65735546;  // which older headers lack

UniqueFd open_location(const Location& location, int flags, mode_t mode = 0) {
    return UniqueFd(uninterrupted([&] {
        return openat(location.directory, location.c_name(), flags | O_CLOEXEC | O_NOCTTY, mode);
    }));
}

UniqueFd create_dest(const Settings& settings, Report& report, Copy& copy) {
    const mode_t mode = copy.source.st_mode & ACCESSPERMS;
    copy.is_new = true;
    copy.withheld = permissions_to_withhold(settings, copy);
    // Setting an attribute takes the right to write.
    copy.widened = settings.preserve.xattr && !settings.is_root && (mode & S_IWUSR) == 0 &&
                   !copy.attributes.empty();
    const mode_t first_mode = (mode & ~copy.withheld) | (copy.widened ? S_IWUSR : 0);

    UniqueFd fd = open_location(copy.to, O_WRONLY | O_CREAT | O_EXCL, first_mode);
    int error = errno;
    Stat link{};
    if (!fd && error == EEXIST && copy.to.stat(link, false) && S_ISLNK(link.st_mode)) {
        if (getenv("POSIXLY_CORRECT") == nullptr || id_of(link) != id_of(copy.dest)) {
            report.fail("not writing through dangling symlink " + copy.to.quoted());
            return fd;
        }
        fd = open_location(copy.to, O_WRONLY | O_CREAT, first_mode);
        error = errno;
    }
    if (error == EISDIR && copy.to.name.ends_with('/')) error = ENOTDIR;
    if (!fd) report.fail("cannot create regular file", copy.to, error);
    return fd;
}

// Emptying a file is safest once it is open, and proved not to be the source. But some FUSE file
// systems overwrite only what is opened with O_TRUNC.
bool truncates_on_open(const Settings& settings, const Copy& copy, int from) {
    if (copy.is_new || settings.attributes_only) return false;
    struct statfs system{};
    return copy.dest.st_dev != copy.source.st_dev ||
           (fstatfs(from, &system) == 0 && system.f_type == fuse_magic);
}

UniqueFd open_dest(const Settings& settings, Report& report, Copy& copy, int flags) {
    if (copy.is_new) return create_dest(settings, report, copy);
    UniqueFd fd = open_location(copy.to, O_WRONLY | flags);
    if (fd) return fd;
    if (errno != ENOENT) {
        if (!settings.force) {
            report.fail("cannot create regular file", copy.to, errno);
            return fd;
        }
        if (unlinkat(copy.to.directory, copy.to.c_name(), 0) == 0) {
            report.removed(copy.to);
        } else if (errno != ENOENT) {
            report.fail("cannot remove", copy.to, errno);
            return fd;
        }
    }
    return create_dest(settings, report, copy);
}

bool truncate_dest(const Settings& settings, Report& report, const Copy& copy, int to) {
    if (!S_ISREG(copy.dest.st_mode) || settings.attributes_only) return true;
    if (id_of(copy.dest) == id_of(copy.source)) {
        return report.fail(copy.from.quoted() + " and " + copy.to.quoted() + " are the same file");
    }
    if (uninterrupted([&] { return ftruncate(to, 0); }) != 0) {
        return report.fail("cannot create regular file", copy.to, errno);
    }
    return true;
}

bool fill(const Settings& settings, DataCopier& data, const Copy& copy, int from, int to) {
    const bool is_restricted =
        !copy.is_new && S_ISREG(copy.dest.st_mode) && restrict_early(settings, copy, to);
    if (data.copy(copy, from, to)) return true;
    if (is_restricted && lseek(to, 0, SEEK_END) == 0) change_mode({copy.to, to}, copy.dest.st_mode);
    return false;
}

}  // namespace

bool copy_regular(const Settings& settings, Report& report, DataCopier& data, Copy& copy,
                  bool follows_dest) {
    const bool follow = settings.follows(copy.from.is_operand());
    const UniqueFd from = open_location(copy.from, O_RDONLY | (follow ? 0 : O_NOFOLLOW));
    if (!from) {
        const int error = errno;
        return report.fail(with_cause("cannot open " + copy.from.quoted() + " for reading", error));
    }
    const FileId expected = id_of(copy.source);
    if (fstat(from.get(), &copy.source) != 0) return report.fail("cannot fstat", copy.from, errno);
    if (id_of(copy.source) != expected) return report.replaced(copy.from);
    const Node source = {copy.from, from.get()};
    copy.attributes = Attributes(settings, source);

    const bool truncates = truncates_on_open(settings, copy, from.get());
    UniqueFd to = open_dest(settings, report, copy,
                            (follows_dest ? 0 : O_NOFOLLOW) | (truncates ? O_TRUNC : 0));
    if (!to) return false;
    bool ok = fstat(to.get(), &copy.dest) == 0 || report.fail("cannot fstat", copy.to, errno);
    ok = ok && (copy.is_new || truncates || truncate_dest(settings, report, copy, to.get())) &&
         copy.attributes.copy_context(settings, report, source, {copy.to, to.get()});
    const bool copies_data = ok && !settings.attributes_only;
    if (copies_data) ok = fill(settings, data, copy, from.get(), to.get());
    ok = ok && set_metadata(settings, report, copy, from.get(), to.get());
    if (close(to.release()) != 0) ok = report.fail("failed to close", copy.to, errno);
    if (copies_data && settings.debug) report.say(data.method());
    return ok;
}

}  // namespace ac::cpx
