// A scan in memory, for the browser and for saved scans.
//
// It is filled in depth-first order: add() each entry, and close() each directory after its
// entries. An entry takes 56 bytes and its name, and a directory that has entries 40 more. Nothing
// here recurses, so a tree may have any depth. Only one thread may use it at a time.
#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/fs/inode_set.h"
#include "utils/du/tree/name_pool.h"

namespace ac::du {

// Good until its entry is removed. Then a new entry may get it.
using NodeId = uint32_t;
inline constexpr NodeId no_node = std::numeric_limits<NodeId>::max();
inline constexpr int64_t no_time = std::numeric_limits<int64_t>::min();

enum class FileType : uint8_t { regular, directory, symlink, other };

// Why an entry was left out. Only ncdu's scans have the last two.
enum class Excluded : uint8_t { no, pattern, other_file_system, kernel_file_system, firmlink };

struct TreeEntry {
    std::string_view name;  // any bytes but NUL; the root's is its path
    FileType type = FileType::regular;
    uint64_t apparent_size = 0;  // a directory's own is kept, but as in du it adds to no total
    uint64_t disk_size = 0;
    uint64_t dev = 0;  // as st_dev
    uint64_t ino = 0;
    int64_t mtime = no_time;
    uint32_t nlink = 0;       // 0 if unknown, and for a directory
    uint32_t generation = 0;  // tells apart files that have had the same inode number
    Excluded excluded = Excluded::no;
    bool hard_link = false;
    bool read_error = false;
    // It is counted under another name. For a hard link, the tree decides this.
    bool repeated = false;
};

// What an entry counts for, with all that is under it.
struct Totals {
    uint64_t disk_size = 0;
    uint64_t apparent_size = 0;
    int64_t latest = no_time;
    uint32_t inodes = 0;
    bool has_error = false;

    Totals& operator+=(const Totals& more);
    bool operator==(const Totals&) const = default;
};

class Tree {
  public:
    static constexpr NodeId root = 0;

    // Without COUNT_LINKS, only the first of a file's hard links counts.
    explicit Tree(bool count_links = false) : count_links_(count_links) {}

    // Adds the root, or an entry of the directory that is open. A directory is then open itself,
    // even an excluded one. Throws Error past a limit, or for a name with a NUL.
    NodeId add(const TreeEntry& entry);
    void close();
    // Of the directory that is open.
    void set_read_error();
    // Brings the totals of open directories up to date, in time proportional to their number.
    void update_open_totals();
    // Empties a directory, gives it a new status and opens it. None may be open. Its name stays.
    // Call recount() once it is closed.
    void reopen(NodeId directory, const TreeEntry& entry);

    // Replaces the status. The name stays, as must whether it is a directory.
    void update(NodeId id, const TreeEntry& entry);
    // Removes entries with all that is under them, in any order, but not the root. No directory
    // may be open. Call recount() afterwards.
    void remove(std::span<const NodeId> ids);
    // Charges hard links afresh and adds up every total, in time proportional to the tree. Names
    // may move.
    void recount();

    bool empty() const { return nodes_.empty(); }
    size_t size() const { return size_; }
    // Every id is below this.
    size_t id_limit() const { return nodes_.size(); }
    // How many directories are open, and the innermost one or no_node.
    size_t open_count() const { return open_.size(); }
    NodeId open_directory() const { return open_.empty() ? no_node : open_.back().id; }

    TreeEntry entry(NodeId id) const;
    // It is followed by a NUL.
    std::string_view name(NodeId id) const { return names_.at(nodes_[id].name); }
    bool is_directory(NodeId id) const { return nodes_[id].is_directory(); }
    Totals totals(NodeId id) const;
    // From the root's name on, or from the first name below ABOVE.
    std::string path(NodeId id, NodeId above = no_node) const;

    // These give no_node if there is none. Entries are in the order in which they were added.
    NodeId parent(NodeId id) const { return nodes_[id].parent; }
    NodeId first_child(NodeId id) const;
    NodeId next_sibling(NodeId id) const { return nodes_[id].next; }
    // In depth-first order, among what is under TOP. The second passes over what is under ID.
    NodeId next(NodeId id, NodeId top = root) const;
    NodeId next_outside(NodeId id, NodeId top = root) const;

    // Calls ENTER for TOP and all under it, depth first, and LEAVE after each directory's entries.
    void traverse(NodeId top, const auto& enter, const auto& leave) const {
        for (NodeId id = top;;) {
            enter(id);
            if (const NodeId child = first_child(id); child != no_node) {
                id = child;
                continue;
            }
            if (is_directory(id)) leave(id);
            while (id != top && next_sibling(id) == no_node) leave(id = parent(id));
            if (id == top) return;
            id = next_sibling(id);
        }
    }

  private:
    static constexpr int device_bits = 18;
    static constexpr uint32_t max_device_index = (1U << device_bits) - 1;

    struct Node {
        bool is_directory() const { return type == FileType::directory; }

        uint64_t apparent_size = 0;
        uint64_t disk_size = 0;
        uint64_t ino = 0;
        int64_t mtime = 0;
        uint64_t name : NamePool::offset_bits = 0;
        uint64_t device : device_bits = 0;  // an index in devices_
        FileType type : 2 = FileType::regular;
        Excluded excluded : 3 = Excluded::no;
        bool hard_link : 1 = false;
        bool read_error : 1 = false;
        bool repeated : 1 = false;
        uint32_t generation = 0;
        NodeId parent = no_node;
        NodeId next = no_node;  // also in the list of free nodes
        // A directory's index in branches_, or no_node. For others, nlink.
        uint32_t branch_or_nlink = no_node;
    };
    static_assert(sizeof(Node) == 56);

    // What a directory has only once it has entries.
    struct Branch {
        Totals below;
        NodeId first_child = no_node;
    };

    struct OpenDirectory {
        NodeId id;
        NodeId last_child = no_node;
        Totals pending;  // not yet in its totals, or in those above
    };

    static Totals own_totals(const Node& node);
    NodeId allocate();
    uint32_t device_index(uint64_t dev);
    void charge(Node& node);
    Branch& branch(NodeId directory);
    void pass_up(size_t level);
    void release(NodeId top);
    void compact_names();

    bool count_links_;
    std::deque<Node> nodes_;
    NodeId first_free_ = no_node;
    size_t size_ = 0;
    std::deque<Branch> branches_;
    std::vector<uint32_t> free_branches_;
    NamePool names_;
    size_t unused_name_bytes_ = 0;
    std::vector<uint64_t> devices_;
    std::unordered_map<uint64_t, uint32_t> device_indexes_;
    uint32_t last_device_ = 0;
    fs::InodeSet charged_;
    std::vector<OpenDirectory> open_;
};

}  // namespace ac::du
