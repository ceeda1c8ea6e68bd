#include "common/fs/ops/writers.h"

#include <algorithm>

#include "common/cli/main.h"
#include "common/fs/ops/backends.h"

namespace ac::fs {
namespace {

constexpr size_t max_queued_bytes = 24 * 1024 * 1024;

// Two directories, a file and one on the way to the next of these. The planning thread needs as
// many again for its lookups.
constexpr unsigned descriptors_per_writer = 4;

// Counting the spare descriptors takes system calls, and a lone thread has no use for the answer.
std::optional<DescriptorBudget::Share> take_writers_share(Engine& engine) {
    if (engine.threads() == 1) {
        engine.descriptors().reserve(2 * descriptors_per_writer);
        return std::nullopt;
    }
    return engine.descriptors().take({.threads = engine.threads(),
                                      .min_per_thread = descriptors_per_writer,
                                      .max_per_thread = descriptors_per_writer,
                                      .extra = descriptors_per_writer});
}

// A batch that is half done cannot be waited for, so a failure to run ends the process.
void run_or_die(Script& script, Job& job, ResumeState& state) {
    try {
        script.run(job, state);
    } catch (...) {
        die_of_exception();
    }
}

auto batch_runner(Job& job) {
    return [&job](const std::unique_ptr<Batch>& batch) {
        ResumeState state = batch->from ? std::move(*batch->from) : ResumeState{};
        run_or_die(batch->files, job, state);
        if (batch->to) *batch->to = std::move(state);
    };
}

}  // namespace

Writers::Writers(Engine& engine, std::function<void(const Batch&)> retire)
    : retire_(std::move(retire)),
      job_(engine.job(unpack_backends)),
      share_(take_writers_share(engine)),
      pool_(engine, unpack_backends, max_helpers(),
            [this](Job& job) { queue_.serve(batch_runner(job)); }) {}

void Writers::submit(std::unique_ptr<Batch> batch, bool full) {
    ResumeState none;
    run_now(batch->directories, none);
    held_bytes_ += batch->held_bytes;
    const Ticket after = batch->after;
    queue_.push(std::move(batch), after);
    if (full) {
        pool_.grow();
        queue_.wake_helper();
    }
    const size_t started = pool_.size();
    retire_down_to(started == 0 ? 0 : 2 * started + 4);
}

void Writers::run_now(Script& script, ResumeState& state) { run_or_die(script, *job_, state); }

Ticket Writers::last_with(uint64_t key) const {
    return queue_.find_last([key](const std::unique_ptr<Batch>& batch) {
        return std::ranges::find(batch->keys, key) != batch->keys.end();
    });
}

void Writers::retire_down_to(size_t max_batches) {
    while (queue_.size() > 0) {
        const bool must_wait = queue_.size() > max_batches || held_bytes_ > max_queued_bytes;
        const auto batch = must_wait ? queue_.pop(batch_runner(*job_)) : queue_.try_pop();
        if (!batch) return;
        held_bytes_ -= (*batch)->held_bytes;
        retire_(**batch);
    }
}

}  // namespace ac::fs
