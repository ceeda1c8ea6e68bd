// Fills a tree from the file system, by du's rules.
#pragma once

#include <mutex>
#include <stop_token>

#include "utils/du/counting.h"
#include "utils/du/tree/tree.h"

namespace ac::du {

struct ScanOptions {
    // The directory to scan again, or no_node to fill an empty tree from the first operand.
    NodeId directory = no_node;
    // Gets du's message for each thing that cannot be read.
    Complain complain = [](std::string_view) {};
    // Gets each visit that counts, and each Event::post.
    std::function<void(const fs::Visit&)> on_counted;
    // Held while the tree changes, if another thread looks at it meanwhile.
    std::mutex* mutex = nullptr;
    // Called under that mutex, just before the entries of the directory to scan again are removed.
    std::function<void()> before_emptying = [] {};
    // Directories that this cuts short get a read error.
    std::stop_token stop;
    // Whether entries get a generation, which costs a little time.
    bool generations = false;
};

// ENGINE must be made for fs::walk_backends. The tree stays as it was if the operand is excluded
// or has no status, or if the directory to scan again is no longer one. Returns how many entries
// the walk has seen, for Engine::report.
uint64_t scan(Tree& tree, const Settings& settings, Engine& engine, const ScanOptions& options);

// What a walk must ask for, so that tree_entry_of() can give a generation.
inline constexpr uint32_t generation_fields = STATX_MTIME | STATX_BTIME;

TreeEntry tree_entry_of(const fs::DirBatch& batch, const fs::Entry& entry);

}  // namespace ac::du
