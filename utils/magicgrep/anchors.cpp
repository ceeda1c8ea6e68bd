#include "utils/magicgrep/anchors.h"

#include <fcntl.h>

#include <climits>
#include <ranges>

namespace ac::magicgrep {
namespace {

// How far a directory may lie below its anchor. Few trees are deep enough to need one.
constexpr size_t max_levels = 32;
constexpr size_t max_bytes = PATH_MAX / 2;

}  // namespace

void Anchors::leave_to(size_t depth) {
    while (shared_level_ > depth) shared_level_ = levels_[shared_level_].anchor;
    levels_.resize(depth + 1);
}

void Anchors::enter(std::string_view path, size_t depth) {
    leave_to(depth);
    // The parent, because the way back up needs the right to search, which the directory itself may
    // not give.
    size_t anchor = levels_.back().anchor;
    if (depth - anchor >= max_levels || below(anchor, path).size() > max_bytes) anchor = depth;
    levels_.push_back({.path_length = path.size(), .anchor = anchor});
}

std::string_view Anchors::below(size_t level, std::string_view path) const {
    path.remove_prefix(levels_[level].path_length);
    if (level > 0 && path.starts_with('/')) path.remove_prefix(1);
    return path;
}

Anchors::Route Anchors::route_to(std::string_view path, size_t depth) {
    leave_to(depth);
    size_t level = levels_.back().anchor;
    // On FUSE, one name can take up nearly all of PATH_MAX.
    if (below(level, path).size() >= PATH_MAX) level = depth;
    const std::string_view rest = below(level, path);
    if (rest.size() >= PATH_MAX) return {.error = ENAMETOOLONG};
    if (level == 0) return {.rest = rest};
    if (const int error = move_to(level, path)) return {.error = error};
    return {held_, rest};
}

int Anchors::move_to(size_t level, std::string_view path) {
    std::vector<size_t> way_down;
    while (level != shared_level_) {
        if (level > shared_level_) {
            way_down.push_back(std::exchange(level, levels_[level].anchor));
        } else {
            shared_level_ = levels_[shared_level_].anchor;
        }
    }
    if (held_level_ != shared_level_) climb();
    // If the climb failed, the way down starts at the top.
    for (; level != held_level_; level = levels_[level].anchor) way_down.push_back(level);

    for (const size_t next : way_down | std::views::reverse) {
        if (const int error = descend(next, path)) return error;
    }
    return 0;
}

// To the shared level, or else to the working directory: a directory may have been moved.
void Anchors::climb() {
    UniqueFd reached;
    if (shared_level_ > 0) {
        reached = walk::climb(held_->descriptor.get(), held_level_ - shared_level_);
    }
    if (reached && walk::identity_of(reached.get()) == levels_[shared_level_].identity) {
        hold(shared_level_, std::move(reached));
    } else {
        held_.reset();
        held_level_ = shared_level_ = 0;
    }
}

int Anchors::descend(size_t level, std::string_view path) {
    Level& next = levels_[level];
    const std::string name(below(held_level_, path.substr(0, next.path_length)));
    UniqueFd reached = walk::open_directory(held_ ? held_->descriptor.get() : AT_FDCWD, name);
    if (!reached) return errno;
    next.identity = walk::identity_of(reached.get());
    if (!next.directory) {
        next.directory =
            std::make_shared<walk::Directory>(levels_[held_level_].directory, name, 0, false);
    }
    hold(level, std::move(reached));
    return 0;
}

void Anchors::hold(size_t level, UniqueFd descriptor) {
    held_ = std::make_shared<const Anchor>(
        Anchor{std::move(descriptor), levels_[level].directory, levels_[level].path_length});
    held_level_ = shared_level_ = level;
}

}  // namespace ac::magicgrep
