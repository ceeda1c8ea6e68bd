#include "utils/magicgrep/anchors.h"

#include <climits>

namespace ac::magicgrep {
namespace {

// How far a directory may lie below its anchor. Few trees are deep enough to need one.
constexpr size_t max_levels = 32;
constexpr size_t max_bytes = PATH_MAX / 2;

}  // namespace

Anchors::Level Anchors::parent_of(const fs::Visit& visit) {
    return {visit.parent(), visit.path.size() - visit.name().size()};
}

void Anchors::leave_to(size_t depth) {
    while (!levels_.empty() && levels_.back().directory->depth() > depth) levels_.pop_back();
}

void Anchors::enter(const fs::Visit& directory) {
    leave_to(directory.depth);
    if (directory.depth == 0) return;
    const size_t depth = levels_.empty() ? 0 : levels_.back().directory->depth();
    const size_t length = levels_.empty() ? 0 : levels_.back().path_length;
    // The parent, because the way back up needs the right to search, which the directory itself may
    // not give.
    if (depth < directory.depth &&
        (directory.depth - depth >= max_levels || directory.path.size() - length > max_bytes)) {
        levels_.push_back(parent_of(directory));
    }
}

Anchors::Route Anchors::route_to(const fs::Visit& file) {
    leave_to(file.depth);
    const std::string_view path = file.path;
    // On FUSE, one name can take up nearly all of PATH_MAX.
    if (path.size() - (levels_.empty() ? 0 : levels_.back().path_length) >= PATH_MAX) {
        if (file.name().size() >= PATH_MAX) return {.error = ENAMETOOLONG};
        levels_.push_back(parent_of(file));
    }
    if (levels_.empty()) return {.rest = path};

    const Level& level = levels_.back();
    if (!held_ || held_->directory != level.directory) {
        fs::FdLease lease = level.directory->lease();
        if (lease.error() != 0) return {.error = lease.error()};
        held_ = std::make_shared<const Anchor>(
            Anchor{level.directory, std::move(lease), level.path_length});
    }
    return {held_, path.substr(level.path_length)};
}

}  // namespace ac::magicgrep
