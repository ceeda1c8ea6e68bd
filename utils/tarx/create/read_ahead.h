// Reads small files before their turn, in batches, and hands the items on in the order they came.
//
// The thread that adds the items also takes them back, and runs batches when it would otherwise
// wait. A file's size is not known until it is open, so a batch may fill before its last file:
// the rest is then read when its turn comes, and later batches are made shorter.
#pragma once

#include "common/fs/directory.h"
#include "common/run/ordered_queue.h"
#include "common/run/thread_pool.h"
#include "utils/tarx/create/item.h"

namespace ac::tarx {

extern const Backends pack_backends;

// It holds leases, so it must not outlive the walk.
class ReadAhead {
  public:
    ReadAhead(Engine& engine, const Settings& settings, std::function<void(Item&)> take);
    ~ReadAhead() { queue_.stop(); }
    ReadAhead(const ReadAhead&) = delete;
    ReadAhead& operator=(const ReadAhead&) = delete;

    void add(Item item, const fs::DirRef& parent);
    // Hands on all that is left.
    void finish();

  private:
    struct Batch {
        std::vector<Item> items;
        std::vector<std::pair<fs::DirRef, fs::FdLease>> parents;
        size_t name_bytes = 0;
        size_t next = 0;  // the first item that is not ready
        std::unique_ptr<char[]> data;
        size_t data_bytes = 0;
    };

    void submit();
    void take_oldest();
    void read(Batch& batch, Job& job) const;
    void run_once(Batch& batch, Job& job) const;

    const Settings& settings_;
    const std::function<void(Item&)> take_;
    // Each batch counts as a thread here.
    const DescriptorBudget::Share share_;
    const std::unique_ptr<Job> job_;
    size_t max_items_ = 64;
    Batch next_;
    std::vector<std::unique_ptr<char[]>> spare_data_;
    OrderedQueue<Batch> queue_;
    ThreadPool pool_;
};

}  // namespace ac::tarx
