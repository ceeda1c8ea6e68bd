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
    changed_.notify_all();
    pool_.join();
}

BatchPtr Scheduler::start(std::span<const std::string_view> paths) {
    const auto names = std::make_shared<NameList>();
    for (const std::string_view path : paths) names->add(0, 0, path);
    BatchPtr first = Scanner::batches_for(top_, names, 0, paths.size(), nullptr);
    const Lock lock(mutex_);
    admit(first, queue_.end(), nullptr);
    return first;
}

void Scheduler::wait(const BatchPtr& batch) {
    Lock lock(mutex_);
    if (batch->state_ == DirBatch::State::held) {
        batch->state_ = DirBatch::State::queued;
        batch->place_ = queue_.insert(queue_.begin(), batch);
    }
    while (batch->state_ != DirBatch::State::done) {
        if (failure_) std::rethrow_exception(failure_);
        const auto position =
            batch->state_ == DirBatch::State::queued ? batch->place_ : next_work();
        if (position == queue_.end()) {
            wait_for_work(lock);
        } else {
            work(lock, scanner_, position);
        }
    }
    release(*batch);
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
                wait_for_work(lock);
            } else {
                work(lock, scanner, position);
            }
        }
    } catch (...) {
        if (!lock) lock.lock();
        std::erase(busy_, &scanner);
        failure_ = std::current_exception();
        changed_.notify_all();
    }
}

// If the queue is empty, the work that is left lies inside the runs: make them give it up.
void Scheduler::wait_for_work(Lock& lock) {
    if (ahead_bytes_ < max_ahead_bytes) {
        for (Scanner* scanner : busy_) scanner->set_budget(short_budget);
    }
    changed_.wait(lock);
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
    const DirRef base = request.roots.front()->base();
    // The scanner may put batches before this one, which is in the queue already.
    const BatchPtr following = request.roots.front()->next_;
    const bool grow =
        threads_ < wanted_threads_ && seen_ >= short_budget && next_work() != queue_.end();
    if (grow) threads_++;
    const bool are_waiting = has_waited_;
    const bool watch = seen_ >= short_budget && wanted_threads_ < cache_.threads();

    lock.unlock();
    const auto waits = watch ? std::optional(StorageWaits()) : std::nullopt;
    if (grow) pool_.grow(are_waiting);
    const FdLease lease = cache_.begin_run(base, request.closes);
    request.fd = lease.fd();
    request.error = lease.error();
    Scanner::Outcome outcome = scanner.run(request);
    seen_ += outcome.seen;
    const bool waited = waits && waits->are_many();
    lock.lock();
    std::erase(busy_, &scanner);
    if (waited) {
        has_waited_ = true;
        wanted_threads_ = cache_.threads();
    }

    std::vector<BatchPtr> abandoned;
    for (size_t index = 0; index < request.roots.size(); index++) {
        const BatchPtr& root = request.roots[index];
        if (root->state_ == DirBatch::State::abandoned) abandoned.push_back(root);
        root->state_ = index < outcome.roots_done ? DirBatch::State::done : DirBatch::State::queued;
        if (index >= outcome.roots_done) continue;
        admit(root, root->place_, following.get());
        queue_.erase(root->place_);
        cache_.unwant(*base);
        if (root->task_ == DirBatch::Task::read) cache_.unpin(*base);
    }
    for (auto& [directory, fd] : outcome.kept) cache_.adopt(*directory, fd.release());
    cache_.end_run(request.closes.size());
    for (BatchPtr& root : abandoned) drop(std::move(root));
    changed_.notify_all();
}

// Takes on a batch and all the new ones that hang from it, up to STOP, in depth-first order.
void Scheduler::admit(const BatchPtr& root, Position position, const DirBatch* stop) {
    std::vector<const BatchPtr*> stack = {&root};
    while (!stack.empty()) {
        const BatchPtr& batch = *stack.back();
        stack.pop_back();
        if (!batch || batch.get() == stop) continue;
        ahead_bytes_ -= batch->charged_;
        ahead_bytes_ += batch->charged_ = batch->bytes();
        if (batch->state_ != DirBatch::State::done) cache_.want(*batch->base());
        if (batch->state_ == DirBatch::State::queued) {
            batch->place_ = queue_.insert(position, batch);
            if (batch->task_ == DirBatch::Task::read) cache_.pin(*batch->base());
        }
        stack.push_back(&batch->next_);
        for (const BatchPtr& child : batch->children_ | std::views::reverse)
            stack.push_back(&child);
    }
}

void Scheduler::release(DirBatch& batch) {
    const bool was_full = ahead_bytes_ >= max_ahead_bytes;
    ahead_bytes_ -= std::exchange(batch.charged_, 0);
    if (was_full && ahead_bytes_ < max_ahead_bytes) changed_.notify_all();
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
        if (one->state_ != DirBatch::State::done) cache_.unwant(*one->base());
        stack.push_back(std::move(one->next_));
        std::ranges::move(one->children_, std::back_inserter(stack));
    }
}

}  // namespace ac::fs
