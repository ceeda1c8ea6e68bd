#include "utils/cpx/metadata.h"

#include <unistd.h>

#include "common/format/quote.h"
#include "libanycall/host.h"

namespace ac::cpx {
namespace {

constexpr mode_t special_bits = S_ISUID | S_ISGID | S_ISVTX;
constexpr mode_t group_and_others = S_IRWXG | S_IRWXO;

int error_of(int result) { return result == 0 ? 0 : errno; }

bool is_refusal(int error) { return error == EPERM || error == EINVAL || error == EACCES; }

// GNU cp quotes the name otherwise in these two messages.
bool fail_for_permissions(Report& report, const std::string& verb, const Location& to, int error) {
    return report.fail(with_cause(verb + " permissions for " + quote_value(to.path()), error));
}

// Clears the special bits of MODE if the owner could not be kept.
bool set_owner(const Settings& settings, Report& report, const Copy& copy, const Node& to,
               mode_t& mode) {
    const Stat& dest = copy.dest;
    if (dest.st_uid == copy.source.st_uid && dest.st_gid == copy.source.st_gid) return true;
    // The new owner and group must not get what the old ones had.
    if (!copy.is_new && settings.preserve.mode &&
        (dest.st_mode & ALLPERMS & (~mode | special_bits)) != 0) {
        if (const int error = change_mode(to, dest.st_mode & mode & S_IRWXU); error != 0) {
            if (is_excused_from_owning(settings, error)) return report.fail_silently();
            return report.fail("clearing permissions for", to.location, error);
        }
    }
    const int error = change_owner(to, copy.source);
    if (error != 0) mode &= ~special_bits;
    return error == 0 || is_excused_from_owning(settings, error) ||
           report.fail("failed to preserve ownership for", to.location, error);
}

bool set_permissions(const Settings& settings, Report& report, const Copy& copy, const Node& from,
                     const Node& to, mode_t mode, bool is_regular) {
    const mode_t late = copy.withheld & ~settings.umask;
    int error = 0;
    if (settings.preserve.mode) {
        return copy_permissions(report, copy, from, to, mode);
    }
    if (settings.preserve.default_mode && copy.is_new) {
        const bool is_searched = !is_regular && (S_ISDIR(mode) || S_ISSOCK(mode));
        if (copy.may_have_acl) error = remove_acls(to, false);
        const mode_t inherited = S_ISDIR(mode) ? copy.dest.st_mode & S_ISGID : 0;
        const mode_t usual = (is_searched ? 0777 : 0666) & ~settings.umask;
        if (error == 0) error = change_mode(to, usual | inherited);
        return error == 0 || fail_for_permissions(report, "setting", to.location, error);
    }
    if (is_regular) {
        if (late != 0 || copy.widened) error = change_mode(to, mode & 0777 & ~settings.umask);
    } else if (copy.widened || (late & ~copy.dest.st_mode) != 0) {
        error = change_mode(to, copy.dest.st_mode | late);
    }
    if (error == 0) return true;
    report.warn(with_cause("preserving permissions for " + to.location.quoted(), error));
    return !settings.preserve.ownership || report.fail_silently();
}

}  // namespace

mode_t permissions_to_withhold(const Settings& settings, const Copy& copy) {
    const mode_t mode = copy.source.st_mode;
    if (settings.preserve.ownership || (settings.preserve.mode && copy.attributes.has_acl())) {
        return mode & group_and_others;
    }
    return S_ISDIR(mode) ? mode & (S_IWGRP | S_IWOTH) : 0;
}

bool restrict_early(const Settings& settings, const Copy& copy, int fd) {
    if (!settings.preserve.mode) return false;
    const mode_t reading = S_ISDIR(copy.dest.st_mode) ? 055 : 044;
    mode_t lost = reading & ~copy.source.st_mode;
    const bool is_same_group =
        !settings.preserve.ownership || copy.dest.st_gid == copy.source.st_gid;
    if (!is_same_group || copy.attributes.has_acl()) lost |= (lost & S_IRWXO) << 3;
    return (copy.dest.st_mode & lost) != 0 &&
           change_mode({copy.to, fd}, copy.dest.st_mode & ~lost) == 0;
}

int change_times(const Node& node, const Stat& source) {
    const timespec times[] = {source.st_atim, source.st_mtim};
    if (node.fd >= 0) return error_of(futimens(node.fd, times));
    return error_of(
        utimensat(node.location.directory, node.location.c_name(), times, AT_SYMLINK_NOFOLLOW));
}

int change_mode(const Node& node, mode_t mode) {
    if (node.fd >= 0) return error_of(fchmod(node.fd, mode & ALLPERMS));
    return error_of(
        ac_native_lchmodat(node.location.directory, node.location.c_name(), mode & ALLPERMS));
}

int change_owner(const Node& node, const Stat& source) {
    const auto give_to = [&](uid_t user) {
        if (node.fd >= 0) return error_of(fchown(node.fd, user, source.st_gid));
        return error_of(fchownat(node.location.directory, node.location.c_name(), user,
                                 source.st_gid, AT_SYMLINK_NOFOLLOW));
    };
    const int error = give_to(source.st_uid);
    if (is_refusal(error) && !S_ISLNK(source.st_mode)) give_to(-1);
    return error;
}

// The mode comes last: its group bits are an ACL's mask, and mean more without the right ACL.
bool copy_permissions(Report& report, const Copy& copy, const Node& from, const Node& to,
                      mode_t mode) {
    const int unremoved = copy.may_have_acl ? remove_acls(to, S_ISDIR(mode)) : 0;
    const int uncopied = copy.attributes.copy_acls(from, to);
    for (const int error : {change_mode(to, mode), uncopied, unremoved}) {
        if (error != 0) return fail_for_permissions(report, "preserving", to.location, error);
    }
    return true;
}

bool is_excused_from_owning(const Settings& settings, int error) {
    return !settings.is_root && is_refusal(error);
}

bool set_metadata(const Settings& settings, Report& report, const Copy& copy, int from_fd,
                  int to_fd) {
    const Preserve& preserve = settings.preserve;
    const Node from = {copy.from, from_fd, settings.follows(copy.from.is_operand())};
    const Node to = {copy.to, to_fd};
    mode_t mode = copy.source.st_mode;

    if (const int error = preserve.timestamps ? change_times(to, copy.source) : 0; error != 0) {
        return report.fail("preserving times for", copy.to, error);
    }
    if (preserve.ownership && !S_ISLNK(mode) && !set_owner(settings, report, copy, to, mode)) {
        return false;
    }
    // After the owner, whose change clears capabilities.
    const bool is_regular = from_fd >= 0;
    const bool ok = !preserve.xattr || copy.attributes.copy_ordinary(settings, report, from, to);
    if (S_ISLNK(mode) || (!ok && !is_regular)) return ok;
    return set_permissions(settings, report, copy, from, to, mode, is_regular) && ok;
}

}  // namespace ac::cpx
