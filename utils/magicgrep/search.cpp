// Every thread does the same: take the next paths into its chunk, scan them, and hand in what to
// print. There is no reader and no writer thread, so two cores are two scanners.
#include "utils/magicgrep/search.h"

#include <unistd.h>

#include "common/cli/main.h"
#include "common/format/quote.h"
#include "common/io/output.h"
#include "common/magic/backends.h"
#include "common/run/ordered_queue.h"
#include "common/run/storage_waits.h"
#include "common/run/thread_pool.h"
#include "utils/magicgrep/identify.h"
#include "utils/magicgrep/path_source.h"

namespace ac::magicgrep {
namespace {

// A ring, an anchor, and the file being read, which takes two while it is opened.
constexpr unsigned min_descriptors_per_thread = 4;
constexpr unsigned max_descriptors_per_thread = min_descriptors_per_thread + magic::ring_batch_size;
// How many chunks may be finished and waiting behind a slow one.
constexpr unsigned backlog = 32;

// What one chunk comes to.
struct Findings {
    std::string text;
    std::vector<std::pair<size_t, Problem>> problems;  // each with its place in the text
    uint64_t items = 0;
    uint64_t selected = 0;
};

std::unique_ptr<magic_rules> compiled(const magic::Patterns& patterns) {
    if (patterns.empty()) return nullptr;
    auto rules = std::make_unique_for_overwrite<magic_rules>();
    magic::compile(patterns, *rules);
    return rules;
}

class Search {
  public:
    explicit Search(const Settings& settings) : settings_(settings) {}

    int run() {
        try {
            work(*job_);
        } catch (...) {
            die_of_exception();
        }
        pool_.join();

        if (settings_.count && !settings_.quiet) output_.write(std::to_string(selected_) + "\n");
        output_.finish();
        engine_.report(items_);
        if (trouble_) return exit_trouble;
        return selected_ > 0 ? exit_selected : exit_none;
    }

  private:
    void work(Job& job) {
        const unsigned open_files =
            std::max(share_.per_thread(), min_descriptors_per_thread) - min_descriptors_per_thread;
        Chunk chunk(job, rules_.get(), {settings_.chunk, open_files, settings_.opens});
        std::optional<Identifier> identifier;
        if (settings_.identify) identifier.emplace(settings_);
        while (const auto ticket = take_paths(chunk)) {
            std::optional<StorageWaits> waits;
            if (may_want_more_threads(chunk)) waits.emplace();
            chunk.scan();
            const std::vector<unsigned> selected = selected_in(chunk);
            if (identifier) identifier->scan(chunk, selected);
            if (waits && waits->are_many()) {
                has_waited_ = true;
                engine_.overlap_waits();
            }
            findings_.complete(*ticket, findings_of(chunk, selected, identifier), backlog,
                               [this](const Findings& found) { print(found); });
        }
    }

    // Asking costs two system calls, which a small chunk would feel.
    bool may_want_more_threads(const Chunk& chunk) const {
        return chunk.size() >= 64 && share_.threads() > engine_.threads() && !has_waited_;
    }

    // Returns the chunk's place in the order, or nothing at the end of the input.
    std::optional<Ticket> take_paths(Chunk& chunk) {
        chunk.clear();
        const std::scoped_lock lock(input_mutex_);
        source_.fill(chunk);
        if (chunk.empty()) return std::nullopt;
        if (!chunk.has_room()) pool_.grow(has_waited_);
        return findings_.reserve();
    }

    std::vector<unsigned> selected_in(const Chunk& chunk) const {
        std::vector<unsigned> selected;
        const int wanted = settings_.invert ? MAGIC_MISS : MAGIC_MATCH;
        for (unsigned index = 0; index < chunk.size(); index++) {
            if (chunk.result(index) == wanted) selected.push_back(index);
        }
        return selected;
    }

    Findings findings_of(Chunk& chunk, std::span<const unsigned> selected,
                         std::optional<Identifier>& identifier) const {
        Findings found;
        for (unsigned index = 0; index < chunk.size(); index++) {
            const int result = chunk.result(index);
            const bool is_selected = !selected.empty() && selected.front() == index;
            if (is_selected) selected = selected.subspan(1);
            found.items++;
            if (result < 0) {
                std::string path;
                if (!settings_.no_messages) chunk.append_path(index, path);
                const Problem problem = {with_cause(quote_if_needed(path), -result)};
                found.problems.emplace_back(found.text.size(), problem);
            } else if (is_selected) {
                found.selected++;
                if (settings_.quiet) return found;
                if (settings_.count) continue;
                identifier ? identifier->append_line(chunk, index, found.text)
                           : chunk.append_path(index, found.text);
                found.text += settings_.json ? '\n' : settings_.delimiter;
            }
        }
        if (chunk.problem()) found.problems.emplace_back(found.text.size(), *chunk.problem());
        return found;
    }

    void print(const Findings& found) {
        const std::string_view text = found.text;
        size_t printed = 0;
        for (const auto& [place, problem] : found.problems) {
            trouble_ = true;
            if (settings_.no_messages && problem.about_a_file) continue;
            output_.write(text.substr(printed, place - printed));
            output_.warn(problem.message);
            printed = place;
        }
        output_.write(text.substr(printed));
        output_.flush();

        items_ += found.items;
        selected_ += found.selected;
        if (settings_.quiet && selected_ > 0) {
            // At once, as grep does: another thread may be waiting for a list that never ends.
            engine_.report(items_);
            _exit(exit_selected);
        }
    }

    const Settings& settings_;
    const std::unique_ptr<magic_rules> rules_ = compiled(settings_.patterns);
    Engine engine_{settings_.run, PathSource::programs_for(settings_)};
    const std::unique_ptr<Job> job_ = engine_.job(magic::magic_backends);
    // The other half is the walk's.
    const DescriptorBudget::Share share_ =
        engine_.descriptors().take({.threads = engine_.threads_when_waiting(engine_.threads()),
                                    .min_per_thread = min_descriptors_per_thread,
                                    .max_per_thread = max_descriptors_per_thread,
                                    .only_half = true});
    std::atomic<bool> has_waited_ = false;

    std::mutex input_mutex_;
    PathSource source_{settings_, engine_};

    OrderedQueue<Findings> findings_;
    Output output_;
    uint64_t items_ = 0;
    uint64_t selected_ = 0;
    bool trouble_ = false;

    ThreadPool pool_{engine_, magic::magic_backends, share_.threads() - 1,
                     [this](Job& own) { work(own); }};
};

}  // namespace

int search(const Settings& settings) { return Search(settings).run(); }

}  // namespace ac::magicgrep
