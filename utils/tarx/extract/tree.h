// What tarx knows of the directories and symlinks on disk, pending work included.
//
// It is a cache, and may be dropped between members. A name that no member has touched, in a
// directory that this run has made, is free without asking the kernel; so a usual archive is
// planned with no system call at all.
#pragma once

#include <sys/stat.h>

#include <map>

#include "common/io/descriptors.h"
#include "utils/tarx/extract/created_links.h"
#include "utils/tarx/extract/extract_plan.h"
#include "utils/tarx/extract/targets.h"

namespace ac::tarx {

struct ActiveDirectory;

// A directory or a symlink.
struct Node {
    Node* parent = nullptr;  // null for the target and for the system's root
    std::string_view name;
    uint64_t key = 0;
    size_t path_size = 0;
    uint64_t mount = 0;  // its ID, if the kernel tells
    // Those that a directory has while members are made in it. The mode has the type too.
    uint32_t mode = 0;
    unpack_owner owner{};
    bool outside = false;  // of the target
    bool fresh = false;    // this run has made the directory, and the plan all that is in it
    bool plain = false;  // it is the user's own, and a new file gets neither group nor ACL from it
    bool created_by_us = false;  // this run has made the symlink
    std::string link;
    std::map<std::string, std::unique_ptr<Node>, std::less<>> children;
    mutable std::optional<bool> folds_names;  // see may_fold_names

    // These belong to Directories.
    std::optional<bool> has_record;
    std::weak_ptr<ActiveDirectory> active;
    uint64_t last_use = 0;

    bool is_link() const { return S_ISLNK(mode); }
    bool has_directory(std::string_view leaf) const {
        const auto child = children.find(leaf);
        return child != children.end() && !child->second->is_link();
    }
};

inline bool is_same_file(const struct statx& one, const struct statx& other) {
    return one.stx_ino == other.stx_ino && one.stx_dev_major == other.stx_dev_major &&
           one.stx_dev_minor == other.stx_dev_minor;
}

struct LookupResult {
    Node* node = nullptr;
    int error = 0;  // if there is no node
};

class Tree {
  public:
    // UMASK is the one in force.
    Tree(ExtractPlan& plan, uint32_t umask);

    // Starts afresh, beneath TARGET. The plan must be drained.
    void set_target(const Target& target);
    bool is_too_large() const;
    // Changes whenever nodes are destroyed.
    uint64_t generation() const { return generation_; }

    Node& target() { return target_; }
    const int& target_fd() const { return target_fd_; }
    // Its absolute path, without symlinks or a slash at the end, if that can be found.
    const std::optional<std::string>& real_target() const { return real_target_; }
    LookupResult system_root();

    // Any other kind of file is ENOTDIR.
    LookupResult lookup(Node& directory, std::string_view leaf);
    // Returns 0 or an errno.
    int stat(const Node& directory, std::string_view leaf, struct statx& status);
    // Of where a symlink leads, which may be anywhere.
    int stat_followed(const Node& directory, std::string_view leaf, struct statx& status);
    // The same, once nothing is pending on any other name of the file either.
    int stat_settled(const Node& directory, std::string_view leaf, struct statx& status);
    // For a leaf that is free. NAME is for messages.
    LookupResult make_directory(Node& directory, std::string_view leaf, uint32_t mode,
                                std::string_view name);
    // Now, for a file that is no directory. Returns 0 or an errno.
    int rename(Node& directory, std::string_view from, std::string_view to);
    // Says that a member is about to take the leaf's place.
    void invalidate(Node& directory, std::string_view leaf);
    // For a leaf that is being removed. The leaf "." stands for all in the directory.
    void forget(Node& directory, std::string_view leaf);
    // Says that the plan's last operation makes a symlink, or with no TEXT asks whether it is one.
    void note_link(const Node& directory, std::string_view leaf, std::string text);

    // The same for a file whatever the target is.
    std::string absolute_path(const fs::AnchoredPath& at) const;
    std::string absolute_path(const Node& node) const { return absolute_path(build_path(node)); }
    int anchor_of(const Node& node) const { return node.outside ? root_fd_.get() : target_fd_; }

    // Both last until the next call that names another directory.
    const fs::AnchoredPath& path_of(const Node& directory);
    fs::PlannedName planned_name(const Node& directory, std::string_view leaf);

  private:
    fs::AnchoredPath build_path(const Node& node) const;
    bool folds_names(const Node& directory) const;
    uint64_t key_of(const Node& directory, std::string_view leaf) const;
    bool is_target(const fs::AnchoredPath& at, const struct statx& status) const;
    void note_mount(const struct statx& status);
    void settle_other_mounts(const Node& directory);
    LinkPath link_path(const Node& directory, std::string_view leaf);
    Node& adopt(Node& directory, std::string_view leaf);

    ExtractPlan& plan_;
    uint32_t umask_;
    unpack_owner self_;
    int target_fd_ = -1;
    std::optional<std::string> real_target_;
    std::string target_prefix_;  // of absolute paths
    struct statx target_status_{};
    Node target_;
    UniqueFd root_fd_;
    Node root_;
    CreatedLinks created_links_{target_fd_};

    std::map<std::pair<uint32_t, uint32_t>, uint64_t> mounts_;  // the first of each device
    bool has_bind_mounts_ = false;
    uint64_t last_mount_ = 0;

    size_t bytes_ = 0;
    uint64_t generation_ = 0;
    const Node* cached_node_ = nullptr;
    fs::AnchoredPath cached_path_;
};

}  // namespace ac::tarx
