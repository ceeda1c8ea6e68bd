#pragma once

#include <string>

#include "common/io/descriptors.h"
#include "common/run/backends.h"

namespace ac::magic {

// Neighbours in a list mostly share a directory. This holds it open, so that the kernel walks that
// part of their paths once. It only saves time: a path that it cannot shorten is left whole.
class Shortcut {
  public:
    struct Route {
        int directory;
        const char* path;
    };

    // START is the directory that paths are relative to.
    explicit Shortcut(int start) : start_(start) {}

    // Moves to the deepest directory above both paths. Earlier routes are then void.
    void move_above(std::string_view first, std::string_view last, Counts& counts);

    Route route_to(const char* path) const;

  private:
    int start_;
    std::string prefix_;  // with its last slash
    UniqueFd directory_;
};

}  // namespace ac::magic
