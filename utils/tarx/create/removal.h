// --remove-files: the files that the archive holds whole, to be removed once it is safe.
#pragma once

#include "utils/tarx/create/item.h"

namespace ac::tarx {

// Enough of a status to tell that a file's data is still the same. Its change time will not do,
// since removing one of its names moves that.
struct FileVersion {
    explicit FileVersion(const struct stat& status);
    bool operator==(const FileVersion&) const = default;

    dev_t dev;
    ino_t ino;
    bool is_directory;
    off_t size = 0;
    timespec modified{};
};

struct Removal {
    std::string path;
    FileVersion archived;
};

// From the current directory, unless the file has changed.
void remove_archived(const Removal& removal, const Settings& settings, Messages& messages);

}  // namespace ac::tarx
