// What tarx knows of the directories and symlinks on disk, pending work included.
//
// It is a cache, and may be dropped between members. A name that no member has touched, in a
// directory that this run has made, is free without asking the kernel; so a usual archive is
// planned with no system call at all.
#pragma once

#include <sys/stat.h>

#include <map>

#include "common/io/descriptors.h"
#include "utils/tarx/extract/plan.h"
#include "utils/tarx/extract/targets.h"

namespace ac::tarx {

// A directory or a symlink.
struct Node {
    Node* parent = nullptr;  // null for the target and for the system's root
    std::string_view name;
    uint64_t key = 0;
    size_t path_size = 0;
    uint32_t mode = 0;     // with the type, until the directory's own is set
    bool outside = false;  // of the target
    bool fresh = false;    // this run has made the directory
    bool plain = false;  // it is the user's own, and a new file gets neither group nor ACL from it
    bool planted = false;  // this run has made the symlink
    std::string link;
    std::map<std::string, std::unique_ptr<Node>, std::less<>> children;

    bool is_link() const { return S_ISLNK(mode); }
    bool has_directory(std::string_view leaf) const {
        const auto child = children.find(leaf);
        return child != children.end() && !child->second->is_link();
    }
};

struct Found {
    Node* node = nullptr;
    int error = 0;  // if there is no node
};

class Tree {
  public:
    // UMASK is the one in force.
    Tree(Plan& plan, uint32_t umask) : plan_(plan), umask_(umask) {}

    // Starts afresh, beneath TARGET. The plan must be drained.
    void aim(const Target& target);
    bool is_too_large() const;
    // Changes whenever nodes are destroyed.
    uint64_t generation() const { return generation_; }

    Node& target() { return target_; }
    const std::string& target_path() const { return target_path_; }
    Found system_root();

    // Any other kind of file is ENOTDIR.
    Found look(Node& directory, std::string_view leaf);
    // Returns 0 or an errno.
    int status(const Node& directory, std::string_view leaf, struct statx& status);
    // For a leaf that is free. NAME is for messages.
    Found make_directory(Node& directory, std::string_view leaf, uint32_t mode,
                         std::string_view name);
    // Says that a member is about to take the leaf's place.
    void give_up(Node& directory, std::string_view leaf);
    // Removes a file or a directory now. Returns 0 or an errno.
    int remove(Node& directory, std::string_view leaf, bool recursive);

    // Both last until the next call that names another directory.
    const Place& place_of(const Node& directory);
    Site site_of(const Node& directory, std::string_view leaf);

  private:
    Node& adopt(Node& directory, std::string_view leaf, uint32_t mode);
    void forget(Node& directory, std::string_view leaf);

    Plan& plan_;
    uint32_t umask_;
    int target_fd_ = -1;
    std::string target_path_;
    struct statx target_status_{};
    Node target_;
    UniqueFd root_fd_;
    Node root_;

    size_t bytes_ = 0;
    uint64_t generation_ = 0;
    const Node* placed_ = nullptr;
    Place place_;
};

}  // namespace ac::tarx
