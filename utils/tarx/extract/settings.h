// The options that decide what extraction leaves on disk.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/fs/backup.h"

namespace ac::tarx {

// What to do with a file that is in a member's way.
enum class OldFiles {
    replace,           // the default, and --overwrite-dir
    no_overwrite_dir,  // the same, but a directory keeps its metadata
    overwrite,
    unlink_first,
    keep,
    skip,
    keep_newer,
};

using fs::Backup;

struct ExtractSettings {
    OldFiles old_files = OldFiles::replace;
    bool recursive_unlink = false;
    bool keep_directory_symlink = false;
    bool dereference = false;     // -h
    bool absolute_names = false;  // -P
    bool touch = false;           // -m
    bool keeps_atime = false;     // while comparing
    bool in_root = false;
    bool whiteouts = false;

    Backup backup = Backup::none;
    std::string backup_suffix;  // without a slash
    bool tells_of_backups = false;

    // Both default to whether the user is root.
    bool same_owner = false;
    bool same_permissions = false;
    bool numeric_owner = false;

    bool xattrs = false;
    std::vector<std::string> xattrs_include;
    std::vector<std::string> xattrs_exclude;
    bool acls = false;
    bool selinux = false;
};

}  // namespace ac::tarx
