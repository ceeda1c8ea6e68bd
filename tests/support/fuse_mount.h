// A FUSE file system that passes everything through to a directory, except for the quirks that a
// test chooses. Link with test_fuse. The kernel caches nothing of it, and any user may use it.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>

#include "tests/support/command.h"
#include "tests/support/temp_dir.h"

namespace ac::test {

enum class Inodes { kept, new_at_every_stat, all_the_same };

struct Quirks {
    Inodes inodes = Inodes::kept;
    bool no_types = false;       // every d_type is DT_UNKNOWN
    bool ignore_case = false;    // for ASCII letters
    bool bare_symlinks = false;  // chown and utimens on a symlink give EOPNOTSUPP
    int close_error = 0;         // what closing a file that was open for writing gives
    std::string zero_inode;      // a glob: these names are listed with inode number 0
    std::string failing;         // a glob: these names are listed, but stat gives stat_error
    int stat_error = EIO;
};

// The file system keeps names of over 255 bytes if they come from here. It also keeps the
// attribute system.nfs4_acl.
std::string long_name(const std::string& stem, size_t length);
// What that is called in the backing directory, where a path to it is short.
std::string stored_long_name(const std::string& stem, size_t length);

// Mounts on an existing directory. The first one moves the test into a mount namespace of its own,
// so that no mount outlives it.
class FuseMount {
  public:
    explicit FuseMount(std::string mount_point, const Quirks& quirks = {});
    ~FuseMount();
    FuseMount(const FuseMount&) = delete;
    FuseMount& operator=(const FuseMount&) = delete;

    const std::string& path() const { return path_; }
    std::string operator/(const std::string& name) const { return path_ + "/" + name; }
    // Where the files really are. It starts empty.
    const TempDir& backing() const { return backing_; }

    // The longest name that this kernel can look up and list: 1,024 bytes before Linux 6.15.
    size_t max_name() const;

    // In between, whoever asks anything of it waits.
    void pause() const;
    void resume() const;

    // What was asked since the last call, such as "stat /dir/name". A lookup is a stat. The other
    // words are readlink, open, opendir, getxattr and listxattr.
    Strings take_requests() const;

  private:
    std::string path_;
    TempDir backing_{memory_directory()};
    int log_ = -1;
    pid_t server_ = -1;
};

// Gives the process a mount namespace of its own, once.
void enter_mount_namespace();

}  // namespace ac::test

#define REQUIRE_FUSE() \
    if (geteuid() != 0) GTEST_SKIP() << "only root can mount a file system"
