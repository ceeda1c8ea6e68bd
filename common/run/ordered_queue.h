// Tasks that the threads of a ThreadPool finish in any order, and that leave in the order they
// came.
//
// A queue is used in one of two ways. Where one thread makes the tasks, that owner pushes and pops
// them, the pool's helpers serve the queue, and the owner runs tasks too whenever it would
// otherwise wait. Where every thread fetches its own input, each reserves a ticket and completes
// it, and whoever completes the oldest delivers it: any of the others may be blocked on input.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>

namespace ac {

// Tasks are numbered from 1, in the order of their coming.
using Ticket = uint64_t;

template <typename Task>
class OrderedQueue {
  public:
    // For the owner.

    // The task starts only once all up to AFTER are done. No sleeping helper notices it unless it
    // is woken, which a small task does not repay.
    void push(Task task, Ticket after = 0) {
        const Lock lock(mutex_);
        slots_.push_back({std::move(task), State::waiting, next_ticket(), after});
    }
    void wake_helper() { work_.notify_one(); }

    // The oldest task, if it is done.
    std::optional<Task> try_pop() {
        const Lock lock(mutex_);
        if (!oldest_is_done()) return std::nullopt;
        return take_oldest();
    }
    // The oldest task, which must exist. Until that is done, calls RUN(task) as a helper would.
    Task pop(const auto& run) {
        Lock lock(mutex_);
        while (!oldest_is_done()) {
            if (!run_one(run, lock)) progress_.wait(lock);
        }
        return take_oldest();
    }

    // A helper may be running the tasks that these three show.
    size_t size() const { return slots_.size(); }
    Task& front() { return slots_.front().task; }
    // The last task that satisfies TEST, or 0.
    Ticket find_last(const auto& test) const {
        const auto found = std::find_if(slots_.rbegin(), slots_.rend(),
                                        [&](const Slot& slot) { return test(slot.task); });
        return found != slots_.rend() ? found->ticket : 0;
    }

    size_t count_unfinished() {
        const Lock lock(mutex_);
        return std::ranges::count_if(slots_, is_unfinished);
    }

    // Helpers start no more tasks, and return from serve(). Call this before the pool is joined.
    void stop() {
        {
            const Lock lock(mutex_);
            stopping_ = true;
        }
        work_.notify_all();
    }

    // For a helper.

    // Calls RUN(task) for one task after another, until stop().
    void serve(const auto& run) {
        Lock lock(mutex_);
        while (!stopping_) {
            if (!run_one(run, lock)) work_.wait(lock);
        }
    }
    // A long task may ask, and end early.
    bool is_stopping() const { return stopping_; }

    // For threads that fetch their own input.

    Ticket reserve() {
        const Lock lock(mutex_);
        slots_.push_back({Task(), State::running, next_ticket(), 0});
        return slots_.back().ticket;
    }
    // DELIVER(task) is called in the order of the tickets, on one thread at a time. A thread that
    // is more than BACKLOG tickets ahead of the oldest waits, which bounds the memory.
    void complete(Ticket ticket, Task task, uint64_t backlog, const auto& deliver) {
        Lock lock(mutex_);
        progress_.wait(lock, [&] { return ticket <= oldest_ + backlog; });
        Slot& slot = slots_[ticket - oldest_];
        slot.task = std::move(task);
        slot.state = State::done;
        if (ticket != oldest_) return;
        // A task stays in the queue while it is delivered, so no other thread finds its own oldest.
        while (oldest_is_done()) {
            Task& oldest = front();
            lock.unlock();
            deliver(oldest);
            lock.lock();
            take_oldest();
            progress_.notify_all();
        }
    }

  private:
    enum class State { waiting, running, done };
    struct Slot {
        Task task;
        State state;
        Ticket ticket;
        Ticket after;
    };
    using Lock = std::unique_lock<std::mutex>;

    static bool is_unfinished(const Slot& slot) { return slot.state != State::done; }
    Ticket next_ticket() const { return oldest_ + slots_.size(); }
    bool oldest_is_done() const { return !slots_.empty() && slots_.front().state == State::done; }

    Task take_oldest() {
        Task task = std::move(front());
        slots_.pop_front();
        oldest_++;
        return task;
    }

    // Returns false if no task can start.
    bool run_one(const auto& run, Lock& lock) {
        const auto first = std::ranges::find_if(slots_, is_unfinished);
        const auto ready = std::find_if(first, slots_.end(), [&](const Slot& slot) {
            return slot.state == State::waiting && slot.after < first->ticket;
        });
        if (ready == slots_.end()) return false;
        Slot& slot = *ready;
        slot.state = State::running;
        lock.unlock();
        run(slot.task);
        lock.lock();
        slot.state = State::done;
        progress_.notify_one();
        const auto was_held_up = [&](const Slot& other) {
            return other.state == State::waiting && other.after >= slot.ticket;
        };
        if (std::ranges::any_of(slots_, was_held_up)) work_.notify_all();
        return true;
    }

    std::mutex mutex_;
    std::condition_variable work_;      // a task may be able to start
    std::condition_variable progress_;  // one is done, or has left
    std::deque<Slot> slots_;
    Ticket oldest_ = 1;
    std::atomic<bool> stopping_ = false;
};

}  // namespace ac
