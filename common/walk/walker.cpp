#include "common/walk/walker.h"

#include <algorithm>
#include <ranges>

#include "common/run/storage_waits.h"
#include "common/walk/backends.h"

namespace ac::walk {
namespace {

constexpr size_t max_ahead_bytes = 12 << 20;
constexpr size_t max_roots = 128;
// Entries a job. It is short while a thread has nothing to do, and at first: a walk that outlasts
// one such job is worth a thread, and should not wait long for it.
constexpr unsigned short_budget = 256;
constexpr unsigned full_budget = 2048;

}  // namespace

Walker::Walker(Engine& engine, Request request, unsigned threads, unsigned spare_descriptors)
    : request_(std::move(request)),
      job_(engine.job(walk_backends)),
      scanner_(*job_, request_),
      descriptors_(engine.threads_when_waiting(threads), spare_descriptors),
      wanted_threads_(std::min(threads, descriptors_.threads())),
      pool_(engine, walk_backends, descriptors_.threads() - 1, [this](Job& own) { help(own); }) {}

Walker::~Walker() {
    {
        const Lock lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    pool_.join();
}

PartPtr Walker::start(std::span<const std::string_view> paths, bool follow) {
    const auto names = std::make_shared<Names>();
    for (const std::string_view path : paths) names->add(0, 0, path);
    Part like;
    like.directory = top_;
    like.follow_operands_ = follow;
    PartPtr first = Scanner::parts_for(like, names, 0, paths.size(), nullptr);
    const Lock lock(mutex_);
    admit(first, queue_.end(), nullptr);
    return first;
}

void Walker::wait(const PartPtr& part) {
    Lock lock(mutex_);
    if (part->state_ == Part::State::held) {
        part->state_ = Part::State::queued;
        part->place_ = queue_.insert(queue_.begin(), part);
    }
    while (part->state_ != Part::State::done) {
        const auto place = part->state_ == Part::State::queued ? part->place_ : next_work();
        if (place == queue_.end()) {
            wait_for_work(lock);
        } else {
            work(lock, scanner_, place);
        }
    }
    release(*part);
}

void Walker::discard(PartPtr part) {
    const Lock lock(mutex_);
    drop(std::move(part));
}

void Walker::help(Job& job) {
    Scanner scanner(job, request_);
    Lock lock(mutex_);
    while (!stopping_) {
        const auto place = next_work();
        if (place == queue_.end()) {
            wait_for_work(lock);
        } else {
            work(lock, scanner, place);
        }
    }
}

// If the queue is empty, the work that is left lies inside the running jobs: make them give it up.
void Walker::wait_for_work(Lock& lock) {
    if (ahead_bytes_ < max_ahead_bytes) {
        for (Scanner* scanner : busy_) scanner->set_budget(short_budget);
    }
    changed_.wait(lock);
}

Walker::Place Walker::next_work() {
    if (ahead_bytes_ >= max_ahead_bytes) return queue_.end();
    return std::ranges::find(queue_, Part::State::queued, &Part::state_);
}

// Takes siblings along, as a job may well get through many, but leaves each thread as many.
std::vector<PartPtr> Walker::claim(Place first) {
    const size_t threads = wanted_threads_;
    const auto goes_along = [&](const Part& part) {
        return part.state_ == Part::State::queued && part.task_ == Part::Task::open &&
               &part.base() == &(*first)->base();
    };
    size_t siblings = 0;
    for (auto place = first; place != queue_.end() && goes_along(**place); place++) {
        if (++siblings == max_roots * threads) break;
    }
    std::vector<PartPtr> roots(first, std::next(first, std::max<long>(siblings / threads, 1)));
    for (const PartPtr& root : roots) root->state_ = Part::State::running;
    return roots;
}

void Walker::work(Lock& lock, Scanner& scanner, Place first) {
    Scanner::Work work_ = {.roots = claim(first), .descriptors = descriptors_.allowance()};
    scanner.set_budget(seen_ < short_budget ? short_budget : full_budget);
    busy_.push_back(&scanner);
    Directory& base = work_.roots.front()->base();
    // The scanner may put parts before this one, which is in the queue already.
    const PartPtr following = work_.roots.front()->next;
    work_.fd = descriptors_.begin_job(base, work_.closes);
    if (work_.fd == -1) work_.error = errno;
    const bool grow =
        threads_ < wanted_threads_ && seen_ >= short_budget && next_work() != queue_.end();
    if (grow) threads_++;
    const bool are_waiting = has_waited_;
    const bool watch = seen_ >= short_budget && wanted_threads_ < descriptors_.threads();

    lock.unlock();
    const auto waits = watch ? std::optional(StorageWaits()) : std::nullopt;
    if (grow) pool_.grow(are_waiting);
    const Scanner::Outcome outcome = scanner.run(work_);
    seen_ += outcome.seen;
    const bool waited = waits && waits->are_many();
    lock.lock();
    std::erase(busy_, &scanner);
    if (waited) {
        has_waited_ = true;
        wanted_threads_ = descriptors_.threads();
    }

    std::vector<PartPtr> abandoned;
    for (size_t index = 0; index < work_.roots.size(); index++) {
        const PartPtr& root = work_.roots[index];
        if (root->state_ == Part::State::abandoned) abandoned.push_back(root);
        root->state_ = index < outcome.roots_done ? Part::State::done : Part::State::queued;
        if (index >= outcome.roots_done) continue;
        admit(root, root->place_, following.get());
        queue_.erase(root->place_);
        descriptors_.unwant(base);
        if (root->task_ == Part::Task::read) descriptors_.unpin(base);
    }
    for (const auto& [directory, fd] : outcome.kept) descriptors_.adopt(*directory, fd);
    descriptors_.end_job(base, work_.closes.size());
    for (PartPtr& root : abandoned) drop(std::move(root));
    changed_.notify_all();
}

// Takes on a part and all the new ones that hang from it, up to STOP, in depth-first order.
void Walker::admit(const PartPtr& root, Place place, const Part* stop) {
    std::vector<const PartPtr*> stack = {&root};
    while (!stack.empty()) {
        const PartPtr& part = *stack.back();
        stack.pop_back();
        if (!part || part.get() == stop) continue;
        ahead_bytes_ -= part->charged_;
        ahead_bytes_ += part->charged_ = part->bytes();
        if (part->state_ != Part::State::done) Descriptors::want(part->base());
        if (part->state_ == Part::State::queued) {
            part->place_ = queue_.insert(place, part);
            if (part->task_ == Part::Task::read) Descriptors::pin(part->base());
        }
        stack.push_back(&part->next);
        for (const PartPtr& child : part->children_ | std::views::reverse) stack.push_back(&child);
    }
}

void Walker::release(Part& part) {
    const bool was_full = ahead_bytes_ >= max_ahead_bytes;
    ahead_bytes_ -= std::exchange(part.charged_, 0);
    if (was_full && ahead_bytes_ < max_ahead_bytes) changed_.notify_all();
}

void Walker::drop(PartPtr part) {
    std::vector<PartPtr> stack = {std::move(part)};
    while (!stack.empty()) {
        const PartPtr one = std::move(stack.back());
        stack.pop_back();
        if (!one) continue;
        if (one->state_ == Part::State::running) {
            // Its thread drops it, and what follows it, when the job ends.
            one->state_ = Part::State::abandoned;
            continue;
        }
        release(*one);
        if (one->state_ == Part::State::queued) {
            queue_.erase(one->place_);
            if (one->task_ == Part::Task::read) descriptors_.unpin(one->base());
        }
        if (one->state_ != Part::State::done) descriptors_.unwant(one->base());
        stack.push_back(std::move(one->next));
        std::ranges::move(one->children_, std::back_inserter(stack));
    }
}

}  // namespace ac::walk
