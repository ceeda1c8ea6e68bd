#pragma once

#include <optional>

#include "common/fs/gitignore.h"
#include "common/fs/walk.h"
#include "utils/magicgrep/settings.h"

namespace ac::magicgrep {

// What --exclude, --exclude-dir and --gitignore leave out.
class Exclusions {
  public:
    explicit Exclusions(const Settings& settings) : settings_(settings) {}

    // Keeps the walk from touching all that its name and d_type decide on.
    void add_to(fs::WalkOptions& options);
    // For the rest.
    bool excludes(const fs::Visit& visit) const;
    // For a path in the list, by its text.
    bool excludes(std::string_view path) const;

  private:
    const Settings& settings_;
    std::optional<fs::Gitignore> gitignore_;
};

}  // namespace ac::magicgrep
