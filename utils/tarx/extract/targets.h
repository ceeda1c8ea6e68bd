// The directories that -C leads to.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/io/descriptors.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

struct Target {
    UniqueFd fd;
    std::string path;  // from the current directory
};

class Targets {
  public:
    // Each of STEPS is relative to the one before.
    Targets(const std::vector<std::string>& steps, const Messages& messages)
        : steps_(steps), messages_(messages) {}

    // Where the first COUNT steps lead. It stays open until close_all. Throws Error.
    const Target& open(size_t count);
    bool is_crowded() const { return open_.size() >= 32; }
    void close_all() { open_.clear(); }

  private:
    const std::vector<std::string>& steps_;
    const Messages& messages_;
    std::map<size_t, Target> open_;
};

}  // namespace ac::tarx
