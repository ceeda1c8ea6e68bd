#include "utils/tarx/extract/direct.h"

#include <dirent.h>
#include <sys/xattr.h>

#include <memory>

#include "bpf/native_paths.h"
#include "common/io/descriptors.h"

namespace ac::tarx {
namespace {

int remove_at(int directory, const char* leaf, bool recursive);

// NOLINTNEXTLINE(misc-no-recursion): each level holds a descriptor, which bounds the depth
int empty_directory(int parent, const char* leaf) {
    UniqueFd fd(openat(parent, leaf, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(fd ? fdopendir(fd.get()) : nullptr, closedir);
    if (!stream) return errno;
    const int directory = fd.release();
    while (const dirent* entry = readdir(stream.get())) {
        const std::string_view name = entry->d_name;
        if (name == "." || name == "..") continue;
        if (const int error = remove_at(directory, entry->d_name, true)) return error;
    }
    return 0;
}

// NOLINTNEXTLINE(misc-no-recursion)
int remove_at(int directory, const char* leaf, bool recursive) {
    if (unlinkat(directory, leaf, 0) == 0 || errno == ENOENT) return 0;
    if (errno != EISDIR) return errno;
    if (unlinkat(directory, leaf, AT_REMOVEDIR) == 0) return 0;
    if (!recursive || (errno != ENOTEMPTY && errno != EEXIST)) return errno;
    if (const int error = empty_directory(directory, leaf)) return error;
    return unlinkat(directory, leaf, AT_REMOVEDIR) == 0 ? 0 : errno;
}

UniqueFd open_directory(const Place& place) {
    return UniqueFd(ac_native_open_beneath(place.anchor, place.c_str()));
}

}  // namespace

int remove_now(const Place& directory, const std::string& leaf, bool recursive) {
    const UniqueFd fd = open_directory(directory);
    if (!fd) return errno;
    if (leaf == ".") return recursive ? empty_directory(fd.get(), ".") : 0;
    return remove_at(fd.get(), leaf.c_str(), recursive);
}

int change_mode_now(const Place& place, uint32_t mode) {
    const UniqueFd fd = open_directory(place.parent());
    return fd && ac_native_lchmodat(fd.get(), place.leaf(), mode & ALLPERMS) == 0 ? 0 : errno;
}

int set_attribute_now(const Place& directory, const std::string& leaf,
                      const ExtendedAttribute& attribute) {
    const UniqueFd fd = open_directory(directory);
    if (!fd) return errno;
    const std::string path = "/proc/self/fd/" + std::to_string(fd.get()) + "/" + leaf;
    const auto& [name, value] = attribute;
    return lsetxattr(path.c_str(), name.c_str(), value.data(), value.size(), 0) == 0 ? 0 : errno;
}

}  // namespace ac::tarx
