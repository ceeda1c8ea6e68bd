// The kernel takes time in proportion to a path's length, and refuses one of PATH_MAX bytes. So a
// file deep in a walk is opened from a directory not far above it, its anchor.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "common/fs/walk.h"

namespace ac::magicgrep {

struct Anchor {
    fs::DirRef directory;
    fs::FdLease lease;
    size_t path_length = 0;
};

// Follows a walk. It opens nothing until a file needs an anchor.
class Anchors {
  public:
    struct Route {
        std::shared_ptr<const Anchor> anchor;  // null for the working directory
        std::string_view rest;
        int error = 0;
    };

    // For each directory, before its entries.
    void enter(const fs::Visit& directory);
    Route route_to(const fs::Visit& file);

  private:
    // A directory that those below it are reached from.
    struct Level {
        fs::DirRef directory;
        size_t path_length = 0;
    };

    static Level parent_of(const fs::Visit& visit);
    void leave_to(size_t depth);

    std::vector<Level> levels_;  // those on the present path, without the working directory
    std::shared_ptr<const Anchor> held_;
};

}  // namespace ac::magicgrep
