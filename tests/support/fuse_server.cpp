#include "tests/support/fuse_server.h"

#define FUSE_USE_VERSION 31
#include <dirent.h>
#include <fnmatch.h>
#include <fuse3/fuse.h>
#include <sys/fsuid.h>
#include <sys/prctl.h>
#include <sys/xattr.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <filesystem>

namespace ac::test {
namespace {

namespace fs = std::filesystem;

// A long name is its stem and padding. It is stored as the stem, this mark and its length.
constexpr char padding = '_';
constexpr std::string_view length_mark = "~length=";
// No local file system has NFSv4 ACLs, so they are stored under this prefix.
constexpr std::string_view stored_prefix = "trusted.";
constexpr const char* nfs4_acl = "system.nfs4_acl";

struct Server {
    Quirks quirks;
    int log = -1;
    ino_t last_inode = 1000;
};

Server& server() { return *static_cast<Server*>(fuse_get_context()->private_data); }

int answer(ssize_t result) { return result < 0 ? -errno : static_cast<int>(result); }

int descriptor(const fuse_file_info* file) { return static_cast<int>(file->fh); }

void record(const std::string& request, const char* path) {
    const std::string line = request + " " + path + "\n";
    if (write(server().log, line.data(), line.size()) < 0) _exit(1);
}

bool matches(const std::string& glob, const std::string& name) {
    return !glob.empty() && fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

std::string shown_name(const std::string& name) {
    const size_t mark = name.find(length_mark);
    if (mark == std::string::npos) return name;
    return long_name(name.substr(0, mark), std::stoul(name.substr(mark + length_mark.size())));
}

std::string stored_name(const std::string& parent, const std::string& name) {
    if (name.size() > NAME_MAX) {
        return stored_long_name(name.substr(0, name.find_last_not_of(padding) + 1), name.size());
    }
    if (!server().quirks.ignore_case) return name;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(parent, error)) {
        std::string other = entry.path().filename();
        if (strcasecmp(other.c_str(), name.c_str()) == 0) return other;
    }
    return name;
}

// The path in the backing directory.
std::string stored(const char* path) {
    std::string result = ".";
    for (const fs::path& name : fs::path(path).relative_path()) {
        result += "/" + stored_name(result, name);
    }
    return result;
}

std::string stored_attribute(const char* name) {
    return strcmp(name, nfs4_acl) == 0 ? std::string(stored_prefix) + name : name;
}

ino_t shown_inode(ino_t inode) {
    switch (server().quirks.inodes) {
        case Inodes::new_at_every_stat: return ++server().last_inode;
        case Inodes::all_the_same: return server().last_inode;
        default: return inode;
    }
}

bool refuses_metadata(const std::string& path) {
    return server().quirks.bare_symlinks && fs::is_symlink(path);
}

void die_with_the_test() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

// What is made belongs to the caller.
template <typename Make>
int as_caller(const Make& make) {
    setfsgid(fuse_get_context()->gid);
    setfsuid(fuse_get_context()->uid);
    const int result = answer(make());
    setfsuid(0);
    setfsgid(0);
    // A change of user cancels it.
    die_with_the_test();
    return result;
}

int keep_open(int fd, fuse_file_info* file) {
    if (fd < 0) return fd;
    file->fh = fd;
    return 0;
}

void* start(fuse_conn_info* connection, fuse_config* config) {
    // The kernel would stat every name that it lists.
    connection->want &= ~(FUSE_CAP_READDIRPLUS | FUSE_CAP_READDIRPLUS_AUTO);
    config->use_ino = 1;
    config->hard_remove = 1;
    config->entry_timeout = config->attr_timeout = config->negative_timeout = 0;
    return &server();
}

int get_status(const char* path, struct stat* status, fuse_file_info* file) {
    if (path != nullptr) {
        record("stat", path);
        const Quirks& quirks = server().quirks;
        if (matches(quirks.failing, strrchr(path, '/') + 1)) return -quirks.stat_error;
    }
    const int result = answer(file != nullptr ? fstat(descriptor(file), status)
                                              : lstat(stored(path).c_str(), status));
    if (result == 0) status->st_ino = shown_inode(status->st_ino);
    return result;
}

int list_directory(const char* path, void* buffer, fuse_fill_dir_t fill, off_t, fuse_file_info*,
                   fuse_readdir_flags) {
    DIR* directory = opendir(stored(path).c_str());
    if (directory == nullptr) return -errno;
    const Quirks& quirks = server().quirks;
    while (const dirent* entry = readdir(directory)) {
        const std::string name = shown_name(entry->d_name);
        struct stat status = {};
        status.st_ino = matches(quirks.zero_inode, name) ? 0 : shown_inode(entry->d_ino);
        status.st_mode = quirks.no_types ? 0 : DTTOIF(entry->d_type);
        fill(buffer, name.c_str(), &status, 0, static_cast<fuse_fill_dir_flags>(0));
    }
    closedir(directory);
    return 0;
}

int list_attributes(const char* path, char* list, size_t size) {
    record("listxattr", path);
    std::string names(XATTR_LIST_MAX, '\0');
    const int length = answer(llistxattr(stored(path).c_str(), names.data(), names.size()));
    if (length < 0) return length;
    names.resize(length);
    const size_t acl = names.find(stored_attribute(nfs4_acl));
    if (acl != std::string::npos) names.erase(acl, stored_prefix.size());
    if (size != 0 && size < names.size()) return -ERANGE;
    names.copy(list, size);
    return static_cast<int>(names.size());
}

void add_reading(fuse_operations& on) {
    on.getattr = get_status;
    on.readdir = list_directory;
    on.listxattr = list_attributes;
    on.readlink = [](const char* path, char* target, size_t size) {
        record("readlink", path);
        const int length = answer(readlink(stored(path).c_str(), target, size - 1));
        if (length >= 0) target[length] = '\0';
        return std::min(length, 0);
    };
    on.opendir = [](const char* path, fuse_file_info*) {
        record("opendir", path);
        return 0;
    };
    on.getxattr = [](const char* path, const char* name, char* value, size_t size) {
        record("getxattr", path);
        return answer(lgetxattr(stored(path).c_str(), stored_attribute(name).c_str(), value, size));
    };
    on.statfs = [](const char*, struct statvfs* status) { return answer(statvfs(".", status)); };
}

void add_files(fuse_operations& on) {
    on.open = [](const char* path, fuse_file_info* file) {
        record("open", path);
        return keep_open(answer(open(stored(path).c_str(), file->flags)), file);
    };
    on.create = [](const char* path, mode_t mode, fuse_file_info* file) {
        const std::string name = stored(path);
        return keep_open(as_caller([&] { return open(name.c_str(), file->flags, mode); }), file);
    };
    on.read = [](const char*, char* data, size_t size, off_t offset, fuse_file_info* file) {
        return answer(pread(descriptor(file), data, size, offset));
    };
    on.write = [](const char*, const char* data, size_t size, off_t offset, fuse_file_info* file) {
        return answer(pwrite(descriptor(file), data, size, offset));
    };
    on.fallocate = [](const char*, int mode, off_t offset, off_t size, fuse_file_info* file) {
        return answer(fallocate(descriptor(file), mode, offset, size));
    };
    on.truncate = [](const char* path, off_t size, fuse_file_info* file) {
        return answer(file != nullptr ? ftruncate(descriptor(file), size)
                                      : truncate(stored(path).c_str(), size));
    };
    on.flush = [](const char*, fuse_file_info* file) {
        const bool written = (fcntl(descriptor(file), F_GETFL) & O_ACCMODE) != O_RDONLY;
        return written ? -server().quirks.close_error : 0;
    };
    on.release = [](const char*, fuse_file_info* file) { return answer(close(descriptor(file))); };
}

void add_names(fuse_operations& on) {
    on.mkdir = [](const char* path, mode_t mode) {
        return as_caller([&, name = stored(path)] { return mkdir(name.c_str(), mode); });
    };
    on.mknod = [](const char* path, mode_t mode, dev_t device) {
        return as_caller([&, name = stored(path)] { return mknod(name.c_str(), mode, device); });
    };
    on.symlink = [](const char* target, const char* path) {
        return as_caller([&, name = stored(path)] { return symlink(target, name.c_str()); });
    };
    on.link = [](const char* from, const char* to) {
        return answer(link(stored(from).c_str(), stored(to).c_str()));
    };
    on.rename = [](const char* from, const char* to, unsigned flags) {
        return answer(
            renameat2(AT_FDCWD, stored(from).c_str(), AT_FDCWD, stored(to).c_str(), flags));
    };
    on.unlink = [](const char* path) { return answer(unlink(stored(path).c_str())); };
    on.rmdir = [](const char* path) { return answer(rmdir(stored(path).c_str())); };
}

void add_metadata(fuse_operations& on) {
    on.chmod = [](const char* path, mode_t mode, fuse_file_info*) {
        const std::string name = stored(path);
        return fs::is_symlink(name) ? -EOPNOTSUPP : answer(chmod(name.c_str(), mode));
    };
    on.chown = [](const char* path, uid_t user, gid_t group, fuse_file_info*) {
        const std::string name = stored(path);
        return refuses_metadata(name) ? -EOPNOTSUPP : answer(lchown(name.c_str(), user, group));
    };
    on.utimens = [](const char* path, const timespec* times, fuse_file_info*) {
        const std::string name = stored(path);
        if (refuses_metadata(name)) return -EOPNOTSUPP;
        return answer(utimensat(AT_FDCWD, name.c_str(), times, AT_SYMLINK_NOFOLLOW));
    };
    on.setxattr = [](const char* path, const char* name, const char* value, size_t size,
                     int flags) {
        return answer(
            lsetxattr(stored(path).c_str(), stored_attribute(name).c_str(), value, size, flags));
    };
    on.removexattr = [](const char* path, const char* name) {
        return answer(lremovexattr(stored(path).c_str(), stored_attribute(name).c_str()));
    };
}

}  // namespace

std::string long_name(const std::string& stem, size_t length) {
    return stem + std::string(length - stem.size(), padding);
}

std::string stored_long_name(const std::string& stem, size_t length) {
    return stem + std::string(length_mark) + std::to_string(length);
}

void serve_fuse(const std::string& mount_point, const Quirks& quirks, int ready, int log) {
    die_with_the_test();
    // The kernel has applied the caller's.
    umask(0);
    fuse_operations operations = {};
    operations.init = start;
    add_reading(operations);
    add_files(operations);
    add_names(operations);
    add_metadata(operations);

    fuse_args arguments = FUSE_ARGS_INIT(0, nullptr);
    fuse_opt_add_arg(&arguments, "test_fuse");
    fuse_opt_add_arg(&arguments, "-oallow_other,default_permissions,dev,suid");
    Server state = {.quirks = quirks, .log = log};
    fuse* session = fuse_new(&arguments, &operations, sizeof operations, &state);
    if (session == nullptr || fuse_mount(session, mount_point.c_str()) != 0) _exit(1);
    if (write(ready, "", 1) != 1) _exit(1);
    _exit(fuse_loop(session));
}

}  // namespace ac::test
