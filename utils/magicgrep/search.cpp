// Every thread does the same: take the next paths into its chunk, scan them, and hand in what to
// print. There is no reader and no writer thread, so two cores are two scanners.
#include "utils/magicgrep/search.h"

#include <unistd.h>

#include <climits>

#include "common/cli/main.h"
#include "common/format/quote.h"
#include "common/io/output.h"
#include "common/run/crew.h"
#include "common/run/in_order.h"
#include "utils/magicgrep/path_list.h"
#include "utils/magicgrep/scan_job.h"

namespace ac::magicgrep {
namespace {

// A ring, and the file being read.
constexpr unsigned descriptors_per_thread = 2;
// How many chunks may be finished and waiting behind a slow one.
constexpr unsigned backlog = 32;

// What one chunk comes to.
struct Findings {
    std::string text;
    std::vector<std::pair<size_t, Problem>> problems;  // each with its place in the text
    uint64_t items = 0;
    uint64_t selected = 0;
};

std::unique_ptr<magic_rules> compiled(const Patterns& patterns) {
    auto rules = std::make_unique_for_overwrite<magic_rules>();
    compile(patterns, *rules);
    return rules;
}

class Search {
  public:
    explicit Search(const Settings& settings)
        : settings_(settings), operands_(settings.operands), engine_(settings.run, {&scan_job}) {}

    int run() {
        const auto runner = engine_.runner(scan_job);
        const unsigned affordable =
            spare_descriptors(engine_.threads() * descriptors_per_thread) / descriptors_per_thread;
        crew_.emplace(engine_, scan_job, std::max(affordable, 1U) - 1,
                      [this](Runner& own) { work(own); });
        try {
            work(*runner);
        } catch (...) {
            die_of_exception();
        }
        crew_->join();

        if (settings_.count && !settings_.quiet) output_.write(std::to_string(selected_) + "\n");
        output_.finish();
        engine_.report(items_);
        if (trouble_) return exit_trouble;
        return selected_ > 0 ? exit_selected : exit_none;
    }

  private:
    void work(Runner& runner) {
        Chunk chunk(runner, *rules_, settings_.chunk);
        while (const auto ticket = take_paths(chunk)) {
            chunk.scan();
            in_order_.submit(*ticket, findings_of(chunk));
        }
    }

    // Returns the chunk's place in the order, or nothing at the end of the input.
    std::optional<uint64_t> take_paths(Chunk& chunk) {
        chunk.clear();
        const std::lock_guard lock(input_mutex_);
        while (!operands_.empty() && chunk.has_room()) {
            const std::string_view operand = operands_.front();
            if (operand == "-") {
                if (!list_) list_.emplace(settings_.delimiter);
                if (list_->fill(chunk)) break;
            } else if (operand.size() < PATH_MAX) {
                chunk.add(operand);
            } else {
                chunk.end_with({with_cause(quote_if_needed(operand), ENAMETOOLONG)});
            }
            operands_ = operands_.subspan(1);
        }
        if (chunk.empty()) return std::nullopt;
        if (!chunk.has_room()) crew_->grow();
        return next_ticket_++;
    }

    Findings findings_of(const Chunk& chunk) const {
        Findings found;
        for (unsigned index = 0; index < chunk.size(); index++) {
            const int result = chunk.result(index);
            found.items++;
            if (result < 0) {
                const Problem problem = {with_cause(quote_if_needed(chunk.path(index)), -result)};
                found.problems.emplace_back(found.text.size(), problem);
            } else if ((result == MAGIC_MATCH) != settings_.invert) {
                found.selected++;
                if (settings_.quiet) return found;
                if (!settings_.count) found.text.append(chunk.path(index)) += settings_.delimiter;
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

    std::mutex input_mutex_;
    std::span<const std::string_view> operands_;
    std::optional<PathList> list_;
    uint64_t next_ticket_ = 0;

    InOrder<Findings> in_order_{backlog, [this](const Findings& found) { print(found); }};
    Output output_;
    uint64_t items_ = 0;
    uint64_t selected_ = 0;
    bool trouble_ = false;

    Engine engine_;
    std::optional<Crew> crew_;
};

}  // namespace

int search(const Settings& settings) { return Search(settings).run(); }

}  // namespace ac::magicgrep
