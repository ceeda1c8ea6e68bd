#include "utils/du/top/deleted_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <map>

#include "common/fs/amounts.h"
#include "common/io/directory_names.h"

namespace ac::du {
namespace {

UniqueFd open_directory_at(int parent, const char* name) {
    return UniqueFd(openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

std::string command_of(pid_t pid) {
    std::string command;
    read_named("/proc/" + std::to_string(pid) + "/comm", command);
    if (command.ends_with('\n')) command.pop_back();
    return command;
}

class DeletedFileSearch {
  public:
    explicit DeletedFileSearch(dev_t device) : device_(device) {}

    DeletedFiles run() {
        for_each_name(open_directory_at(AT_FDCWD, "/proc"),
                      [this](int proc, std::string_view name) {
                          pid_t pid = 0;
                          std::from_chars(name.begin(), name.end(), pid);
                          if (pid > 0 && pid != getpid()) search_process(proc, pid);
                          return 0;
                      });
        for (auto& [inode, held] : by_inode_) result_.files.push_back(std::move(held.file));
        std::ranges::stable_sort(result_.files, std::greater(), &DeletedFile::disk_size);
        return std::move(result_);
    }

  private:
    struct Held {
        DeletedFile file;
        pid_t last_pid = 0;
    };

    void search_process(int proc, pid_t pid) {
        const UniqueFd process = open_directory_at(proc, std::to_string(pid).c_str());
        if (!process) return;
        // Only root may follow the links in map_files.
        examine(pid, process.get(), "exe");
        for (const char* links : {"fd", "map_files"}) {
            const int error = for_each_name(open_directory_at(process.get(), links),
                                            [&](int directory, std::string_view name) {
                                                examine(pid, directory, std::string(name).c_str());
                                                return 0;
                                            });
            if (error == EACCES) result_.complete = false;
        }
    }

    void examine(pid_t pid, int directory, const char* link) {
        // The link's text comes first, since a stat may wait for a server that hangs.
        constexpr std::string_view mark = " (deleted)";
        const ssize_t length = readlinkat(directory, link, target_.data(), target_.size());
        std::string_view path(target_.data(), std::max<ssize_t>(length, 0));
        if (!path.ends_with(mark)) return;
        path.remove_suffix(mark.size());

        struct stat status{};
        if (fstatat(directory, link, &status, AT_STATX_DONT_SYNC) != 0) return;
        if (status.st_dev != device_ || status.st_nlink != 0 || !S_ISREG(status.st_mode)) return;
        Held& held = by_inode_[status.st_ino];
        if (held.last_pid == 0) {
            held.file = {std::string(path), fs::bytes_of_blocks(status.st_blocks), pid,
                         command_of(pid)};
        }
        if (std::exchange(held.last_pid, pid) != pid) held.file.processes++;
    }

    const dev_t device_;
    std::string target_ = std::string(PATH_MAX, '\0');
    std::map<ino_t, Held> by_inode_;
    DeletedFiles result_;
};

}  // namespace

DeletedFiles find_deleted_files(dev_t device) { return DeletedFileSearch(device).run(); }

}  // namespace ac::du
