// What a walk gives: entries, in batches.
#pragma once

#include <dirent.h>
#include <sys/stat.h>

#include <ctime>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "bpf/walk.h"
#include "common/fs/directory.h"

namespace ac::fs {

using Entry = walk_entry;

inline bool has_status(const Entry& entry) { return (entry.flags & WALK_HAS_STATUS) != 0; }
inline FileId id_of(const Entry& entry) { return {device_of(entry.dev), entry.ino}; }
// As a d_type.
inline unsigned type_of(const Entry& entry) {
    return has_status(entry) ? IFTODT(entry.mode) : entry.type;
}

// Adds MORE to TOTALS.
void add_totals(walk_totals& totals, const walk_totals& more);

// Whatever a tool works out for a batch on the walk's threads.
struct Prepared {
    virtual ~Prepared() = default;
    // Counts against how far the walk may read ahead.
    virtual size_t bytes() const = 0;
};

// Names that are read, and have no entries yet.
struct NameList {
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

class DirBatch;
using BatchPtr = std::shared_ptr<DirBatch>;

// Some of a directory's entries: all of them, unless it is big.
class DirBatch {
  public:
    DirRef directory;
    std::vector<Entry> entries;
    walk_totals omitted{};  // by the filter
    int error = 0;          // from opening the directory, or in its last batch from reading it
    bool opened = true;     // tells those two apart
    bool removed = false;   // the directory itself, by a walk that removes
    std::unique_ptr<Prepared> prepared;

    // It is followed by a NUL.
    std::string_view name(const Entry& entry) const {
        return {&names_[entry.name], entry.name_length};
    }
    // FIELD is one of the STATX_*TIME that the walk was asked for.
    timespec time(const Entry& entry, uint32_t field) const;
    // These two are null if the walk did not read one.
    const char* link_target(const Entry& entry) const;
    const char* security_context(const Entry& entry) const;

    bool is_whole_directory() const { return task_ == Task::open && !next_; }
    // For WalkOptions::merge. The one batch of a subdirectory that has been read without an error,
    // closes no cycle and has no subdirectory left to enter. Otherwise null.
    const DirBatch* finished_subdirectory(const Entry& entry) const;

  private:
    friend class Scanner;
    friend class Scheduler;
    friend class Walk;

    enum class Task : uint8_t { open, stat, read };
    enum class State : uint8_t {
        held,  // behind a mount point or a link: it runs only when someone waits for it
        queued,
        running,
        abandoned,  // while running
        done,
    };

    // The directory whose descriptor the task needs.
    const DirRef& base() const { return task_ == Task::open ? directory->parent() : directory; }
    const char* strings(const Entry& entry) const;
    size_t bytes() const;

    std::string names_;
    std::string text_;
    BatchPtr next_;                   // of the same directory
    std::vector<BatchPtr> children_;  // the first of each WALK_SUBDIRECTORY

    Task task_ = Task::open;
    State state_ = State::queued;
    // stat: the range of names to take. read: those left over from the last stretch.
    std::shared_ptr<NameList> input_;
    uint32_t first_input_ = 0;
    uint32_t end_input_ = 0;
    size_t charged_ = 0;
    std::list<BatchPtr>::iterator place_;
};

}  // namespace ac::fs
