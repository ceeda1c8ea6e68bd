// Copies directories: takes each visit of the walk to the Copier, or to the ParallelCopier if it
// can.
#pragma once

#include <deque>
#include <memory_resource>

#include "common/fs/walk.h"
#include "utils/cpx/parallel_copier.h"

namespace ac::cpx {

class TreeCopier {
  public:
    TreeCopier(const Settings& settings, Report& report, Copier& copier, Engine& engine);

    // An operand that is a directory. All is done when this returns.
    void copy(Copy operand);

  private:
    struct Level {
        explicit Level(std::shared_ptr<OpenDirectory> entered) : dir(std::move(entered)) {}

        std::shared_ptr<OpenDirectory> dir;
        // Through a symbolic link, the source may be a part of the copy, so it must be up to date.
        bool is_behind_link = false;
        // Hashes of the names so far, in lower case. A file system may take two for the same.
        // They are freed together, which takes less of the main thread's time.
        std::pmr::monotonic_buffer_resource memory;
        std::pmr::unordered_set<size_t> names{&memory};
    };

    bool visit_entry(const fs::Visit& visit);
    bool enter(Copy copy, const fs::Visit& visit);
    void leave(const fs::Visit& visit);
    bool reopen(OpenDirectory& dir, const OpenDirectory& child);

    const Settings& settings_;
    Report& report_;
    Copier& copier_;
    const std::unique_ptr<Job> job_;
    fs::Walk walk_;
    const DescriptorBudget::Share share_;
    const unsigned max_open_;  // directories: so many ancestors, and as many in the bulk
    std::deque<Level> levels_;
    ParallelCopier parallel_;
};

}  // namespace ac::cpx
