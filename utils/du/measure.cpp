// Every decision that depends on order is taken here, on one thread, in GNU's order: who is
// charged for a hard link, what an earlier operand has covered, what is printed when. The walk's
// threads only read ahead.
#include "utils/du/measure.h"

#include <unistd.h>

#include "utils/du/counting.h"
#include "utils/du/operands.h"
#include "utils/du/progress.h"
#include "utils/du/report.h"
#include "utils/du/top/df_comparison.h"

namespace ac::du {
namespace {

using fs::Entry;
using fs::Visit;

// How long a line may wait in the buffer while the walk goes on.
constexpr std::chrono::milliseconds max_delay{50};

fs::WalkOptions walk_options_for(const Settings& settings) {
    fs::WalkOptions options = counting_walk_options(settings);
    options.fields |= settings.time.value_or(0);
    // A file that is not shown, and that cannot be met twice, need only be added up.
    if (settings.all && settings.max_depth > 0) return options;
    if (settings.count_links) {
        options.filter = fs::totals_of_files(INT64_MAX);
    } else if (!anything_can_repeat(settings)) {
        options.filter = fs::totals_of_files(1);
    }
    return options;
}

class Measurement {
  public:
    explicit Measurement(const Settings& settings) : settings_(settings) {
        if (settings.progress || (settings.top && isatty(STDERR_FILENO) != 0)) {
            progress_.emplace();
            output_.before_flush([this] { progress_->erase(); });
        }
    }

    bool run() {
        while (const auto batch = operands_.next()) {
            walk_.start(batch->paths);
            while (const Visit* visit = walk_.next()) {
                visit->event == fs::Event::post ? leave(*visit) : meet(*visit);
            }
            if (!batch->problem.empty()) complain(batch->problem);
            output_.flush();
        }
        if (progress_) progress_->finish(total_);
        report_->finish({.path = "total", .usage = total_});
        output_.finish();
        engine_.report(walk_.seen());
        return ok_;
    }

  private:
    // A directory that is being added up.
    struct Level {
        Usage own;  // itself and its files
        Usage below;
        uint64_t first = 0;  // as in Line
    };

    void meet(const Visit& visit) {
        const Entry& entry = *visit.entry;
        if (counter_.admit(visit) != Verdict::counts) return walk_.prune();
        const Usage usage = du::usage_of(entry, settings_);
        const uint64_t number = total_.inodes;
        total_ += usage;
        if (df_) df_->add(visit);
        if (S_ISDIR(entry.mode)) {
            levels_.push_back({.own = usage, .first = number});
            return keep_user_posted(visit);
        }
        if (!levels_.empty()) levels_.back().own += usage;
        if (settings_.all || levels_.empty()) show(visit, usage, number);
        if (total_.inodes % 1024 == 0) keep_user_posted(visit);
    }

    void leave(const Visit& visit) {
        counter_.leave(visit);
        Level level = levels_.back();
        levels_.pop_back();
        const Usage summed = usage_of(visit.contents.omitted);
        total_ += summed;
        if (df_) df_->add(visit);
        level.own += summed;
        level.below += level.own;
        show(visit, settings_.separate_directories ? level.own : level.below, level.first);
        if (levels_.empty()) return output_.flush();
        levels_.back().below += level.below;
    }

    Usage usage_of(const walk_totals& summed) const {
        if (summed.count == 0) return {};
        return {settings_.apparent_size ? summed.bytes : summed.blocks * block_bytes,
                summed.count,
                {summed.seconds, summed.nanoseconds}};
    }

    void show(const Visit& visit, const Usage& usage, uint64_t first) {
        const size_t depth = levels_.size();
        if (!is_selected(settings_, depth, usage.amount(settings_.inodes))) return;
        report_->add({visit.path, usage, depth, visit.entry->mode, first, total_.inodes});
    }

    void complain(std::string_view message) {
        ok_ = false;
        output_.warn(message);
    }

    void keep_user_posted(const Visit& visit) {
        const Progress::Time time = LiveLine::now();
        if (time - last_flush_ >= max_delay && !output_.text().empty()) {
            output_.flush();
            last_flush_ = time;
        }
        if (progress_) progress_->show(time, total_, visit.path);
    }

    const Settings& settings_;
    Operands operands_{settings_};
    Engine engine_{settings_.run, {&fs::walk_backends}};
    fs::Walk walk_{engine_, walk_options_for(settings_)};
    Counter counter_{settings_, walk_, [this](std::string_view message) { complain(message); }};

    std::vector<Level> levels_;
    Usage total_ = {.latest = {0, 0}};  // GNU's grand total is never older than 1970
    bool ok_ = true;

    Output output_;
    Progress::Time last_flush_ = LiveLine::now();
    std::optional<Progress> progress_;
    const std::unique_ptr<DfComparison> df_ = DfComparison::make_if_wanted(settings_);
    const std::unique_ptr<Report> report_ = make_report(settings_, output_, df_.get());
};

}  // namespace

bool measure(const Settings& settings) { return Measurement(settings).run(); }

}  // namespace ac::du
