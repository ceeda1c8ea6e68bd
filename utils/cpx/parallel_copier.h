// Copies files in batches, on several threads, into directories that this run has made.
//
// Nothing else is in such a directory, so no file there can bear on another. Results are taken up
// on the main thread in the order of the walk, and whatever the program has left is then copied
// by GNU's rules. So messages, hard links and each directory's last touches keep GNU's order.
#pragma once

#include "bpf/copy.h"
#include "common/run/ordered_queue.h"
#include "common/run/thread_pool.h"
#include "utils/cpx/copier.h"

namespace ac::cpx {

extern const Backends copy_backends;

class ParallelCopier {
  public:
    // It keeps at most MAX_DIRECTORIES open that the walk has left.
    ParallelCopier(const Settings& settings, Report& report, Copier& copier, Engine& engine,
                   Job& job, unsigned threads, unsigned max_directories);
    ~ParallelCopier();

    bool takes_files_of(const OpenDirectory& dir) const;
    // TYPE is its d_type.
    void add_file(const std::shared_ptr<OpenDirectory>& dir, std::string_view name, unsigned type);
    // Sets a directory's metadata, after its entries.
    void add_finish(const std::shared_ptr<OpenDirectory>& dir);
    // Waits for all that has been added, and reports it.
    void drain();

  private:
    struct Step {
        std::shared_ptr<OpenDirectory> dir;
        Report::Action action;  // in place of an item
    };
    struct Batch {
        std::vector<Step> steps;
        std::vector<copy_item> items;
        std::string names;
        unsigned directories = 0;  // that it finishes
    };

    void in_turn(Report::Action action);
    copy_item& add_item(const std::shared_ptr<OpenDirectory>& dir);
    void submit();
    void run(Job& job, Batch& batch) const;
    void take_oldest();
    void take_item(const Batch& batch, const copy_item& item, const OpenDirectory& dir);
    void finish(const OpenDirectory& dir);

    const Settings& settings_;
    Report& report_;
    Copier& copier_;
    Job& job_;
    const copy_request request_;
    const unsigned threads_;
    const unsigned max_directories_;
    bool is_in_use_;

    Batch batch_;  // that is being filled
    uint64_t batch_number_ = 1;
    unsigned directories_ = 0;
    bool is_taking_ = false;
    OrderedQueue<Batch> queue_;
    ThreadPool pool_;
};

}  // namespace ac::cpx
