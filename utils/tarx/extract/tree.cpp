#include "utils/tarx/extract/tree.h"

#include <sys/xattr.h>

#include <algorithm>
#include <climits>

#include "utils/tarx/extract/acl.h"
#include "utils/tarx/extract/direct.h"

namespace ac::tarx {
namespace {

constexpr size_t most_node_bytes = 12 * 1024 * 1024;

// Names that differ only in the case of ASCII letters get one key, because some file systems take
// them for one name.
uint64_t key_of(const Node& directory, std::string_view leaf) {
    constexpr uint64_t prime = 0x100000001b3;
    uint64_t key = (directory.key ^ directory.key >> 32 ^ '/') * prime;
    for (const char c : leaf) {
        const auto byte = static_cast<unsigned char>(c);
        key = (key ^ (byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte)) * prime;
    }
    return key;
}

int status_at(int anchor, const char* path, struct statx& status) {
    const int flags = AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH;
    const auto ask = [&] {
        return ac_native_statx(anchor, path, flags, STATX_BASIC_STATS, &status);
    };
    return uninterrupted(ask) == 0 ? 0 : errno;
}

bool lacks_default_acl(int fd) {
    return fgetxattr(fd, default_acl_name, nullptr, 0) < 0 &&
           (errno == ENODATA || errno == EOPNOTSUPP);
}

}  // namespace

void Tree::aim(const Target& target) {
    target_fd_ = target.fd.get();
    target_path_ = target.path;
    if (const int error = status_at(target_fd_, "", target_status_)) {
        throw Error(plan_.about(target.path, with_cause("Cannot stat", error)));
    }
    target_ = {.key = 1, .mode = target_status_.stx_mode};
    target_.plain = target_status_.stx_uid == geteuid() && target_status_.stx_gid == getegid() &&
                    lacks_default_acl(target_fd_);
    root_ = {.key = 2, .outside = true};
    bytes_ = 0;
    generation_++;
    placed_ = nullptr;
}

bool Tree::is_too_large() const { return bytes_ > most_node_bytes; }

Found Tree::system_root() {
    if (!root_fd_) root_fd_.reset(open("/", O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!root_fd_) return {.error = errno};
    struct statx status{};
    if (const int error = status_at(root_fd_.get(), "", status)) return {.error = error};
    root_.mode = status.stx_mode;
    return {is_same_file(status, target_status_) ? &target_ : &root_};
}

const Place& Tree::place_of(const Node& directory) {
    if (placed_ == &directory) return place_;
    placed_ = &directory;
    place_.anchor = directory.outside ? root_fd_.get() : target_fd_;
    place_.path.assign(directory.path_size, '/');
    for (const Node* node = &directory; node->parent != nullptr; node = node->parent) {
        node->name.copy(&place_.path[node->path_size - node->name.size()], node->name.size());
    }
    return place_;
}

Site Tree::site_of(const Node& directory, std::string_view leaf) {
    return {place_of(directory), leaf, key_of(directory, leaf)};
}

Node& Tree::adopt(Node& directory, std::string_view leaf, uint32_t mode) {
    const auto child = directory.children.emplace(leaf, std::make_unique<Node>()).first;
    bytes_ += 2 * sizeof(Node) + leaf.size();
    return *child->second = {
               .parent = &directory,
               .name = child->first,
               .key = key_of(directory, leaf),
               .path_size = directory.path_size + (directory.path_size > 0 ? 1 : 0) + leaf.size(),
               .mode = mode,
               .outside = directory.outside,
           };
}

int Tree::status(const Node& directory, std::string_view leaf, struct statx& status) {
    const uint64_t key = key_of(directory, leaf);
    if (leaf == "." || (directory.children.contains(leaf) && plan_.may_have_touched(key))) {
        plan_.drain();  // a directory may not have been made yet
    } else if (plan_.may_have_touched(key)) {
        plan_.settle(key);
    } else if (directory.fresh) {
        return ENOENT;
    }
    const Place place = place_of(directory) / leaf;
    return status_at(place.anchor, place.c_str(), status);
}

Found Tree::look(Node& directory, std::string_view leaf) {
    if (leaf == ".") return {&directory};
    const auto known = directory.children.find(leaf);
    if (known != directory.children.end()) return {known->second.get()};

    struct statx found{};
    if (const int error = status(directory, leaf, found)) return {.error = error};
    if (S_ISDIR(found.stx_mode)) {
        if (directory.outside && is_same_file(found, target_status_)) return {&target_};
        return {&adopt(directory, leaf, found.stx_mode)};
    }
    if (!S_ISLNK(found.stx_mode)) return {.error = ENOTDIR};

    char text[PATH_MAX];
    const Place place = place_of(directory) / leaf;
    const ssize_t size = readlinkat(place.anchor, place.c_str(), text, sizeof text);
    if (size < 0) return {.error = errno};
    // Whatever name it goes by here, a pending member may be the one that made it.
    plan_.drain();
    Node& link = adopt(directory, leaf, found.stx_mode);
    link.link.assign(text, size);
    link.planted = plan_.has_planted(unpack_identity(&found));
    bytes_ += size;
    return {&link};
}

Found Tree::make_directory(Node& directory, std::string_view leaf, uint32_t mode,
                           std::string_view name) {
    if (directory.path_size + 1 + leaf.size() >= PATH_MAX) return {.error = ENAMETOOLONG};
    plan_.make_directory(site_of(directory, leaf), mode, name);
    Node& made = adopt(directory, leaf, S_IFDIR | (mode & ~umask_) | (directory.mode & S_ISGID));
    made.fresh = true;
    made.plain = directory.plain;
    return {&made};
}

void Tree::forget(Node& directory, std::string_view leaf) {
    if (leaf == ".") {
        directory.children.clear();
    } else if (const auto known = directory.children.find(leaf);
               known != directory.children.end()) {
        directory.children.erase(known);
    }
    generation_++;
    placed_ = nullptr;
}

void Tree::give_up(Node& directory, std::string_view leaf) {
    const auto known = directory.children.find(leaf);
    if (known == directory.children.end()) return;
    // Whether a directory can be replaced depends on all that is pending inside it.
    if (!known->second->is_link()) plan_.drain();
    forget(directory, leaf);
}

int Tree::remove(Node& directory, std::string_view leaf, bool recursive) {
    plan_.drain();
    forget(directory, leaf);
    return remove_now(place_of(directory), std::string(leaf), recursive);
}

}  // namespace ac::tarx
