// Shares a walk among threads.
//
// One thread, the consumer, asks for batches in the order that it visits them. The others read
// ahead of it. All that is known and not yet read waits in one queue, in depth-first order; an idle
// thread takes the earliest work there, whoever found it, and puts what it leaves undone in the
// same place. If it finds none, it steals: it cuts the others' runs short, and takes what they had
// yet to enter. A run lasts a few milliseconds, so one lock is enough, and the threads stay close
// to the consumer, which keeps the results that wait for it few. Past a limit on those, they rest.
// While the consumer waits it works like the others.
//
// The lock is held only to take work and to splice new work in. A thread that leaves work in the
// queue wakes one other, which does the same, so that sleepers do not all wake for one directory.
#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>

#include "common/fs/walk/dir_cache.h"
#include "common/fs/walk/scanner.h"
#include "common/run/thread_pool.h"

namespace ac::fs {

class Scheduler {
  public:
    Scheduler(Engine& engine, const WalkOptions& options);
    ~Scheduler() { cancel(); }
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;

    // The first of the batches whose entries are these paths, all of them, in order and with their
    // status. Null if there is no path.
    BatchPtr start(std::span<const std::string_view> paths);

    // Every batch that is taken from another must come to one of these.
    void wait(const BatchPtr& batch);
    // With all that hangs from it and has not been taken. Takes null too.
    void discard(BatchPtr batch);

    // Ends the other threads. Only discard() may follow.
    void cancel();

    uint64_t seen() const { return seen_; }

  private:
    using Lock = std::unique_lock<std::mutex>;
    using Position = std::list<BatchPtr>::iterator;

    // New batches, while no other thread can reach them.
    struct Admission {
        std::list<BatchPtr> queued;
        size_t bytes = 0;  // to add to ahead_bytes_; it wraps round if a batch has shrunk
    };

    void help(Job& job);
    void shorten_runs();
    void wait_for_work(Lock& lock, std::condition_variable& wakes);
    // What wakes a thread that has nothing to do, or null.
    std::condition_variable* find_sleeper();
    // Where the earliest work that may be read ahead is, or the end of the queue.
    Position next_work();
    void work(Lock& lock, Scanner& scanner, Position first);
    std::vector<BatchPtr> claim(Position first);
    std::vector<Admission> run(Scanner& scanner, Scanner::Request& request);
    void admit(DirBatch& root, const DirBatch* stop, Admission& admission);
    void admit_new(const BatchPtr& first, const DirBatch* stop, Admission& admission);
    void enqueue(Admission& admission, Position position);
    void release(DirBatch& batch);
    void drop(BatchPtr batch);

    const WalkOptions& options_;
    const unsigned usual_threads_;
    DirCache cache_;
    std::unique_ptr<Job> job_;
    Scanner scanner_;
    DirRef top_ = std::make_shared<Directory>(cache_);
    std::atomic<uint64_t> seen_ = 0;

    std::mutex mutex_;
    std::condition_variable helper_wakes_;
    std::condition_variable consumer_wakes_;
    unsigned idle_helpers_ = 0;
    const DirBatch* awaited_ = nullptr;  // while the consumer sleeps
    std::list<BatchPtr> queue_;          // running batches stay in it, to mark their place
    std::vector<Scanner*> busy_;
    size_t ahead_bytes_ = 0;
    bool cancelled_ = false;
    std::exception_ptr failure_;  // of a helper
    bool has_waited_ = false;     // for storage
    unsigned wanted_threads_;
    unsigned threads_ = 1;
    ThreadPool pool_;
};

}  // namespace ac::fs
