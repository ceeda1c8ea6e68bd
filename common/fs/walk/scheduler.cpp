#include "common/fs/walk/scheduler.h"

#include <algorithm>
#include <ranges>

#include "common/fs/walk.h"
#include "common/run/storage_waits.h"

namespace ac::fs {
namespace {

constexpr size_t max_ahead_bytes = 12 << 20;
constexpr size_t max_roots = 128;
// Entries a run. It is short while a thread has nothing to do, and at first: a walk that outlasts
// one such run is worth a thread, and should not wait long for it.
constexpr unsigned short_budget = 256;
constexpr unsigned full_budget = 2048;

const Backends& backends_for(const WalkOptions& options) {
    return options.removes ? remove_backends : walk_backends;
}

}  // namespace

Scheduler::Scheduler(Engine& engine, const WalkOptions& options)
    : options_(options),
      usual_threads_(std::min(options.threads, engine.threads())),
      cache_(
          engine.descriptors(),
          options.read_ahead == ReadAhead::none ? 1 : engine.threads_when_waiting(usual_threads_),
          options.only_half_of_descriptors,
          options.removes || options.read_ahead == ReadAhead::none, options.base_fd),
      job_(engine.job(backends_for(options))),
      scanner_(*job_, options),
      wanted_threads_(std::min(usual_threads_, cache_.threads())),
      pool_(engine, backends_for(options), cache_.threads() - 1, [this](Job& own) { help(own); }) {}

void Scheduler::cancel() {
    {
        const Lock lock(mutex_);
        cancelled_ = true;
        for (Scanner* scanner : busy_) scanner->set_budget(0);
    }
    helper_wakes_.notify_all();
    pool_.join();
}

BatchPtr Scheduler::start(std::span<const std::string_view> paths) {
    const auto names = std::make_shared<NameList>();
    for (const std::string_view path : paths) names->add(0, 0, path);
    BatchPtr first = Scanner::batches_for(top_, names, 0, paths.size(), nullptr);
    Admission admission;
    admit_new(first, nullptr, admission);
    const Lock lock(mutex_);
    enqueue(admission, queue_.end());
    return first;
}

void Scheduler::wait(const BatchPtr& batch) {
    Lock lock(mutex_);
    if (batch->state_ == DirBatch::State::held) {
        batch->state_ = DirBatch::State::queued;
        batch->place_ = queue_.insert(queue_.begin(), batch);
    }
    bool may_leave_work = false;  // that it has found, or that it was woken for
    while (batch->state_ != DirBatch::State::done) {
        if (failure_) std::rethrow_exception(failure_);
        const auto position =
            batch->state_ == DirBatch::State::queued ? batch->place_ : next_work();
        if (position == queue_.end()) {
            awaited_ = batch.get();
            wait_for_work(lock, consumer_wakes_);
            awaited_ = nullptr;
        } else {
            work(lock, scanner_, position);
        }
        may_leave_work = true;
    }
    release(*batch);
    if (may_leave_work && idle_helpers_ > 0 && next_work() != queue_.end()) {
        lock.unlock();
        helper_wakes_.notify_one();
    }
}

void Scheduler::discard(BatchPtr batch) {
    if (!batch) return;
    const Lock lock(mutex_);
    drop(std::move(batch));
}

void Scheduler::help(Job& job) {
    Scanner scanner(job, options_);
    Lock lock(mutex_);
    try {
        while (!cancelled_) {
            const auto position = next_work();
            if (position == queue_.end()) {
                idle_helpers_++;
                wait_for_work(lock, helper_wakes_);
                idle_helpers_--;
            } else {
                work(lock, scanner, position);
            }
        }
    } catch (...) {
        if (!lock) lock.lock();
        std::erase(busy_, &scanner);
        failure_ = std::current_exception();
        consumer_wakes_.notify_one();
    }
}

// If the queue is empty, the work that is left lies inside the runs: make them give it up.
void Scheduler::shorten_runs() {
    if (ahead_bytes_ >= max_ahead_bytes) return;
    for (Scanner* scanner : busy_) scanner->set_budget(short_budget);
}

void Scheduler::wait_for_work(Lock& lock, std::condition_variable& wakes) {
    shorten_runs();
    wakes.wait(lock);
}

std::condition_variable* Scheduler::find_sleeper() {
    if (idle_helpers_ > 0) return &helper_wakes_;
    return awaited_ != nullptr ? &consumer_wakes_ : nullptr;
}

Scheduler::Position Scheduler::next_work() {
    if (ahead_bytes_ >= max_ahead_bytes) return queue_.end();
    return std::ranges::find(queue_, DirBatch::State::queued, &DirBatch::state_);
}

// Takes siblings along, as a run may well get through many, but leaves each thread as many.
std::vector<BatchPtr> Scheduler::claim(Position first) {
    const size_t threads = wanted_threads_;
    const auto goes_along = [&](const DirBatch& batch) {
        return batch.state_ == DirBatch::State::queued && batch.task_ == DirBatch::Task::open &&
               batch.base() == (*first)->base() && options_.read_ahead != ReadAhead::none;
    };
    size_t siblings = 0;
    for (auto position = first; position != queue_.end() && goes_along(**position); position++) {
        if (++siblings == max_roots * threads) break;
    }
    std::vector<BatchPtr> roots(first, std::next(first, std::max<long>(siblings / threads, 1)));
    for (const BatchPtr& root : roots) root->state_ = DirBatch::State::running;
    return roots;
}

void Scheduler::work(Lock& lock, Scanner& scanner, Position first) {
    Scanner::Request request = {.roots = claim(first), .descriptors = cache_.allowance()};
    scanner.set_budget(seen_ < short_budget ? short_budget : full_budget);
    busy_.push_back(&scanner);
    const bool has_more = next_work() != queue_.end();
    std::condition_variable* const sleeper = find_sleeper();
    if (sleeper != nullptr && !has_more) shorten_runs();
    const bool grow = has_more && threads_ < wanted_threads_ && seen_ >= short_budget;
    if (grow) threads_++;
    const bool are_waiting = has_waited_;
    const bool watch = seen_ >= short_budget && wanted_threads_ < cache_.threads();

    lock.unlock();
    if (sleeper != nullptr && has_more) sleeper->notify_one();
    const auto waits = watch ? std::optional(StorageWaits()) : std::nullopt;
    if (grow) pool_.grow(are_waiting);
    std::vector<Admission> done = run(scanner, request);
    const bool waited = waits && waits->are_many();
    lock.lock();
    std::erase(busy_, &scanner);
    if (waited) {
        has_waited_ = true;
        wanted_threads_ = cache_.threads();
    }

    for (size_t index = 0; index < request.roots.size(); index++) {
        BatchPtr& root = request.roots[index];
        const bool is_abandoned = root->state_ == DirBatch::State::abandoned;
        root->state_ = index < done.size() ? DirBatch::State::done : DirBatch::State::queued;
        if (index < done.size()) {
            enqueue(done[index], root->place_);
            queue_.erase(root->place_);
        }
        if (root.get() == awaited_) consumer_wakes_.notify_one();
        if (is_abandoned) drop(std::move(root));
    }
}

// Needs no lock. Gives what each root that is done has added.
std::vector<Scheduler::Admission> Scheduler::run(Scanner& scanner, Scanner::Request& request) {
    const DirBatch& first = *request.roots.front();
    const DirRef base = first.base();
    // The scanner may put batches before this one, which is in the queue already.
    const BatchPtr following = first.next_;
    const FdLease lease = cache_.begin_run(base, request.closes);
    request.fd = lease.fd();
    request.error = lease.error();
    Scanner::Outcome outcome = scanner.run(request);
    seen_ += outcome.seen;

    std::vector<Admission> done(outcome.roots_done);
    for (size_t index = 0; index < done.size(); index++) {
        admit(*request.roots[index], following.get(), done[index]);
    }
    for (auto& [directory, fd] : outcome.kept) cache_.adopt(*directory, fd.release());
    if (first.task_ == DirBatch::Task::read) cache_.unpin(*base);
    cache_.unwant(*base, done.size());
    cache_.end_run(request.closes.size());
    return done;
}

// Takes on a batch that has been run, and all the new ones that hang from it, up to STOP.
void Scheduler::admit(DirBatch& root, const DirBatch* stop, Admission& admission) {
    admission.bytes -= root.charged_;
    admission.bytes += root.charged_ = root.bytes();
    for (const BatchPtr& child : root.children_) admit_new(child, stop, admission);
    admit_new(root.next_, stop, admission);
}

// In depth-first order.
void Scheduler::admit_new(const BatchPtr& first, const DirBatch* stop, Admission& admission) {
    thread_local std::vector<const BatchPtr*> stack;
    stack.assign(1, &first);
    while (!stack.empty()) {
        const BatchPtr& batch = *stack.back();
        stack.pop_back();
        if (!batch || batch.get() == stop) continue;
        admission.bytes += batch->charged_ = batch->bytes();
        if (batch->state_ != DirBatch::State::done) DirCache::want(*batch->base());
        if (batch->state_ == DirBatch::State::queued) {
            batch->place_ = admission.queued.insert(admission.queued.end(), batch);
            if (batch->task_ == DirBatch::Task::read) cache_.pin(*batch->base());
        }
        stack.push_back(&batch->next_);
        for (const BatchPtr& child : batch->children_ | std::views::reverse)
            stack.push_back(&child);
    }
}

void Scheduler::enqueue(Admission& admission, Position position) {
    ahead_bytes_ += admission.bytes;
    queue_.splice(position, admission.queued);
}

void Scheduler::release(DirBatch& batch) {
    const bool was_full = ahead_bytes_ >= max_ahead_bytes;
    ahead_bytes_ -= std::exchange(batch.charged_, 0);
    if (was_full && ahead_bytes_ < max_ahead_bytes) helper_wakes_.notify_one();
}

void Scheduler::drop(BatchPtr batch) {
    std::vector<BatchPtr> stack = {std::move(batch)};
    while (!stack.empty()) {
        const BatchPtr one = std::move(stack.back());
        stack.pop_back();
        if (!one) continue;
        if (one->state_ == DirBatch::State::running) {
            // Its thread drops it, and what follows it, when the run ends.
            one->state_ = DirBatch::State::abandoned;
            continue;
        }
        release(*one);
        if (one->state_ == DirBatch::State::queued) {
            queue_.erase(one->place_);
            if (one->task_ == DirBatch::Task::read) cache_.unpin(*one->base());
        }
        if (one->state_ != DirBatch::State::done) cache_.unwant(*one->base(), 1);
        stack.push_back(std::move(one->next_));
        std::ranges::move(one->children_, std::back_inserter(stack));
    }
}

}  // namespace ac::fs
