#include "utils/du/tree/tree.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "common/fs/amounts.h"
#include "common/fs/path.h"
#include "common/io/diagnostics.h"

namespace ac::du {

Totals& Totals::operator+=(const Totals& more) {
    fs::add_capped(disk_size, more.disk_size);
    fs::add_capped(apparent_size, more.apparent_size);
    latest = std::max(latest, more.latest);
    inodes += more.inodes;
    has_error |= more.has_error;
    return *this;
}

Totals Tree::own_totals(const Node& node) {
    if (node.repeated || node.excluded != Excluded::no) return {};
    // As in du, what has no status is not counted.
    const bool has_status = !node.read_error || node.is_directory();
    return {.disk_size = node.disk_size,
            .apparent_size = node.is_directory() ? 0 : node.apparent_size,
            .latest = node.mtime,
            .inodes = has_status ? 1U : 0U,
            .has_error = node.read_error};
}

NodeId Tree::allocate() {
    if (first_free_ != no_node) return std::exchange(first_free_, nodes_[first_free_].next);
    if (nodes_.size() == no_node) throw Error("there are more than 4,294,967,295 entries");
    nodes_.emplace_back();
    return static_cast<NodeId>(nodes_.size() - 1);
}

uint32_t Tree::device_index(uint64_t dev) {
    if (!devices_.empty() && devices_[last_device_] == dev) return last_device_;
    if (!device_indexes_.contains(dev)) {
        if (devices_.size() > max_device_index) throw Error("there are more than 262,144 devices");
        device_indexes_.emplace(dev, devices_.size());
        devices_.push_back(dev);
    }
    return last_device_ = device_indexes_[dev];
}

void Tree::charge(Node& node) {
    if (!node.hard_link || node.excluded != Excluded::no) return;
    node.repeated = !count_links_ && !charged_.insert(node.device, node.ino);
}

Tree::Branch& Tree::branch(NodeId directory) {
    uint32_t& index = nodes_[directory].branch_or_nlink;
    if (index != no_node) return branches_[index];
    if (free_branches_.empty()) {
        index = static_cast<uint32_t>(branches_.size());
        return branches_.emplace_back();
    }
    index = free_branches_.back();
    free_branches_.pop_back();
    return branches_[index] = {};
}

void Tree::update(NodeId id, const TreeEntry& entry) {
    Node& node = nodes_[id];
    node.device = device_index(entry.dev) & max_device_index;
    node.apparent_size = entry.apparent_size;
    node.disk_size = entry.disk_size;
    node.ino = entry.ino;
    node.mtime = entry.mtime;
    node.type = entry.type;
    node.excluded = entry.excluded;
    node.hard_link = entry.hard_link && !node.is_directory();
    node.read_error = entry.read_error;
    node.repeated = entry.repeated;
    node.generation = entry.generation;
    if (!node.is_directory()) node.branch_or_nlink = entry.nlink;
}

NodeId Tree::add(const TreeEntry& entry) {
    if (open_.empty() && !empty()) throw std::logic_error("a tree has one root");
    const uint64_t name = names_.add(entry.name);
    device_index(entry.dev);  // throws before anything has changed
    const NodeId id = allocate();
    size_++;
    Node& node = nodes_[id] = Node();
    node.name = name & NamePool::max_offset;
    node.parent = open_directory();
    update(id, entry);
    charge(node);
    if (!open_.empty()) {
        OpenDirectory& above = open_.back();
        const NodeId before = std::exchange(above.last_child, id);
        (before == no_node ? branch(above.id).first_child : nodes_[before].next) = id;
        above.pending += own_totals(node);
    }
    if (node.is_directory()) open_.push_back({.id = id});
    return id;
}

void Tree::pass_up(size_t level) {
    OpenDirectory& directory = open_[level];
    if (directory.last_child == no_node) return;
    const Totals pending = std::exchange(directory.pending, {});
    branch(directory.id).below += pending;
    if (level > 0) open_[level - 1].pending += pending;
}

void Tree::close() {
    pass_up(open_.size() - 1);
    open_.pop_back();
    if (open_.empty()) charged_ = {};
}

void Tree::set_read_error() {
    nodes_[open_.back().id].read_error = true;
    if (open_.size() > 1) open_[open_.size() - 2].pending.has_error = true;
}

void Tree::update_open_totals() {
    for (size_t level = open_.size(); level-- > 0;) pass_up(level);
}

void Tree::reopen(NodeId directory, const TreeEntry& entry) {
    for (NodeId child = first_child(directory); child != no_node;) {
        release(std::exchange(child, next_sibling(child)));
    }
    branch(directory) = {};
    update(directory, entry);
    open_.push_back({.id = directory});
}

// Frees TOP and all under it, each after its entries.
void Tree::release(NodeId top) {
    for (NodeId id = top;;) {
        while (first_child(id) != no_node) id = std::exchange(branch(id).first_child, no_node);
        Node& node = nodes_[id];
        if (node.is_directory() && node.branch_or_nlink != no_node) {
            free_branches_.push_back(node.branch_or_nlink);
        }
        unused_name_bytes_ += name(id).size() + 1;
        size_--;
        const NodeId sibling = std::exchange(node.next, std::exchange(first_free_, id));
        if (id == top) return;
        id = sibling != no_node ? sibling : node.parent;
    }
}

void Tree::remove(std::span<const NodeId> ids) {
    std::vector<bool> doomed(nodes_.size());
    for (const NodeId id : ids) doomed[id] = true;
    for (NodeId id = root; id != no_node; id = next(id)) {
        if (first_child(id) == no_node) continue;
        for (NodeId* link = &branch(id).first_child; *link != no_node;) {
            if (doomed[*link]) {
                release(std::exchange(*link, next_sibling(*link)));
            } else {
                link = &nodes_[*link].next;
            }
        }
    }
}

void Tree::compact_names() {
    NamePool kept;
    for (NodeId id = root; id != no_node; id = next(id))
        nodes_[id].name = kept.add(name(id)) & NamePool::max_offset;
    names_ = std::move(kept);
    unused_name_bytes_ = 0;
}

void Tree::recount() {
    if (empty()) return;
    if (unused_name_bytes_ > names_.bytes() / 2) compact_names();
    charged_ = {};
    const auto add_to_parent = [this](NodeId id) {
        if (id != root) branch(parent(id)).below += totals(id);
    };
    const auto enter = [&](NodeId id) {
        Node& node = nodes_[id];
        charge(node);
        if (!node.is_directory()) return add_to_parent(id);
        if (node.branch_or_nlink != no_node) branch(id).below = {};
    };
    traverse(root, enter, add_to_parent);
    charged_ = {};
}

TreeEntry Tree::entry(NodeId id) const {
    const Node& node = nodes_[id];
    return {.name = name(id),
            .type = node.type,
            .apparent_size = node.apparent_size,
            .disk_size = node.disk_size,
            .dev = devices_[node.device],
            .ino = node.ino,
            .mtime = node.mtime,
            .nlink = node.is_directory() ? 0 : node.branch_or_nlink,
            .generation = node.generation,
            .excluded = node.excluded,
            .hard_link = node.hard_link,
            .read_error = node.read_error,
            .repeated = node.repeated};
}

Totals Tree::totals(NodeId id) const {
    const Node& node = nodes_[id];
    Totals sum = own_totals(node);
    if (node.is_directory() && node.branch_or_nlink != no_node) {
        sum += branches_[node.branch_or_nlink].below;
    }
    return sum;
}

std::string Tree::path(NodeId id, NodeId above) const {
    std::vector<NodeId> way;
    for (; id != above; id = parent(id)) way.push_back(id);
    std::string text;
    for (const NodeId step : std::views::reverse(way)) fs::append_component(text, name(step));
    return text;
}

NodeId Tree::first_child(NodeId id) const {
    const Node& node = nodes_[id];
    if (!node.is_directory() || node.branch_or_nlink == no_node) return no_node;
    return branches_[node.branch_or_nlink].first_child;
}

NodeId Tree::next(NodeId id, NodeId top) const {
    const NodeId child = first_child(id);
    return child != no_node ? child : next_outside(id, top);
}

NodeId Tree::next_outside(NodeId id, NodeId top) const {
    while (id != top && next_sibling(id) == no_node) id = parent(id);
    return id == top ? no_node : next_sibling(id);
}

}  // namespace ac::du
