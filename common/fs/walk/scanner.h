#pragma once

#include <span>

#include "common/fs/walk_options.h"
#include "common/io/descriptors.h"
#include "common/run/job.h"

namespace ac::fs {

// One run of the program, from batches that wait to batches that are filled in. It knows nothing of
// other threads: until the scheduler takes over the outcome, nobody else can reach what it makes.
class Scanner {
  public:
    struct Request {
        std::vector<BatchPtr> roots;  // several only if they are subdirectories of one directory
        int fd = -1;                  // of their base
        int error = 0;                // if that could not be had
        unsigned descriptors = 0;
        std::vector<int> closes;
    };

    struct Outcome {
        size_t roots_done = 0;
        uint64_t seen = 0;
        // Descriptors that were left open.
        std::vector<std::pair<DirRef, UniqueFd>> kept;
    };

    Scanner(Job& job, const WalkOptions& options);

    // After how many entries a run hands back what it has not begun. Any thread may set this.
    void set_budget(unsigned entries);

    // New batches hang from the roots: done if the run got to them, else queued or held.
    Outcome run(const Request& request);

    // A chain of batches that stat a range of names, ending in TAIL.
    static BatchPtr batches_for(const DirRef& directory, const std::shared_ptr<NameList>& names,
                                size_t first, size_t end, BatchPtr tail);

  private:
    void begin(const Request& request);
    void add_root(const DirBatch& batch, int fd);
    void add_names(const DirBatch& batch, int fd);
    void read_and_exclude(const Request& request);
    void collect(DirBatch& batch, const walk_directory& record);
    void take_entries(DirBatch& batch, const walk_directory& record);
    void finish(DirBatch& batch);
    void merge(DirBatch& batch) const;
    void read_on(DirBatch& batch, const walk_directory& record);
    void take_records(const walk_directory& record, NameList& names) const;
    void fail(DirBatch& batch, int error);

    Job& job_;
    walk_window& window_;
    const WalkOptions& options_;
    // Of the root's names, the first that is not in the window.
    uint32_t end_names_ = 0;
    // The batch that each of the window's directories fills in; null if it is not wanted after all.
    std::vector<DirBatch*> batches_;
    // Big directories. Reading on takes the window, so that waits until the rest is collected.
    std::vector<std::pair<DirBatch*, walk_directory>> unread_;
};

}  // namespace ac::fs
