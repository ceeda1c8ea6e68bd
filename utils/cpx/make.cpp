// The part of Copier that makes each type of file, once the way is clear.
#include <unistd.h>

#include "common/format/quote.h"
#include "utils/cpx/copier.h"
#include "utils/cpx/regular.h"

namespace ac::cpx {
namespace {

// Returns 0 or an errno.
int open_directory(OpenDirectory& dir, bool follow) {
    const Location& to = dir.copy.to;
    const int flags = O_DIRECTORY | O_CLOEXEC | (follow ? 0 : O_NOFOLLOW);
    int fd = uninterrupted([&] { return openat(to.directory, to.c_name(), flags | O_RDONLY); });
    dir.is_path_only = fd < 0 && errno == EACCES;
    if (dir.is_path_only) fd = openat(to.directory, to.c_name(), flags | O_PATH);
    if (fd < 0) return errno;
    dir.to.reset(fd);
    dir.is_behind_link = follow;
    return fstat(fd, &dir.copy.dest) == 0 ? 0 : errno;
}

}  // namespace

bool Copier::make_file(Copy& copy) {
    const mode_t mode = copy.source.st_mode;
    const bool follow = settings_.follows(copy.from.is_operand());
    if (settings_.hard_link) {
        const bool replace = settings_.force || settings_.interactive;
        if (!make_hard_link(report_, copy.from, copy.to, follow, replace, false)) return false;
        note_made(copy);
        return true;
    }
    if (!settings_.symbolic_link &&
        (S_ISREG(mode) || (settings_.reads_special_files && !S_ISLNK(mode)))) {
        if (!copy_regular(settings_, report_, data_, copy, dest_is_link_)) return false;
        note_made(copy);
        return true;
    }

    const Node from = {copy.from, -1, follow};
    copy.attributes = Attributes(settings_, from);
    if (!(settings_.symbolic_link ? make_link_to_source(copy)
          : S_ISLNK(mode)         ? make_symlink_copy(copy)
                                  : make_special_file(copy))) {
        return false;
    }
    note_made(copy);
    if (!copy.attributes.copy_context(settings_, report_, from, {copy.to})) return false;
    if (settings_.symbolic_link) copy.source.st_mode = S_IFLNK;
    set_metadata(settings_, report_, copy, -1, -1);
    return true;
}

bool Copier::make_link_to_source(const Copy& copy) {
    const std::string text = copy.from.path();
    Stat here{};
    Stat there{};
    if (!text.starts_with('/') && stat(".", &here) == 0 && copy.to.stat_parent(there) &&
        id_of(here) != id_of(there)) {
        return report_.fail(quote_if_needed(copy.to.path()) +
                            ": can make relative symbolic links only in current directory");
    }
    const int error = make_symlink(text, copy.to, settings_.force);
    return error == 0 || report_.fail("cannot create symbolic link " + copy.to.quoted() + " to",
                                      copy.from, error);
}

bool Copier::make_symlink_copy(const Copy& copy) {
    std::string text;
    if (const int error = read_symlink(copy.from, text); error != 0) {
        return report_.fail("cannot read symbolic link", copy.from, error);
    }
    if (const int error = make_symlink(text, copy.to, settings_.force); error != 0) {
        std::string old;
        const bool is_there = settings_.update == Update::older && !copy.is_new &&
                              read_symlink(copy.to, old) == 0 && old == text;
        if (!is_there) return report_.fail("cannot create symbolic link", copy.to, error);
    }
    const int error = settings_.preserve.ownership ? change_owner({copy.to}, copy.source) : 0;
    return error == 0 || is_excused_from_owning(settings_, error) ||
           report_.fail("failed to preserve ownership for", copy.to, error);
}

bool Copier::make_special_file(Copy& copy) {
    const mode_t mode = copy.source.st_mode;
    const Location& to = copy.to;
    copy.withheld = permissions_to_withhold(settings_, copy);
    if (mknodat(to.directory, to.c_name(), mode & ~copy.withheld, copy.source.st_rdev) != 0) {
        return report_.fail(S_ISFIFO(mode) ? "cannot create fifo" : "cannot create special file",
                            to, errno);
    }
    return to.stat(copy.dest, false) || report_.fail("cannot stat", to, errno);
}

bool Copier::make_directory(OpenDirectory& dir) {
    Copy& copy = dir.copy;
    const Location& to = copy.to;
    const Node from = {copy.from, -1, settings_.follows(copy.from.is_operand())};
    copy.attributes = Attributes(settings_, from);
    if (!copy.is_new && S_ISDIR(copy.dest.st_mode)) {
        if (const int error = open_directory(dir, dest_is_link_); error != 0) {
            return report_.fail("cannot access", to, error);
        }
        restrict_early(settings_, copy, dir.fd_for_metadata());
        return copy.attributes.copy_context(settings_, report_, from, {to, dir.fd_for_metadata()});
    }

    copy.is_new = true;
    copy.withheld = permissions_to_withhold(settings_, copy);
    if (mkdirat(to.directory, to.c_name(), copy.source.st_mode & ALLPERMS & ~copy.withheld) != 0) {
        return report_.fail("cannot create directory", to, errno);
    }
    if (const int error = open_directory(dir, false); error != 0) {
        return report_.fail("cannot access", to, error);
    }
    const Node made = {to, dir.fd_for_metadata()};
    copy.widened = (copy.dest.st_mode & S_IRWXU) != S_IRWXU;
    if (const int error = copy.widened ? change_mode(made, copy.dest.st_mode | S_IRWXU) : 0) {
        return report_.fail("setting permissions for", to, error);
    }
    if (!copy.attributes.copy_context(settings_, report_, from, made)) return false;

    if (dir.parent && dir.parent->copy.is_new) {
        dir.gives_acls = dir.parent->gives_acls;
    } else {
        dir.gives_acls = has_default_acl(made);
        firsts_.add(id_of(copy.dest), to, {});
    }
    unfinished_.insert(id_of(copy.dest));
    report_.copying(copy.from, to);
    return true;
}

}  // namespace ac::cpx
