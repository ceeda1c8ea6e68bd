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

class Bulk {
  public:
    // It keeps at most MAX_FOLDERS open that the walk has left.
    Bulk(const Settings& settings, Report& report, Copier& copier, Engine& engine, Job& job,
         unsigned threads, unsigned max_folders);
    ~Bulk();

    bool takes_files_of(const Folder& folder) const;
    // TYPE is its d_type.
    void add_file(const std::shared_ptr<Folder>& folder, std::string_view name, unsigned type);
    // Sets a directory's metadata, after its entries.
    void add_finish(const std::shared_ptr<Folder>& folder);
    // Waits for all that has been added, and reports it.
    void drain();

  private:
    struct Step {
        std::shared_ptr<Folder> folder;
        Report::Action action;  // in place of an item
    };
    struct Batch {
        std::vector<Step> steps;
        std::vector<copy_item> items;
        std::string names;
        unsigned folders = 0;  // that it finishes
    };

    void in_turn(Report::Action action);
    copy_item& add_item(const std::shared_ptr<Folder>& folder);
    void submit();
    void run(Job& job, Batch& batch) const;
    void take_oldest();
    void take_item(const Batch& batch, const copy_item& item, const Folder& folder);
    void finish(const Folder& folder);

    const Settings& settings_;
    Report& report_;
    Copier& copier_;
    Job& job_;
    const copy_request request_;
    const unsigned threads_;
    const unsigned max_folders_;
    bool is_in_use_;

    Batch batch_;  // that is being filled
    uint64_t batch_number_ = 1;
    unsigned folders_ = 0;
    bool is_taking_ = false;
    OrderedQueue<Batch> queue_;
    ThreadPool pool_;
};

}  // namespace ac::cpx
