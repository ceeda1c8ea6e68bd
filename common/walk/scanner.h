#pragma once

#include <span>

#include "common/run/job.h"
#include "common/walk/part.h"

namespace ac::walk {

// One job, from parts that wait to parts that are filled in. It knows nothing of other threads:
// until the walker takes over the outcome, nobody else can reach what the scanner makes.
class Scanner {
  public:
    struct Work {
        std::vector<PartPtr> roots;  // several only if they are subdirectories of one directory
        int fd = -1;                 // of their base
        int error = 0;               // if that could not be had
        unsigned descriptors = 0;
        std::vector<int> closes;
    };

    struct Outcome {
        size_t roots_done = 0;
        uint64_t seen = 0;
        // Descriptors that were left open.
        std::vector<std::pair<std::shared_ptr<Directory>, int>> kept;
    };

    Scanner(Job& job, const Request& request);

    // After how many entries a job hands back what it has not begun. Any thread may set this.
    void set_budget(unsigned entries);

    // New parts hang from the roots: done if the job got to them, else queued or held.
    Outcome run(const Work& work_);

    // A chain of parts that describe a range of names, ending in TAIL.
    static PartPtr parts_for(const Part& like, const std::shared_ptr<Names>& names, size_t first,
                             size_t end, PartPtr tail);

  private:
    void begin(const Work& work_);
    void add_root(const Part& part, int fd);
    void read_and_filter(const Work& work_);
    void collect(Part& part, const walk_directory& record, Outcome& outcome);
    void take_entries(Part& part, const walk_directory& record);
    void finish(Part& part);
    void read_on(Part& part, const walk_directory& record);
    void take_records(const walk_directory& record, Names& names) const;
    void fail(Part& part, int error);

    Job& job_;
    walk_window& window_;
    const Request& request_;
    // The part that each of the window's directories fills in; null if it is not wanted after all.
    std::vector<Part*> parts_;
    // Big directories. Reading on takes the window, so that waits until the rest is collected.
    std::vector<std::pair<Part*, walk_directory>> unread_;
};

}  // namespace ac::walk
