// Files that have no name left, but that keep their space because a process has them open or
// mapped.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

namespace ac::du {

struct DeletedFile {
    std::string path;  // the last that it had
    uint64_t disk_size = 0;
    // The first process that has it, and how many do.
    pid_t pid = 0;
    std::string command;
    size_t processes = 0;
};

struct DeletedFiles {
    std::vector<DeletedFile> files;  // the largest first
    bool complete = true;            // false if we may not look into some process
};

DeletedFiles find_deleted_files(dev_t device);

}  // namespace ac::du
