// Keeps a walk out of what git would ignore, and out of .git itself.
//
// The rules are those of the .gitignore files from the top of the repository down, of its
// info/exclude and of core.excludesFile. A file that git tracks is never ignored. A repository
// inside another has only its own rules. Where an operand is in no repository, it stands for the
// top of one. Operands themselves are never excluded.
#pragma once

#include <map>
#include <mutex>

#include "common/fs/walk_options.h"

namespace ac::fs {

class GitRepository;

class Gitignore {
  public:
    Gitignore();
    ~Gitignore();

    // For WalkOptions::excluder_for. It must outlive the walk.
    Excluder excluder_for(const DirRef& directory, int fd);

  private:
    struct Level;
    struct Levels;

    std::unique_ptr<Levels> levels_for(const Directory& directory, int fd);
    void add_levels_above(const std::string& operand, Levels& levels);

    std::mutex mutex_;
    // Those above the operands, by their tops.
    std::map<std::string, std::shared_ptr<const GitRepository>> repositories_;
};

}  // namespace ac::fs
