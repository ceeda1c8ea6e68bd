// Deletes what was scanned, and nothing else.
//
// It is rmx's ordered removal (common/fs/remove.h) with the tree as a list of what may go. Each
// entry gets a new status just before its removal, which must be that of the file in the tree. So
// whatever was excluded, or has been made, moved in or replaced since the scan, is kept.
#pragma once

#include <atomic>
#include <stop_token>

#include "common/io/descriptors.h"
#include "utils/du/counting.h"
#include "utils/du/tree/tree.h"

namespace ac::du {

// Opens a directory of the tree with O_PATH, by way of the very directories that were scanned, and
// through no symbolic link below the root. Throws Error if that way is gone.
UniqueFd open_scanned_directory(const Tree& tree, NodeId directory);

class Deletion {
  public:
    // TOPS are as in a Selection. ENGINE must be made for fs::walk_backends.
    Deletion(const Tree& tree, std::vector<NodeId> tops, Engine& engine, Complain complain)
        : tree_(tree), tops_(std::move(tops)), engine_(engine), complain_(std::move(complain)) {}

    // Only reads the tree, as other threads may meanwhile.
    void run(const std::stop_token& stop);
    // Any thread may ask.
    uint64_t removed() const { return removed_; }
    // After run(), however that ended: makes the tree agree with what was done.
    void apply_to(Tree& tree) const;
    // The entries that apply_to() removes, each with all that is under it.
    std::span<const NodeId> gone() const { return gone_; }

  private:
    // A directory that is being emptied.
    struct Level {
        NodeId id;
        std::vector<NodeId> by_name;  // its entries that are to go
        std::vector<bool> was_met;
        bool keeps_some = false;
    };

    void remove_siblings(std::span<const NodeId> siblings, const std::stop_token& stop);
    void enter(NodeId directory, std::vector<NodeId> entries);
    // In by_name of the directory in hand.
    std::optional<size_t> find(std::string_view name) const;
    bool was_excluded(std::string_view name) const;
    bool meet(const fs::Visit& visit);
    std::string objection_to(const fs::Visit& visit, NodeId id) const;
    bool is_mount_point(const fs::Visit& visit) const;
    void leave(const fs::Visit& visit);
    bool remove(const fs::Visit& visit, NodeId id);
    void keep(const fs::Visit& visit, std::string_view cause);
    void note_size(NodeId directory, int parent_fd, const char* name);

    const Tree& tree_;
    const std::vector<NodeId> tops_;
    Engine& engine_;
    const Complain complain_;
    std::optional<MountPoints> mounts_;

    // Of the directory that holds the siblings in hand.
    UniqueFd base_;
    std::string base_path_;
    std::string canonical_base_path_;
    std::vector<Level> levels_;

    std::atomic<uint64_t> removed_ = 0;
    std::vector<NodeId> gone_;
    std::vector<std::pair<NodeId, TreeEntry>> changed_;
};

}  // namespace ac::du
