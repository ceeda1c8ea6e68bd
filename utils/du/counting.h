// GNU's rules for what counts, which every kind of report shares.
#pragma once

#include <functional>

#include "common/fs/inode_set.h"
#include "common/fs/walk.h"
#include "utils/du/mount_points.h"
#include "utils/du/settings.h"
#include "utils/du/usage.h"

namespace ac::du {

inline constexpr uint64_t block_bytes = 512;

using Complain = std::function<void(std::string_view message)>;

// Whether a file with a single link can be met twice.
bool anything_can_repeat(const Settings& settings);

// For a walk that visits all that may count.
fs::WalkOptions counting_walk_options(const Settings& settings);

inline Usage usage_of(const fs::Entry& entry, const Settings& settings) {
    return {settings.apparent_size ? fs::apparent_size(entry) : entry.blocks * block_bytes,
            1,
            {entry.seconds, entry.nanoseconds}};
}

enum class Verdict { counts, no_status, other_file_system, repeated };

// Takes the visits of one walk, in order.
class Counter {
  public:
    Counter(const Settings& settings, const fs::Walk& walk, Complain complain)
        : settings_(settings), walk_(walk), complain_(std::move(complain)) {}

    // For all but Event::post. Remembers the inode, and complains of what cannot count.
    Verdict admit(const fs::Visit& visit);
    // For Event::post. Complains if the directory could not be read.
    void leave(const fs::Visit& visit);

  private:
    bool is_corrupt_cycle(const fs::Visit& visit);

    const Settings& settings_;
    const fs::Walk& walk_;
    const Complain complain_;
    const bool anything_can_repeat_ = anything_can_repeat(settings_);
    fs::InodeSet counted_;
    std::optional<MountPoints> mounts_;
};

}  // namespace ac::du
