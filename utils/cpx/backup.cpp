#include "utils/cpx/backup.h"

#include <dirent.h>

#include <climits>
#include <cstdio>
#include <memory>

#include "common/fs/path.h"
#include "common/io/descriptors.h"

namespace ac::cpx {
namespace {

// Of the backups NAME.~N~, as text, since it may have any length. Empty if there are none.
std::string highest_number(const Location& file) {
    const std::string prefix = std::string(fs::last_component(file.name)) + ".~";
    UniqueFd fd(
        openat(file.directory, file.sibling(".").c_name(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(fdopendir(fd.get()), closedir);
    std::string highest;
    if (!stream) return highest;
    fd.release();
    while (const dirent* entry = readdir(stream.get())) {
        std::string_view number = entry->d_name;
        if (!number.starts_with(prefix)) continue;
        number.remove_prefix(prefix.size());
        if (number.size() < 2 || number.front() == '0' || number.back() != '~') continue;
        number.remove_suffix(1);
        if (number.find_first_not_of("0123456789") != number.npos) continue;
        if (number.size() != highest.size() ? number.size() > highest.size() : number > highest) {
            highest = number;
        }
    }
    return highest;
}

std::string successor(std::string number) {
    size_t location = number.size();
    for (; location > 0 && number[location - 1] == '9'; location--) number[location - 1] = '0';
    if (location == 0) return "1" + number;
    number[location - 1]++;
    return number;
}

// Returns whether the name is a numbered one.
bool choose_place(const Settings& settings, const Location& file, Location& backup) {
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
    choose_place(settings, file, backup);
    return backup;
}

int make_backup(const Settings& settings, const Location& file, Location& backup) {
    const auto rename_with = [&](unsigned flags) {
        return renameat2(file.directory, file.c_name(), file.directory, backup.c_name(), flags) == 0
                   ? 0
                   : errno;
    };
    // Another process may take the number first.
    for (std::string taken; choose_place(settings, file, backup); taken = backup.name) {
        if (backup.name == taken) return EEXIST;
        const int error = rename_with(RENAME_NOREPLACE);
        if (error == EINVAL || error == ENOSYS) break;
        if (error != EEXIST) return error;
    }
    return rename_with(0);
}

}  // namespace ac::cpx
