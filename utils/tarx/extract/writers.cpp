#include "utils/tarx/extract/writers.h"

#include <algorithm>

#include "common/cli/main.h"
#include "common/io/descriptors.h"
#include "utils/tarx/extract/backends.h"

namespace ac::tarx {
namespace {

constexpr size_t max_held_bytes = 24 * Input::chunk_size;

// Two directories, a member and one on the way to the next of these. The reading thread needs as
// many again for its lookups.
constexpr unsigned descriptors_a_thread = 4;

unsigned count_helpers(unsigned threads) {
    if (threads == 1) return 0;
    const unsigned fit = spare_descriptors((threads + 1) * descriptors_a_thread);
    return std::max(fit / descriptors_a_thread, 2U) - 2;
}

// A batch that is half done cannot be waited for, so a failure to run ends the process.
void run(Script& script, Job& job, int archive, Handover& handover) {
    try {
        script.run(job, archive, handover);
    } catch (...) {
        die_of_exception();
    }
}

}  // namespace

Writers::Writers(Engine& engine, int archive, std::function<void(const Batch&)> retire)
    : archive_(archive),
      retire_(std::move(retire)),
      job_(engine.job(unpack_backends)),
      helpers_(count_helpers(engine.threads())),
      pool_(engine, unpack_backends, helpers_, [this](Job& job) { help(job); }) {}

Writers::~Writers() {
    {
        const Lock lock(mutex_);
        stopping_ = true;
    }
    work_.notify_all();
}

void Writers::submit(std::unique_ptr<Batch> batch, bool full) {
    Handover none;
    run_now(batch->directories, none);
    held_bytes_ += batch->held_bytes;
    {
        const Lock lock(mutex_);
        slots_.push_back({std::move(batch)});
    }
    if (full) {
        pool_.grow();
        work_.notify_one();
    }
    const size_t started = pool_.size();
    retire_down_to(started == 0 ? 0 : 2 * started + 4);
}

void Writers::drain() { retire_down_to(0); }

void Writers::run_now(Script& script, Handover& handover) {
    run(script, *job_, archive_, handover);
}

uint64_t Writers::last_with(uint64_t key) const {
    uint64_t last = 0;
    for (const Slot& slot : slots_) {
        const Batch& batch = *slot.batch;
        if (std::ranges::find(batch.keys, key) != batch.keys.end()) last = batch.number;
    }
    return last;
}

bool Writers::write_one(Job& job, Lock& lock) {
    const auto unfinished = [](const Slot& slot) { return slot.state != State::done; };
    const auto oldest = std::ranges::find_if(slots_, unfinished);
    const auto ready = std::find_if(oldest, slots_.end(), [&](const Slot& slot) {
        return slot.state == State::waiting && slot.batch->after < oldest->batch->number;
    });
    if (ready == slots_.end()) return false;
    Slot& slot = *ready;
    Batch& batch = *slot.batch;
    slot.state = State::running;
    lock.unlock();

    Handover handover = batch.from ? *batch.from : Handover{};
    run(batch.members, job, archive_, handover);
    if (batch.to) *batch.to = handover;

    lock.lock();
    slot.state = State::done;
    progress_.notify_one();
    const auto was_held_up = [&](const Slot& other) {
        return other.state == State::waiting && other.batch->after >= batch.number;
    };
    if (std::ranges::any_of(slots_, was_held_up)) work_.notify_all();
    return true;
}

void Writers::help(Job& job) {
    Lock lock(mutex_);
    while (!stopping_) {
        if (!write_one(job, lock)) work_.wait(lock);
    }
}

void Writers::retire_down_to(size_t max_batches) {
    Lock lock(mutex_);
    while (!slots_.empty()) {
        if (slots_.front().state == State::done) {
            const std::unique_ptr<Batch> batch = std::move(slots_.front().batch);
            slots_.pop_front();
            held_bytes_ -= batch->held_bytes;
            lock.unlock();
            retire_(*batch);
            lock.lock();
        } else if (slots_.size() <= max_batches && held_bytes_ <= max_held_bytes) {
            return;
        } else if (!write_one(*job_, lock)) {
            progress_.wait(lock);
        }
    }
}

}  // namespace ac::tarx
