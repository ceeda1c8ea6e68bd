// A walk over trees, as visits in depth-first order that are the same at every thread count.
//
//     Walk walk(engine, {.max_depth = 3});
//     walk.start(operands);
//     while (const Visit* visit = walk.next()) ...
//
// One thread asks for the visits, and others read ahead of it: see common/fs/walk/scheduler.h.
#pragma once

#include <span>
#include <unordered_map>

#include "common/fs/walk_options.h"
#include "common/run/engine.h"

namespace ac::fs {

// One of these is among the programs that the engine is made for.
extern const Backends walk_backends;
extern const Backends remove_backends;

class Scheduler;

enum class Event {
    entry,  // all but a directory; also one with an error, or that closes a cycle
    pre,    // a directory, before its entries
    post,   // and after them, even if it was not entered, unless it was pruned
};

// How a directory comes to be its own ancestor.
enum class Cycle { none, by_link_or_mount, in_file_system };

// GNU's words for a cycle that only a damaged file system should have.
std::string cycle_warning(std::string_view path);

// What became of a directory.
struct Contents {
    walk_totals omitted{};
    int error = 0;  // from opening or reading it
    bool had_entries = false;
    bool removed = false;
};

struct Visit {
    Event event = Event::entry;
    const DirBatch* batch = nullptr;
    const Entry* entry = nullptr;  // one of the batch's
    std::string path;
    unsigned depth = 0;        // 0 for an operand
    uint32_t operand_dev = 0;  // as an entry has it
    Cycle cycle = Cycle::none;
    Contents contents;  // for Event::post
    // Likewise: what was prepared for the directory's last batch, if that had no entry to visit.
    std::unique_ptr<Prepared> prepared_contents;

    // In the parent, and followed by a NUL. An operand's name is its path.
    std::string_view name() const { return batch->name(*entry); }
    const char* c_name() const { return name().begin(); }
    const DirRef& parent() const { return batch->directory; }
};

class Walk {
  public:
    Walk(Engine& engine, WalkOptions options);
    // Cancels what is left, and waits only for the runs that are under way.
    ~Walk();
    Walk(const Walk&) = delete;
    Walk& operator=(const Walk&) = delete;

    // At first, and whenever next() has given null.
    void start(std::span<const std::string_view> operands);
    // Good until the next call. Throws what `prepare` has thrown, on whichever thread.
    const Visit* next();
    // Leaves out the rest of the directory that has just had Event::pre.
    void prune();

    // For a tool that takes a directory whole and has an order of its own, as ls does. After
    // start() or Event::pre, call next_batch() until it gives null. Of those entries, next() then
    // visits only the ones that are scheduled, in that order.
    BatchPtr next_batch();
    void schedule(const BatchPtr& batch, size_t index);

    // For a visit that closes a cycle: how much of its path names its operand, and the ancestor.
    size_t operand_length() const { return frames_[1].path_length; }
    size_t cycle_start() const;

    // Entries so far, with those that were omitted or read ahead. Any thread may ask.
    uint64_t seen() const;

  private:
    // A directory that has been entered.
    struct Frame {
        BatchPtr batch;  // that of the entry last visited
        BatchPtr unread;
        size_t next = 0;  // in the batch, or among the scheduled
        size_t path_length = 0;
        size_t last_boundary = 0;      // the deepest frame so far behind a link or a mount point
        const Entry* entry = nullptr;  // its own, in the frame before
        Contents contents;

        bool is_scheduled = false;
        std::vector<BatchPtr> with_subdirectories;
        std::vector<std::pair<BatchPtr, size_t>> scheduled;
    };

    void enter();
    BatchPtr read_batch(Frame& frame);
    const Entry* advance(Frame& frame);
    void meet(const Frame& frame, const Entry& entry);
    void pop();

    const WalkOptions options_;
    const std::unique_ptr<Scheduler> scheduler_;
    std::vector<Frame> frames_;  // the first holds the operands
    std::unordered_map<FileId, size_t, FileIdHash> ancestors_;
    Visit visit_;
    bool will_enter_ = false;
    BatchPtr subdirectory_;  // the first batch of the one to enter, unless it counts as empty
};

}  // namespace ac::fs
