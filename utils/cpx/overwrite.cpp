#include "utils/cpx/overwrite.h"

#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "common/format/permissions.h"
#include "common/fs/path.h"
#include "common/io/descriptors.h"

namespace ac::cpx {
namespace {

Overlap same_file_if(bool condition) { return condition ? Overlap::same_file : Overlap::harmless; }

// FROM and TO are the two directory entries themselves, of which at most one is a symbolic link
// unless links are followed.
Overlap overlap_of_entries(const Settings& settings, const Copy& copy, const Stat& from,
                           const Stat& to, bool follows) {
    const bool are_one_inode = id_of(from) == id_of(to);
    const bool from_link = S_ISLNK(from.st_mode);
    const bool to_link = S_ISLNK(to.st_mode);
    if (to_link && from_link && settings.remove_destination) return Overlap::harmless;
    if (settings.backup != Backup::none) {
        if (are_one_inode) return same_file_if(is_same_entry(copy.from, copy.to));
        // The backup would leave the source dangling.
        return same_file_if(follows && from_link && !to_link);
    }
    if (to_link && (settings.remove_destination || settings.symbolic_link)) {
        return Overlap::harmless;
    }
    if (settings.remove_destination && are_one_inode && to.st_nlink > 1 &&
        !is_same_entry(copy.from, copy.to)) {
        return Overlap::harmless;
    }
    if (!from_link && !to_link) return same_file_if(are_one_inode);
    if (follows) return Overlap::same_file;

    Stat source{};
    Stat dest{};
    if (!copy.from.stat(source, true) || !copy.to.stat(dest, true) ||
        id_of(source) != id_of(dest)) {
        return Overlap::harmless;
    }
    if (!settings.hard_link) return Overlap::same_file;
    return to_link ? Overlap::harmless : Overlap::nothing_to_do;
}

bool has_two_second_times(const Location& location) {
    const UniqueFd fd(openat(location.directory, location.c_name(), O_PATH | O_CLOEXEC));
    struct statfs system{};
    return fstatfs(fd.get(), &system) == 0 && system.f_type == MSDOS_SUPER_MAGIC;
}

}  // namespace

Overlap overlap_of(const Settings& settings, const Copy& copy) {
    const bool are_same = id_of(copy.source) == id_of(copy.dest);
    if (are_same && settings.hard_link) return Overlap::nothing_to_do;
    if (settings.follows(copy.from.is_operand())) {
        Stat from{};
        Stat to{};
        if (!are_same || !copy.from.stat(from, false) || !copy.to.stat(to, false)) {
            return Overlap::harmless;
        }
        return overlap_of_entries(settings, copy, from, to, true);
    }
    if (!S_ISLNK(copy.source.st_mode) || !S_ISLNK(copy.dest.st_mode)) {
        return overlap_of_entries(settings, copy, copy.source, copy.dest, false);
    }
    if (is_same_entry(copy.from, copy.to)) return Overlap::same_file;
    return are_same && settings.backup == Backup::none ? Overlap::nothing_to_do : Overlap::harmless;
}

bool is_up_to_date(const Settings& settings, const Copy& copy) {
    const Stat& dest = copy.dest;
    timespec source = copy.source.st_mtim;
    // An earlier copy has the source's time only as finely as its file system keeps times, which
    // the zeros at the end of all three tell.
    if (settings.preserve.timestamps && dest.st_dev != copy.source.st_dev) {
        long unit = 1;
        const auto fits = [&](const timespec& time) { return time.tv_nsec % (unit * 10) == 0; };
        while (unit < 1'000'000'000 && fits(dest.st_atim) && fits(dest.st_mtim) &&
               fits(dest.st_ctim)) {
            unit *= 10;
        }
        source.tv_nsec -= source.tv_nsec % unit;
        if (unit >= 10'000'000 && has_two_second_times(copy.to)) source = {source.tv_sec & ~1, 0};
    }
    return std::pair(dest.st_mtim.tv_sec, dest.st_mtim.tv_nsec) >=
           std::pair(source.tv_sec, source.tv_nsec);
}

std::string overwrite_question(const Settings& settings, const Copy& copy) {
    const Location& to = copy.to;
    const mode_t mode = copy.dest.st_mode;
    if (S_ISLNK(mode) || settings.is_root || check_write_access(to.directory, to.c_name()) == 0) {
        return "overwrite " + to.quoted();
    }
    std::string letters;
    append_permissions(letters, mode);
    if (settings.force || settings.remove_destination) {
        return fmt::format("replace {}, overriding mode {:04o} ({})", to.quoted(), mode & ALLPERMS,
                           letters);
    }
    return fmt::format("unwritable {} (mode {:04o}, {}); try anyway", to.quoted(), mode & ALLPERMS,
                       letters);
}

bool backup_hits_source(const Settings& settings, const Copy& copy) {
    const std::string name = std::string(fs::last_component(copy.to.name)) + settings.suffix;
    Stat status{};
    return settings.backup != Backup::numbered && fs::last_component(copy.from.name) == name &&
           copy.to.sibling(name).stat(status, true) && id_of(status) == id_of(copy.source);
}

}  // namespace ac::cpx
