#pragma once

#include <sys/mount.h>

#include <filesystem>
#include <string>
#include <system_error>

#include "tests/support/fuse_mount.h"

namespace ac::test {

// A new tmpfs on a directory, which is made if need be. The caller must be root.
class Tmpfs {
  public:
    explicit Tmpfs(std::string path, const char* options = "") : path_(std::move(path)) {
        enter_mount_namespace();
        std::filesystem::create_directories(path_);
        if (mount("tmpfs", path_.c_str(), "tmpfs", 0, options) != 0) {
            throw std::system_error(errno, std::generic_category(), "mounting a tmpfs");
        }
    }
    ~Tmpfs() { umount2(path_.c_str(), MNT_DETACH); }
    Tmpfs(const Tmpfs&) = delete;
    Tmpfs& operator=(const Tmpfs&) = delete;

  private:
    std::string path_;
};

}  // namespace ac::test
