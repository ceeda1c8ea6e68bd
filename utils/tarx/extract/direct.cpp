#include "utils/tarx/extract/direct.h"

#include <sys/xattr.h>

#include <algorithm>
#include <cstdio>

#include "common/io/directory_names.h"
#include "libanycall/host.h"

namespace ac::tarx {
namespace {

// Null unless directories are to be emptied.
using Recursion = const std::function<void(const fs::AnchoredPath&)>*;

int remove_at(int directory, const fs::AnchoredPath& at, Recursion recursion);

// NOLINTNEXTLINE(misc-no-recursion): each level holds a descriptor, which bounds the depth
int empty_directory(int parent, const char* leaf, const fs::AnchoredPath& at, Recursion recursion) {
    (*recursion)(at);
    UniqueFd fd(openat(parent, leaf, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    return for_each_name(std::move(fd), [&](int directory, std::string_view name) {
        return remove_at(directory, at / name, recursion);
    });
}

// NOLINTNEXTLINE(misc-no-recursion)
int remove_at(int directory, const fs::AnchoredPath& at, Recursion recursion) {
    const char* leaf = at.leaf();
    if (unlinkat(directory, leaf, 0) == 0 || errno == ENOENT) return 0;
    if (errno != EISDIR) return errno;
    if (unlinkat(directory, leaf, AT_REMOVEDIR) == 0) return 0;
    if (recursion == nullptr || (errno != ENOTEMPTY && errno != EEXIST)) return errno;
    if (const int error = empty_directory(directory, leaf, at, recursion)) return error;
    return unlinkat(directory, leaf, AT_REMOVEDIR) == 0 ? 0 : errno;
}

UniqueFd open_directory(const fs::AnchoredPath& at) {
    return UniqueFd(ac_native_open_beneath(at.anchor, at.c_str()));
}

}  // namespace

int remove_now(const fs::AnchoredPath& directory, const std::string& leaf, bool recursive,
               const std::function<void(const fs::AnchoredPath&)>& before_emptying) {
    const UniqueFd fd = open_directory(directory);
    if (!fd) return errno;
    const Recursion recursion = recursive ? &before_emptying : nullptr;
    if (leaf == ".") return recursive ? empty_directory(fd.get(), ".", directory, recursion) : 0;
    return remove_at(fd.get(), directory / leaf, recursion);
}

int rename_now(const fs::AnchoredPath& directory, const std::string& from, const std::string& to) {
    const UniqueFd fd = open_directory(directory);
    return fd && renameat(fd.get(), from.c_str(), fd.get(), to.c_str()) == 0 ? 0 : errno;
}

int for_each_name_now(const fs::AnchoredPath& directory,
                      const std::function<void(std::string_view)>& take) {
    return for_each_name(open_to_read(directory), [&](int, std::string_view name) {
        take(name);
        return 0;
    });
}

int change_mode_now(const fs::AnchoredPath& at, uint32_t mode) {
    const UniqueFd fd = open_directory(at.parent());
    return fd && ac_native_lchmodat(fd.get(), at.leaf(), mode & ALLPERMS) == 0 ? 0 : errno;
}

int set_attribute_now(const fs::AnchoredPath& directory, const std::string& leaf,
                      const fs::ExtendedAttribute& attribute) {
    const UniqueFd fd = open_directory(directory);
    if (!fd) return errno;
    const std::string path = "/proc/self/fd/" + std::to_string(fd.get()) + "/" + leaf;
    const auto& [name, value] = attribute;
    return lsetxattr(path.c_str(), name.c_str(), value.data(), value.size(), 0) == 0 ? 0 : errno;
}

UniqueFd open_to_read(const fs::AnchoredPath& directory) {
    const UniqueFd fd = open_directory(directory);
    return UniqueFd(fd ? openat(fd.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1);
}

bool is_directory_now(const fs::AnchoredPath& at) { return static_cast<bool>(open_directory(at)); }

std::string get_attribute_now(const fs::AnchoredPath& directory, const char* name) {
    const UniqueFd fd = open_to_read(directory);
    std::string value(std::max<ssize_t>(fgetxattr(fd.get(), name, nullptr, 0), 0), '\0');
    value.resize(std::max<ssize_t>(fgetxattr(fd.get(), name, value.data(), value.size()), 0));
    return value;
}

}  // namespace ac::tarx
