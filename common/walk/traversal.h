#pragma once

#include <unordered_map>

#include "common/walk/walker.h"

namespace ac::walk {

// An operand as GNU shows it: of several slashes at its end, one is left.
std::string_view trim_slashes(std::string_view operand);

// A walk as a sequence of events in depth-first order, the same at every thread count.
class Traversal {
  public:
    enum class Event {
        entry,  // a subdirectory is entered next, unless it is skipped or closes a cycle
        leave,
        end,  // of the operands so far
    };

    // How a subdirectory comes to be its own ancestor.
    enum class Cycle { none, by_link_or_mount, in_file_system };

    explicit Traversal(Walker& walker) : walker_(walker) {}
    ~Traversal();

    // At first, and after Event::end.
    void start(std::span<const std::string_view> operands, bool follow);
    Event next();
    void skip();

    // Of the entry, or of the directory that is left.
    const Entry& entry() const { return entry_; }
    const std::string& path() const { return path_; }
    // 0 for an operand.
    size_t depth() const { return frames_.size() - 1; }

    // Of an entry.
    Cycle cycle() const { return cycle_; }
    // Of an entry that closes a cycle: how much of its path names its operand, and the ancestor.
    size_t operand_length() const { return frames_[1].path_length; }
    size_t cycle_start() const {
        return frames_[ancestors_.at({entry_.dev, entry_.ino})].path_length;
    }

    // Of a directory that is left: what came as totals instead of entries, and what went wrong.
    struct Contents {
        walk_totals summed{};
        int error = 0;
        bool had_entries = false;
    };
    const Contents& contents() const { return contents_; }

  private:
    struct Frame {
        PartPtr part;
        size_t index = 0;  // of the next entry
        size_t path_length = 0;
        size_t last_boundary = 0;  // the deepest frame so far behind a link or a mount point
        Entry entry;
        Contents contents;
    };

    using Identity = std::pair<uint32_t, uint64_t>;
    struct IdentityHash {
        size_t operator()(const Identity& one) const { return one.second * 31 + one.first; }
    };

    void enter();
    void begin_part(Frame& frame, PartPtr part);
    void meet(Frame& frame);

    Walker& walker_;
    std::vector<Frame> frames_;  // the first holds the operands
    std::unordered_map<Identity, size_t, IdentityHash> ancestors_;
    PartPtr subdirectory_;
    Entry entry_{};
    std::string path_;
    Cycle cycle_ = Cycle::none;
    Contents contents_;
};

}  // namespace ac::walk
