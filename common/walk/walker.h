// The parallel walker.
//
// One thread, the consumer, asks for directories in the order that it prints them. The others
// read ahead of it. All that is known and not yet read waits in one queue, in depth-first order; an
// idle thread takes the earliest work there, whoever found it, and puts what it leaves undone in
// the same place. If it finds none, it steals: it cuts the running jobs short, and takes what they
// had yet to enter. A job lasts a few milliseconds, so one lock is enough, and the threads stay
// close to the consumer, which keeps the results that wait for it few. Past a limit on those, they
// rest. While the consumer waits it works like the others.
#pragma once

#include <condition_variable>
#include <mutex>

#include "common/run/thread_pool.h"
#include "common/walk/scanner.h"

namespace ac::walk {

class Walker {
  public:
    // Leaves SPARE_DESCRIPTORS to the rest of the process.
    Walker(Engine& engine, Request request, unsigned threads, unsigned spare_descriptors = 0);
    ~Walker();

    // The first of the parts whose entries are these paths, all of them, in order and with their
    // status. FOLLOW says whether to follow those that are links. Null if there is no path.
    PartPtr start(std::span<const std::string_view> paths, bool follow);

    // Every part that is taken from another must come to one of these.
    void wait(const PartPtr& part);
    // With all that hangs from it and has not been taken.
    void discard(PartPtr part);

    // Entries so far, summed ones included. Any thread may ask.
    uint64_t seen() const { return seen_; }

  private:
    using Lock = std::unique_lock<std::mutex>;
    using Place = std::list<PartPtr>::iterator;

    void help(Job& job);
    void wait_for_work(Lock& lock);
    // Where the earliest work that may be read ahead is, or the end of the queue.
    Place next_work();
    void work(Lock& lock, Scanner& scanner, Place first);
    std::vector<PartPtr> claim(Place first);
    void admit(const PartPtr& root, Place place, const Part* stop);
    void release(Part& part);
    void drop(PartPtr part);

    Request request_;
    std::unique_ptr<Job> job_;
    Scanner scanner_;
    std::shared_ptr<Directory> top_ = std::make_shared<Directory>();
    std::atomic<uint64_t> seen_ = 0;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::list<PartPtr> queue_;  // running parts stay in it, to mark their place
    std::vector<Scanner*> busy_;
    size_t ahead_bytes_ = 0;
    bool stopping_ = false;
    Descriptors descriptors_;
    bool has_waited_ = false;  // for storage
    unsigned wanted_threads_;
    unsigned threads_ = 1;
    ThreadPool pool_;
};

}  // namespace ac::walk
