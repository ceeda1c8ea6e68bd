// What a walk is asked for, and what it gives.
#pragma once

#include <sys/stat.h>

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "bpf/walk.h"
#include "common/walk/directories.h"

namespace ac::walk {

using Entry = walk_entry;

class Part;
using PartPtr = std::shared_ptr<Part>;

// The order of a big directory's entries. Those of a small one come as they are read.
enum class Order {
    as_read,
    by_inode,  // in stretches: the kindest to a cold disk
    // As GNU's du has them: by inode only past 10,000, in batches of 100,000, and on tmpfs, NFS and
    // CIFS only under WALK_FOLLOW.
    gnu,
};

// Whatever a tool works out for a part on the walker's threads.
struct Prepared {
    virtual ~Prepared() = default;
    // Counts against how far the walk may run ahead.
    virtual size_t bytes() const = 0;
};

// Whether to leave out a name.
using NameFilter = std::function<bool(std::string_view name)>;

struct Request {
    uint32_t flags = WALK_RECURSE | WALK_DESCEND | WALK_HIDDEN;
    uint32_t stat_types = ~0U;  // directories and unknown types are added for WALK_RECURSE
    uint32_t stat_mask = STATX_BASIC_STATS;
    walk_time time = WALK_MTIME;
    Order order = Order::by_inode;
    // Called for each part, on any thread, before its subdirectories are queued. It may reorder
    // the entries, drop some, and clear WALK_SUBDIRECTORY. To be sure that such a subdirectory is
    // never opened, leave out WALK_DESCEND.
    std::function<void(Part&)> prepare;
    // Gives the filter for a directory, or for the operands, on any thread. No call touches what
    // that leaves out, which may be a mount that hangs. It cancels WALK_DESCEND.
    std::function<NameFilter(const Directory&)> filter_for;
};

// Names that are read and not yet described.
struct Names {
    struct Name {
        uint64_t ino;
        uint32_t start;
        uint32_t length;
        uint8_t type;
    };

    void add(uint64_t ino, uint8_t type, std::string_view name);
    std::string_view text_of(const Name& name) const { return {&text[name.start], name.length}; }

    std::vector<Name> list;
    std::string text;
};

// Some of a directory's entries: all of them, unless it is big. Its fields are good once
// Walker::wait has returned.
class Part {
  public:
    std::shared_ptr<Directory> directory;
    std::vector<Entry> entries;
    walk_totals summed{};
    int error = 0;       // from opening the directory, or in its last part from reading it
    bool opened = true;  // tells those two apart
    std::unique_ptr<Prepared> prepared;
    PartPtr next;  // of the same directory

    // It is followed by a NUL.
    std::string_view name(const Entry& entry) const {
        return {&names_[entry.name], entry.name_length};
    }
    // From the entry's link target onwards.
    const char* text(const Entry& entry) const { return &text_[entry.text]; }
    bool is_whole_directory() const { return task_ == Task::open && !next; }

    // The first part of a WALK_SUBDIRECTORY. Wait for it or discard it.
    PartPtr take_subdirectory(const Entry& entry) { return std::move(children_[entry.directory]); }

  private:
    friend class Scanner;
    friend class Walker;

    enum class Task : uint8_t { open, describe, read };
    enum class State : uint8_t {
        held,  // behind a mount point or a link: it runs only when someone waits for it
        queued,
        running,
        abandoned,  // while running
        done,
    };

    // The directory whose descriptor the task needs.
    Directory& base() const { return task_ == Task::open ? *directory->parent() : *directory; }
    size_t bytes() const;

    std::string names_;
    std::string text_;
    std::vector<PartPtr> children_;

    Task task_ = Task::open;
    State state_ = State::queued;
    bool follow_operands_ = false;
    // describe: the range of names to describe. read: those left over from the last batch.
    std::shared_ptr<Names> input_;
    uint32_t first_input_ = 0;
    uint32_t end_input_ = 0;
    size_t charged_ = 0;
    std::list<PartPtr>::iterator place_;
};

// Adds MORE to TOTALS.
void add_totals(walk_totals& totals, const walk_totals& more);

}  // namespace ac::walk
