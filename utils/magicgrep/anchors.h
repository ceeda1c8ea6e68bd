// The kernel takes time in proportion to a path's length, and refuses one of PATH_MAX bytes. So a
// file deep in a walk is opened from a directory not far above it, its anchor. One descriptor moves
// from anchor to anchor, down by name and up by "..", which keeps a walk's cost linear in its
// depth.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "common/walk/directories.h"

namespace ac::magicgrep {

struct Anchor {
    UniqueFd descriptor;
    std::shared_ptr<const walk::Directory> directory;  // for its path
    size_t path_length = 0;
};

// Follows a depth-first walk. It opens nothing until a file needs an anchor.
class Anchors {
  public:
    // The one that it holds, and the next. Chunks hold theirs besides.
    static constexpr unsigned max_descriptors = 2;

    struct Route {
        std::shared_ptr<const Anchor> anchor;  // null for the working directory
        std::string_view rest;
        int error = 0;
    };

    // The walk has met the directory PATH, with DEPTH others above it.
    void enter(std::string_view path, size_t depth);
    // The way to the file PATH, which is in DEPTH directories that have been entered.
    Route route_to(std::string_view path, size_t depth);

  private:
    // A directory on the present path. The first is the working directory.
    struct Level {
        size_t path_length = 0;
        size_t anchor = 0;  // the level that it is reached from
        // Once it has been opened:
        std::shared_ptr<walk::Directory> directory;
        std::pair<dev_t, ino_t> identity;
    };

    void leave_to(size_t depth);
    std::string_view below(size_t level, std::string_view path) const;
    // Returns 0 or an errno.
    int move_to(size_t level, std::string_view path);
    void climb();
    int descend(size_t level, std::string_view path);
    void hold(size_t level, UniqueFd descriptor);

    std::vector<Level> levels_ = {{.directory = std::make_shared<walk::Directory>()}};
    std::shared_ptr<const Anchor> held_;
    size_t held_level_ = 0;
    // The deepest opened level that is both on the present path and at or above the held one.
    size_t shared_level_ = 0;
};

}  // namespace ac::magicgrep
