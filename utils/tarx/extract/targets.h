// The directories that -C leads to.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/io/descriptors.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

struct Target {
    UniqueFd fd;
    std::string path;  // from the current directory
    // Absolute, without symlinks or a slash at the end, if that can be found.
    std::optional<std::string> real_path;
};

class Targets {
  public:
    // Each of STEPS is relative to the one before.
    Targets(const std::vector<std::string>& steps, const Messages& messages)
        : steps_(steps), messages_(messages) {}

    // Where the first COUNT steps lead. It stays open until it is closed here. Throws Error.
    const Target& open(size_t count);
    // The same place, as a path from the current directory.
    std::string path(size_t count) const;
    bool is_crowded() const { return open_.size() >= 32; }
    void close_all_but(size_t count) {
        std::erase_if(open_, [count](const auto& target) { return target.first != count; });
    }

  private:
    const std::vector<std::string>& steps_;
    const Messages& messages_;
    std::map<size_t, Target> open_;
};

}  // namespace ac::tarx
