#include "utils/cpx/backup.h"

#include <climits>
#include <cstdio>

#include "common/fs/path.h"
#include "common/io/directory_names.h"

namespace ac::cpx {
namespace {

// Of the backups NAME.~N~, as text, since it may have any length. Empty if there are none.
std::string highest_number(const Location& file) {
    std::string highest;
    const auto take = [&, own = fs::last_component(file.name)](int, std::string_view name) {
        const auto [stem, number] = fs::split_numbered_backup(name);
        if (stem == own &&
            (number.size() != highest.size() ? number.size() > highest.size() : number > highest)) {
            highest = number;
        }
        return 0;
    };
    const Location directory = file.sibling(".");
    for_each_name(
        UniqueFd(openat(file.directory, directory.c_name(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
        take);
    return highest;
}

std::string successor(std::string number) {
    size_t at = number.size();
    for (; at > 0 && number[at - 1] == '9'; at--) number[at - 1] = '0';
    if (at == 0) return "1" + number;
    number[at - 1]++;
    return number;
}

// Returns whether the name is a numbered one.
bool choose_name(const Settings& settings, const Location& file, Location& backup) {
    std::string name(fs::last_component(file.name));
    const std::string highest = settings.backup == Backup::simple ? "" : highest_number(file);
    const bool is_numbered = settings.backup == Backup::numbered || !highest.empty();
    name += is_numbered ? ".~" + successor(highest) + "~" : settings.suffix;
    if (settings.backup != Backup::simple && name.size() > NAME_MAX) {
        name.resize(std::min<size_t>(fs::last_component(file.name).size(), NAME_MAX - 2));
        name += '~';
    }
    backup = file.sibling(name);
    return is_numbered;
}

}  // namespace

Location backup_location(const Settings& settings, const Location& file) {
    Location backup;
    choose_name(settings, file, backup);
    return backup;
}

int make_backup(const Settings& settings, const Location& file, Location& backup) {
    const auto rename_with = [&](unsigned flags) {
        return renameat2(file.directory, file.c_name(), file.directory, backup.c_name(), flags) == 0
                   ? 0
                   : errno;
    };
    // Another process may take the number first.
    for (std::string taken; choose_name(settings, file, backup); taken = backup.name) {
        if (backup.name == taken) return EEXIST;
        const int error = rename_with(RENAME_NOREPLACE);
        if (error == EINVAL || error == ENOSYS) break;
        if (error != EEXIST) return error;
    }
    return rename_with(0);
}

}  // namespace ac::cpx
