#include "common/run/thread_pool.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <system_error>

#include "common/cli/main.h"
#include "common/io/descriptors.h"

namespace ac {
namespace {

// Not joinable if the host refuses another thread.
std::jthread try_thread(auto work) {
    try {
        return std::jthread(std::move(work));
    } catch (const std::system_error&) {
        return {};
    } catch (const std::bad_alloc&) {
        return {};
    }
}

// Every open file holds a reference to its opener's credentials, so threads that share them fight
// over one cache line. Setting this flag to what it already is gives a thread a copy of its own.
void take_own_credentials() { prctl(PR_SET_KEEPCAPS, 0); }

// Once there are threads, each doubling of the descriptor table waits for an RCU grace period,
// which takes longer than many a whole run of a tool.
void grow_descriptor_table() {
    const UniqueFd high(
        fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, std::min<uint64_t>(descriptor_limit(), 1024) - 1));
}

// A new thread often queues behind its creator for milliseconds, until the scheduler notices an
// idle CPU. Barring it from this CPU for a moment moves it at once.
void move_to_another_cpu(std::jthread& thread) {
    cpu_set_t all;
    const int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof all, &all) != 0) return;
    cpu_set_t others = all;
    CPU_CLR(here, &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof all, &all);
}

}  // namespace

ThreadPool::ThreadPool(Engine& engine, const Backends& kind, unsigned max_helpers,
                       std::function<void(Job&)> work)
    : engine_(&engine),
      work_([this, &kind, work = std::move(work)] { work_with_job(kind, work); }),
      room_(max_helpers) {}

ThreadPool::ThreadPool(unsigned max_helpers, std::function<void()> work)
    : work_(std::move(work)), room_(max_helpers) {}

ThreadPool::Helper* ThreadPool::add_helper(bool threads_mostly_wait) {
    const std::scoped_lock lock(mutex_);
    if (room_ == 0) return nullptr;
    if (engine_ != nullptr) {
        const auto threads = static_cast<unsigned>(helpers_.size()) + 2;
        const unsigned busy = engine_->threads_within_quota();
        if (threads > (threads_mostly_wait ? engine_->threads_when_waiting(busy) : busy)) {
            return nullptr;
        }
        if (!engine_->still_affords(threads)) {
            room_ = 0;
            return nullptr;
        }
        if (helpers_.empty()) grow_descriptor_table();
    }
    room_--;
    return &helpers_.emplace_back();
}

void ThreadPool::grow(bool threads_mostly_wait) {
    Helper* helper = add_helper(threads_mostly_wait);
    if (helper == nullptr) return;
    helper->thread = try_thread([this, helper] { help(*helper); });
    if (helper->thread.joinable()) {
        move_to_another_cpu(helper->thread);
    } else {
        const std::scoped_lock lock(mutex_);
        room_ = 0;
        refused_++;
    }
    helper->is_set_up.count_down();
}

size_t ThreadPool::size() {
    const std::scoped_lock lock(mutex_);
    return helpers_.size() - refused_;
}

void ThreadPool::help(const Helper& helper) {
    try {
        // Until grow() has given this thread its CPUs back, it must not pass them on, or end.
        helper.is_set_up.wait();
        work_();
    } catch (...) {
        die_of_exception();
    }
}

void ThreadPool::work_with_job(const Backends& kind, const std::function<void(Job&)>& work) {
    take_own_credentials();
    if (const auto job = engine_->spare_job(kind)) return work(*job);
    const std::scoped_lock lock(mutex_);
    room_ = 0;
}

void ThreadPool::join() {
    {
        const std::scoped_lock lock(mutex_);
        room_ = 0;
    }
    for (Helper& helper : helpers_) {
        helper.is_set_up.wait();
        if (helper.thread.joinable()) helper.thread.join();
    }
}

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
    if (count == 0) return;
    std::atomic<size_t> next = 1;
    const auto take_the_rest = [&] {
        for (size_t index = next++; index < count; index = next++) work(index);
    };
    ThreadPool pool(static_cast<unsigned>(count - 1), take_the_rest);
    for (size_t helper = 1; helper < count; helper++) pool.grow();
    work(0);
    take_the_rest();
}

}  // namespace ac
