#include "utils/tarx/extract/tree.h"

#include <sys/xattr.h>

#include <algorithm>
#include <climits>

#include "libanycall/host.h"
#include "utils/tarx/extract/acl.h"
#include "utils/tarx/extract/direct.h"
#include "utils/tarx/extract/spelling.h"

namespace ac::tarx {
namespace {

constexpr size_t max_node_bytes = 12 * 1024 * 1024;

int stat_at(int anchor, const char* path, struct statx& status, bool follow = false) {
    const int flags = (follow ? 0 : AT_SYMLINK_NOFOLLOW) | AT_EMPTY_PATH;
    const auto ask = [&] {
        return ac_native_statx(anchor, path, flags, STATX_BASIC_STATS | STATX_MNT_ID, &status);
    };
    return uninterrupted(ask) == 0 ? 0 : errno;
}

bool lacks_default_acl(int fd) {
    return fgetxattr(fd, default_acl_name, nullptr, 0) < 0 &&
           (errno == ENODATA || errno == EOPNOTSUPP);
}

uint64_t mount_of(const struct statx& status) {
    return (status.stx_mask & STATX_MNT_ID) != 0 ? status.stx_mnt_id : 0;
}

Node& with_status(Node& node, const struct statx& status) {
    node.mount = mount_of(status);
    node.mode = status.stx_mode;
    node.owner = {status.stx_uid, status.stx_gid};
    return node;
}

}  // namespace

Tree::Tree(ExtractPlan& plan, uint32_t umask)
    : plan_(plan), umask_(umask), self_{geteuid(), getegid()} {}

void Tree::set_target(const Target& target) {
    target_fd_ = target.fd.get();
    if (const int error = stat_at(target_fd_, "", target_status_)) {
        throw Error(plan_.about(target.path, with_cause("Cannot stat", error)));
    }
    target_ = {.key = 1};
    with_status(target_, target_status_);
    mounts_.clear();
    has_bind_mounts_ = false;
    note_mount(target_status_);
    target_.plain = target_.owner.user == self_.user && target_.owner.group == self_.group &&
                    lacks_default_acl(target_fd_);
    real_target_ = target.real_path;
    target_prefix_ = real_target_.value_or(target.path);
    root_ = {.key = 2, .outside = true};
    bytes_ = 0;
    generation_++;
    cached_node_ = nullptr;
}

bool Tree::is_too_large() const { return bytes_ > max_node_bytes; }

// Inode numbers, which FUSE may change or repeat, serve only to know the target in a bind mount.
bool Tree::is_target(const fs::AnchoredPath& at, const struct statx& status) const {
    return absolute_path(at) == real_target_ ||
           (mount_of(status) != mount_of(target_status_) && is_same_file(status, target_status_));
}

LookupResult Tree::system_root() {
    if (!root_fd_) root_fd_.reset(open("/", O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!root_fd_) return {.error = errno};
    struct statx status{};
    if (const int error = stat_at(root_fd_.get(), "", status)) return {.error = error};
    return {is_target(build_path(root_), status) ? &target_ : &with_status(root_, status)};
}

fs::AnchoredPath Tree::build_path(const Node& node) const {
    fs::AnchoredPath at = {anchor_of(node), std::string(node.path_size, '/')};
    for (const Node* one = &node; one->parent != nullptr; one = one->parent) {
        one->name.copy(&at.path[one->path_size - one->name.size()], one->name.size());
    }
    return at;
}

std::string Tree::absolute_path(const fs::AnchoredPath& at) const {
    std::string path = at.anchor == target_fd_ ? target_prefix_ : "";
    return at.path.empty() ? path : path.append("/").append(at.path);
}

const fs::AnchoredPath& Tree::path_of(const Node& directory) {
    if (std::exchange(cached_node_, &directory) != &directory) cached_path_ = build_path(directory);
    return cached_path_;
}

// A new directory is like the one that it is made in.
bool Tree::folds_names(const Node& directory) const {
    const Node* old = &directory;
    while (old->fresh && !old->folds_names) old = old->parent;
    if (!old->folds_names) old->folds_names = may_fold_names(build_path(*old));
    return *(directory.folds_names = old->folds_names);
}

// Names that the file system may take for one get one key, so that they are written in order.
uint64_t Tree::key_of(const Node& directory, std::string_view leaf) const {
    constexpr uint64_t prime = 0x100000001b3;
    uint64_t key = (directory.key ^ directory.key >> 32 ^ '/') * prime;
    if (leaf != "." && !is_simply_spelled(leaf) && folds_names(directory)) return key;
    for (const char c : leaf) key = (key ^ static_cast<unsigned char>(fold_ascii(c))) * prime;
    return key;
}

fs::PlannedName Tree::planned_name(const Node& directory, std::string_view leaf) {
    return {path_of(directory), leaf, key_of(directory, leaf)};
}

Node& Tree::adopt(Node& directory, std::string_view leaf) {
    const auto child = directory.children.emplace(leaf, std::make_unique<Node>()).first;
    bytes_ += sizeof(Node) + sizeof *child + 64 + leaf.size();
    return *child->second = {
               .parent = &directory,
               .name = child->first,
               .key = key_of(directory, leaf),
               .path_size = directory.path_size + (directory.path_size > 0 ? 1 : 0) + leaf.size(),
               .mount = directory.mount,
               .outside = directory.outside,
           };
}

void Tree::note_mount(const struct statx& status) {
    const auto device = std::pair(status.stx_dev_major, status.stx_dev_minor);
    if (mounts_.try_emplace(device, mount_of(status)).first->second != mount_of(status)) {
        has_bind_mounts_ = true;
    }
}

// Through two mounts of one file system a file has two keys, so their work must not overlap.
void Tree::settle_other_mounts(const Node& directory) {
    if (std::exchange(last_mount_, directory.mount) != directory.mount && has_bind_mounts_) {
        plan_.drain();
    }
}

int Tree::stat(const Node& directory, std::string_view leaf, struct statx& status) {
    settle_other_mounts(directory);
    const uint64_t key = key_of(directory, leaf);
    if (leaf == "." || (directory.children.contains(leaf) && plan_.may_have_touched(key))) {
        plan_.drain();  // a directory may not have been made yet
    } else if (plan_.may_have_touched(key)) {
        plan_.settle(key);
    } else if (directory.fresh && !has_bind_mounts_) {
        return ENOENT;
    }
    const fs::AnchoredPath at = path_of(directory) / leaf;
    return stat_at(at.anchor, at.c_str(), status);
}

int Tree::stat_followed(const Node& directory, std::string_view leaf, struct statx& status) {
    plan_.drain();
    const fs::AnchoredPath at = path_of(directory) / leaf;
    return stat_at(at.anchor, at.c_str(), status, true);
}

// The file systems that may fold names, as on FUSE or a network, may not count links either.
int Tree::stat_settled(const Node& directory, std::string_view leaf, struct statx& status) {
    const int error = stat(directory, leaf, status);
    if (error != 0 || (status.stx_nlink == 1 && !folds_names(directory))) {
        return error;
    }
    plan_.drain();
    return stat(directory, leaf, status);
}

// Where the target's true path is not known, a link may have any other.
LinkPath Tree::link_path(const Node& directory, std::string_view leaf) {
    const fs::AnchoredPath at = path_of(directory) / leaf;
    return {absolute_path(at), at.path.size(), real_target_ ? directory.mount : 0};
}

LookupResult Tree::lookup(Node& directory, std::string_view leaf) {
    if (leaf == ".") return {&directory};
    const auto known = directory.children.find(leaf);
    if (known != directory.children.end()) return {known->second.get()};

    struct statx found{};
    if (const int error = stat(directory, leaf, found)) return {.error = error};
    if (S_ISDIR(found.stx_mode)) {
        note_mount(found);
        if (directory.outside && is_target(path_of(directory) / leaf, found)) return {&target_};
        return {&with_status(adopt(directory, leaf), found)};
    }
    if (!S_ISLNK(found.stx_mode)) return {.error = ENOTDIR};

    char text[PATH_MAX];
    const fs::AnchoredPath at = path_of(directory) / leaf;
    const ssize_t size = readlinkat(at.anchor, at.c_str(), text, sizeof text);
    if (size < 0) return {.error = errno};
    // Whatever name it goes by here, a pending member may be the one that made it.
    plan_.drain();
    Node& link = with_status(adopt(directory, leaf), found);
    link.link.assign(text, size);
    link.created_by_us = created_links_.may_have(link_path(directory, leaf), link.link);
    bytes_ += size;
    return {&link};
}

void Tree::note_link(const Node& directory, std::string_view leaf, std::string text) {
    LinkPath path = link_path(directory, leaf);
    const size_t size = 2 * sizeof(LinkPath) + path.absolute.size() + text.size();
    const auto note = [this, path = std::move(path), text = std::move(text)](const unpack_op& op) {
        const bool is_link =
            op.code == UNPACK_SYMLINK ? op.result == 0 : op.result != 0 || S_ISLNK(op.mode);
        if (is_link) created_links_.add(path, text);
    };
    plan_.when_done(note, size);
}

LookupResult Tree::make_directory(Node& directory, std::string_view leaf, uint32_t mode,
                                  std::string_view name) {
    if (directory.path_size + 1 + leaf.size() >= PATH_MAX) return {.error = ENAMETOOLONG};
    plan_.make_directory(planned_name(directory, leaf), mode, name);
    Node& made = adopt(directory, leaf);
    const uint32_t inherited = directory.mode & S_ISGID;
    made.mode = S_IFDIR | (mode & ~umask_) | inherited;
    made.owner = {self_.user, inherited != 0 ? directory.owner.group : self_.group};
    made.fresh = true;
    made.plain = directory.plain;
    return {&made};
}

int Tree::rename(Node& directory, std::string_view from, std::string_view to) {
    plan_.drain();
    const Node* link = lookup(directory, from).node;
    if (link != nullptr && link->created_by_us) {
        created_links_.add(link_path(directory, to), link->link);
    }
    directory.fresh = false;
    for (const std::string_view leaf : {from, to}) forget(directory, leaf);
    return rename_now(path_of(directory), std::string(from), std::string(to));
}

void Tree::forget(Node& directory, std::string_view leaf) {
    if (leaf == ".") {
        directory.children.clear();
    } else if (const auto known = directory.children.find(leaf);
               known != directory.children.end()) {
        directory.children.erase(known);
    }
    generation_++;
    cached_node_ = nullptr;
}

void Tree::invalidate(Node& directory, std::string_view leaf) {
    settle_other_mounts(directory);
    const auto known = directory.children.find(leaf);
    if (known == directory.children.end()) return;
    // Whether a directory can be replaced depends on all that is pending inside it.
    if (!known->second->is_link()) plan_.drain();
    forget(directory, leaf);
}

}  // namespace ac::tarx
