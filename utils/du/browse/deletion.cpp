#include "utils/du/browse/deletion.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <ranges>
#include <unordered_map>

#include "common/format/quote.h"
#include "common/fs/path.h"
#include "common/fs/remove.h"
#include "common/io/canonical_path.h"
#include "common/io/diagnostics.h"
#include "utils/du/tree/scan.h"

namespace ac::du {
namespace {

// STATX_ATTR_MOUNT_ROOT, which older headers lack.
constexpr uint64_t mount_root_attribute = 0x2000;

bool is_same_file(const TreeEntry& a, const TreeEntry& b) {
    return a.dev == b.dev && a.ino == b.ino && a.type == b.type && a.generation == b.generation;
}

std::vector<NodeId> entries_of(const Tree& tree, NodeId directory) {
    std::vector<NodeId> entries;
    for (NodeId id = tree.first_child(directory); id != no_node; id = tree.next_sibling(id)) {
        entries.push_back(id);
    }
    return entries;
}

}  // namespace

UniqueFd open_scanned_directory(const Tree& tree, NodeId directory) {
    std::vector<NodeId> way;
    for (NodeId id = directory; id != no_node; id = tree.parent(id)) way.push_back(id);
    UniqueFd reached;
    for (const NodeId id : std::views::reverse(way)) {
        const TreeEntry scanned = tree.entry(id);
        const int flags = O_PATH | O_CLOEXEC | (id == Tree::root ? 0 : O_NOFOLLOW);
        const int from = reached ? reached.get() : AT_FDCWD;
        const int fd = uninterrupted([&] { return openat(from, scanned.name.begin(), flags); });
        struct stat status{};
        const int error = fd < 0 || fstat(fd, &status) != 0 ? errno : 0;
        reached.reset(fd);
        if (error != 0) throw Error(with_cause(quote_name(tree.path(id)), error));
        if (!S_ISDIR(status.st_mode) || status.st_dev != scanned.dev ||
            status.st_ino != scanned.ino) {
            throw Error(quote_name(tree.path(id)) + " is not the directory that was scanned");
        }
    }
    return reached;
}

void Deletion::run(const std::stop_token& stop) {
    mounts_.emplace();
    for (std::span rest = tops_; !rest.empty() && !stop.stop_requested();) {
        const NodeId parent = tree_.parent(rest.front());
        size_t count = 1;
        while (count < rest.size() && tree_.parent(rest[count]) == parent) count++;
        remove_siblings(rest.first(count), stop);
        rest = rest.subspan(count);
    }
}

void Deletion::remove_siblings(std::span<const NodeId> siblings, const std::stop_token& stop) {
    const NodeId parent = tree_.parent(siblings.front());
    try {
        base_ = open_scanned_directory(tree_, parent);
    } catch (const Error& error) {
        for (const NodeId id : siblings) {
            complain_("cannot delete " + quote_name(tree_.path(id)) + ": " + error.what());
        }
        return;
    }
    base_path_ = tree_.path(parent);
    canonical_base_path_ = canonical_path(working_directory().value_or("/"), base_path_);
    levels_.clear();
    enter(parent, {siblings.begin(), siblings.end()});

    // No call may touch an excluded name, which may be a mount that hangs.
    const auto excluder_for = [this](const fs::DirRef&, int) -> fs::Excluder {
        return [this](std::string_view name, unsigned) { return was_excluded(name); };
    };
    fs::WalkOptions options = {.base_fd = base_.get(),
                               .one_file_system = true,
                               .read_ahead = fs::ReadAhead::none,
                               .excluder_for = excluder_for};
    options.fields |= generation_fields;
    fs::Walk walk(engine_, std::move(options));
    std::vector<std::string_view> names;
    for (const NodeId id : siblings) names.push_back(tree_.name(id));
    walk.start(names);
    while (!stop.stop_requested()) {
        const fs::Visit* visit = walk.next();
        if (visit == nullptr) break;
        if (visit->event == fs::Event::post) {
            leave(*visit);
        } else if (!meet(*visit)) {
            walk.prune();
        }
    }
    note_size(parent, base_.get(), ".");
}

void Deletion::enter(NodeId directory, std::vector<NodeId> entries) {
    std::ranges::sort(entries, {}, [this](NodeId id) { return tree_.name(id); });
    std::vector<bool> was_met(entries.size());
    levels_.push_back({directory, std::move(entries), std::move(was_met)});
}

std::optional<size_t> Deletion::find(std::string_view name) const {
    const std::vector<NodeId>& ids = levels_.back().by_name;
    const auto found =
        std::ranges::lower_bound(ids, name, {}, [this](NodeId id) { return tree_.name(id); });
    if (found == ids.end() || tree_.name(*found) != name) return std::nullopt;
    return found - ids.begin();
}

bool Deletion::was_excluded(std::string_view name) const {
    const std::optional<size_t> index = find(name);
    return index && tree_.entry(levels_.back().by_name[*index]).excluded != Excluded::no;
}

// Returns whether to enter it.
bool Deletion::meet(const fs::Visit& visit) {
    NodeId id = no_node;
    if (const std::optional<size_t> index = find(visit.name())) {
        id = levels_.back().by_name[*index];
        levels_.back().was_met[*index] = true;
    }
    if (visit.entry->error == ENOENT) {
        if (id != no_node) gone_.push_back(id);
        if (visit.depth == 0) keep(visit, strerror(ENOENT));
        return false;
    }
    if (const std::string objection = objection_to(visit, id); !objection.empty()) {
        keep(visit, objection);
        return false;
    }
    if (visit.event == fs::Event::pre) {
        enter(id, entries_of(tree_, id));
        return true;
    }
    remove(visit, id);
    return false;
}

std::string Deletion::objection_to(const fs::Visit& visit, NodeId id) const {
    if (visit.entry->error != 0) return strerror(visit.entry->error);
    if (S_ISDIR(visit.entry->mode) && is_mount_point(visit)) return "it is a mount point";
    if (id == no_node) return "it was not there in the scan";
    if (visit.cycle != fs::Cycle::none) return "it is its own ancestor";
    if (!is_same_file(tree_.entry(id), tree_entry_of(*visit.batch, *visit.entry))) {
        return "it is not the file that was scanned";
    }
    return "";
}

// Only statx, from Linux 5.8, tells of a bind mount, so ask the mount table too.
bool Deletion::is_mount_point(const fs::Visit& visit) const {
    if (fs::device_of(visit.entry->dev) != tree_.entry(levels_.back().id).dev) return true;
    if (visit.depth > 0) {
        if ((visit.entry->flags & WALK_BOUNDARY) != 0) return true;
    } else {
        // To the walk, every operand is a boundary.
        struct statx status{};
        statx(base_.get(), visit.c_name(), AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT, 0, &status);
        if ((status.stx_attributes & mount_root_attribute) != 0) return true;
    }
    return visit.path.size() < PATH_MAX &&
           mounts_->contains(fs::join_path(canonical_base_path_, visit.path));
}

void Deletion::leave(const fs::Visit& visit) {
    Level level = std::move(levels_.back());
    levels_.pop_back();
    for (size_t index = 0; index < level.by_name.size() && visit.contents.error == 0; index++) {
        const NodeId id = level.by_name[index];
        if (level.was_met[index]) continue;
        if (tree_.entry(id).excluded == Excluded::no) {
            gone_.push_back(id);
        } else {
            complain_("kept " + quote_name(tree_.path(id)) + ": it was excluded from the scan");
            level.keeps_some = true;
        }
    }
    if (!level.keeps_some && remove(visit, level.id)) return;
    levels_.back().keeps_some = true;
    note_size(level.id, visit.parent()->lease().fd(), visit.c_name());
}

bool Deletion::remove(const fs::Visit& visit, NodeId id) {
    const int error = fs::remove(visit);
    if (error == 0) {
        gone_.push_back(id);
        removed_++;
        return true;
    }
    // That a directory could not be read says more than that it is not empty.
    const bool was_unreadable = visit.event == fs::Event::post && visit.contents.error != 0;
    keep(visit, strerror(was_unreadable && error == ENOTEMPTY ? visit.contents.error : error));
    return false;
}

void Deletion::keep(const fs::Visit& visit, std::string_view cause) {
    levels_.back().keeps_some = true;
    complain_("cannot delete " + quote_name(fs::join_path(base_path_, visit.path)) + ": " +
              std::string(cause));
}

// Some file systems shrink a directory as it loses entries.
void Deletion::note_size(NodeId directory, int parent_fd, const char* name) {
    TreeEntry entry = tree_.entry(directory);
    struct stat status{};
    if (fstatat(parent_fd, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return;
    if (status.st_dev != entry.dev || status.st_ino != entry.ino) return;
    entry.apparent_size = status.st_size;
    entry.disk_size = status.st_blocks * block_bytes;
    entry.mtime = status.st_mtime;
    changed_.emplace_back(directory, entry);
}

void Deletion::apply_to(Tree& tree) const {
    for (const auto& [id, entry] : changed_) tree.update(id, entry);
    std::unordered_map<fs::FileId, uint32_t, fs::FileIdHash> lost_links;
    for (const NodeId id : gone_) {
        const TreeEntry entry = tree.entry(id);
        if (entry.hard_link) lost_links[{entry.dev, entry.ino}]++;
    }
    tree.remove(gone_);
    for (NodeId id = Tree::root; id != no_node && !lost_links.empty(); id = tree.next(id)) {
        TreeEntry entry = tree.entry(id);
        const auto lost = lost_links.find({entry.dev, entry.ino});
        if (!entry.hard_link || lost == lost_links.end()) continue;
        // It stays a hard link to the tree, in case one that seemed lost was only moved.
        entry.nlink -= std::min(lost->second, entry.nlink - 1);
        tree.update(id, entry);
    }
    tree.recount();
}

}  // namespace ac::du
