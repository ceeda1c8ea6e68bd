// A library for LD_PRELOAD that measures how much of a tool's work more threads cannot share.
//
// A tool's main thread works like a helper whenever it would otherwise wait, so its CPU time says
// little. This library makes the helpers seem infinitely fast: before the main thread takes a lock,
// it stops until all of them sleep. What it still has to do is serial. So
// is the time for which a helper holds a mutex, since nearly all of ours are shared by all threads.
//
// At exit it writes one line of JSON to the file $SERIAL_SHARE_OUTPUT. The times are CPU times, so
// other load and the number of cores matter little. It does not see the locks inside the kernel or
// malloc, the end of the process, or a tree that has too few branches to keep the threads busy.
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <span>

namespace {

using Nanoseconds = int64_t;

Nanoseconds read_clock(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

// A thread's CPU time. That clock costs a system call, which is longer than most locks are held, so
// the wall clock serves for steps that are too short to hide another thread's turn.
class CpuClock {
  public:
    Nanoseconds now() {
        constexpr Nanoseconds max_step = 10'000;
        const Nanoseconds wall = read_clock(CLOCK_MONOTONIC);
        if (wall - wall_ > max_step) return exact();
        cpu_ += wall - wall_;
        wall_ = wall;
        return cpu_;
    }
    Nanoseconds exact() {
        cpu_ = read_clock(CLOCK_THREAD_CPUTIME_ID);
        wall_ = read_clock(CLOCK_MONOTONIC);
        return cpu_;
    }

  private:
    Nanoseconds cpu_ = 0;
    Nanoseconds wall_ = 0;
};

struct alignas(64) Thread {
    void* (*start)(void*) = nullptr;
    void* argument = nullptr;
    std::atomic<pthread_cond_t*> waits_for = nullptr;
    sem_t signal{};
    CpuClock clock;
    unsigned locks_held = 0;
    Nanoseconds locked_at = 0;
    Nanoseconds locked = 0;
    uint64_t locks = 0;
    uint64_t wake_ups = 0;
};

std::array<Thread, 1024> threads;  // the main one first
std::atomic<size_t> thread_count = 1;
[[gnu::tls_model("initial-exec")]] thread_local Thread* self = threads.data();

std::atomic<unsigned> awake_helpers = 0;
sem_t all_asleep;
Nanoseconds main_stopped = 0;

template <typename Function>
Function* in_libc(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

const auto libc_create =
    in_libc<int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*)>("pthread_create");
const auto libc_lock = in_libc<int(pthread_mutex_t*)>("pthread_mutex_lock");
const auto libc_unlock = in_libc<int(pthread_mutex_t*)>("pthread_mutex_unlock");

bool is_helper(const Thread* thread) { return thread != threads.data(); }

[[gnu::constructor]] void set_up() {
    sem_init(&all_asleep, 0, 0);
    sem_init(&self->signal, 0, 0);
}

void wait_for_helpers() {
    const Nanoseconds start = read_clock(CLOCK_THREAD_CPUTIME_ID);
    while (awake_helpers > 0) sem_wait(&all_asleep);
    main_stopped += read_clock(CLOCK_THREAD_CPUTIME_ID) - start;
}

void note_asleep() {
    if (--awake_helpers == 0) sem_post(&all_asleep);
}

void wake(pthread_cond_t* condition, size_t max_threads) {
    for (Thread& thread : std::span(threads).first(thread_count)) {
        pthread_cond_t* expected = condition;
        if (thread.waits_for != condition ||
            !thread.waits_for.compare_exchange_strong(expected, nullptr)) {
            continue;
        }
        if (is_helper(&thread)) awake_helpers++;
        sem_post(&thread.signal);
        if (--max_threads == 0) return;
    }
}

void* run_helper(void* thread) {
    self = static_cast<Thread*>(thread);
    void* result = self->start(self->argument);
    note_asleep();
    return result;
}

[[gnu::destructor]] void report() {
    const Nanoseconds main_thread = read_clock(CLOCK_THREAD_CPUTIME_ID) - main_stopped;
    const Nanoseconds all = read_clock(CLOCK_PROCESS_CPUTIME_ID) - main_stopped;
    Thread sum;
    for (const Thread& thread : std::span(threads).first(thread_count)) {
        sum.locked += thread.locked;
        sum.locks += thread.locks;
        sum.wake_ups += thread.wake_ups;
    }
    const char* path = getenv("SERIAL_SHARE_OUTPUT");
    const int fd = path != nullptr ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0666) : -1;
    dprintf(fd,
            R"({"threads": %zu, "all_ns": %ld, "main_ns": %ld, "locked_ns": %ld, "locks": %lu, )"
            R"("wake_ups": %lu})"
            "\n",
            thread_count.load(), all, main_thread, sum.locked, sum.locks, sum.wake_ups);
    close(fd);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.

int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, void* (*start)(void*),
                   void* argument) noexcept {
    const size_t index = thread_count++;
    if (index >= threads.size()) abort();
    Thread& thread = threads[index];
    thread.start = start;
    thread.argument = argument;
    sem_init(&thread.signal, 0, 0);
    awake_helpers++;
    const int error = libc_create(handle, attributes, run_helper, &thread);
    if (error != 0) note_asleep();
    return error;
}

int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
    const bool is_outermost = self->locks_held++ == 0;
    if (is_outermost && !is_helper(self) && awake_helpers > 0) wait_for_helpers();
    const int error = libc_lock(mutex);
    self->locks++;
    if (is_outermost && is_helper(self)) self->locked_at = self->clock.now();
    return error;
}

int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
    if (--self->locks_held == 0 && is_helper(self)) {
        self->locked += self->clock.now() - self->locked_at;
    }
    return libc_unlock(mutex);
}

// These three replace libc's, which would not say who is awake. The tools make no timed waits.

int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
    self->waits_for = condition;
    pthread_mutex_unlock(mutex);
    if (is_helper(self)) note_asleep();
    while (sem_wait(&self->signal) != 0) continue;
    self->wake_ups++;
    return pthread_mutex_lock(mutex);
}

int pthread_cond_signal(pthread_cond_t* condition) noexcept {
    wake(condition, 1);
    return 0;
}

int pthread_cond_broadcast(pthread_cond_t* condition) noexcept {
    wake(condition, SIZE_MAX);
    return 0;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
