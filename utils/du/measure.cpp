// Every decision that depends on order is taken here, on one thread, in GNU's order: who is
// charged for a hard link, what an earlier operand has covered, what is printed when. The walker's
// threads only read ahead.
#include "utils/du/measure.h"

#include <unistd.h>

#include "common/format/quote.h"
#include "common/walk/backends.h"
#include "common/walk/inode_set.h"
#include "common/walk/traversal.h"
#include "utils/du/mount_points.h"
#include "utils/du/operands.h"
#include "utils/du/progress.h"
#include "utils/du/report.h"

namespace ac::du {
namespace {

using walk::Entry;
using walk::Traversal;

constexpr uint64_t block_bytes = 512;
// How long a line may wait in the buffer while the walk goes on.
constexpr std::chrono::milliseconds max_delay{50};

// Whether a file with a single link can be met twice.
bool anything_can_repeat(const Settings& settings) {
    return settings.files_from || settings.operands.size() > 1 ||
           settings.follow == Follow::everything;
}

walk::NameFilter exclusions_in(const walk::Directory& directory, const fs::GlobSet& excluded) {
    std::string path = directory.path();
    const size_t length = path.size();
    return [&excluded, length, path = std::move(path)](std::string_view name) mutable {
        path.resize(length);
        walk::append_component(path, name);
        return excluded.matches(path);
    };
}

walk::Request request_for(const Settings& settings) {
    walk::Request request = {.time = settings.time.value_or(WALK_MTIME), .order = walk::Order::gnu};
    // Leaving out the times saves a fortieth of the walk.
    if (!settings.time) request.stat_mask &= ~(STATX_ATIME | STATX_MTIME | STATX_CTIME);
    if (settings.follow == Follow::everything) request.flags |= WALK_FOLLOW;
    if (settings.count_links) request.flags |= WALK_SUM_LINKED;
    if (!settings.excluded.empty()) {
        request.filter_for = [&](const walk::Directory& directory) {
            return exclusions_in(directory, settings.excluded);
        };
    }
    if ((!settings.all || settings.max_depth <= 0) &&
        (settings.count_links || !anything_can_repeat(settings))) {
        request.flags |= WALK_SUM;
    }
    return request;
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
            traversal_.start(batch->paths, settings_.follow != Follow::nothing);
            for (Traversal::Event event{}; (event = traversal_.next()) != Traversal::Event::end;) {
                event == Traversal::Event::entry ? meet() : leave();
            }
            if (!batch->problem.empty()) complain(batch->problem);
            output_.flush();
        }
        if (progress_) progress_->finish(total_);
        report_->finish(total_);
        output_.finish();
        engine_.report(walker_.seen());
        return ok_;
    }

  private:
    // A directory that is being added up.
    struct Level {
        Usage own;  // itself and its files
        Usage below;
    };

    void meet() {
        const Entry& entry = traversal_.entry();
        if (!counts(entry)) return traversal_.skip();
        const Usage usage = usage_of(entry);
        total_ += usage;
        if (S_ISDIR(entry.mode)) {
            levels_.push_back({.own = usage});
            return keep_user_posted();
        }
        if (!levels_.empty()) levels_.back().own += usage;
        if (settings_.all || levels_.empty()) show(usage);
        if (total_.inodes % 1024 == 0) keep_user_posted();
    }

    bool counts(const Entry& entry) {
        if (entry.error != 0) {
            const std::string what = "cannot access " + quote_name(traversal_.path());
            const bool dangling = (entry.flags & WALK_BROKEN_LINK) != 0 && entry.error == ENOENT;
            complain(dangling ? what : with_cause(what, entry.error));
            return false;
        }
        if (levels_.empty()) operand_device_ = entry.dev;
        if (settings_.one_file_system && entry.dev != operand_device_) return false;

        const bool can_repeat = anything_can_repeat_ || (entry.nlink > 1 && !S_ISDIR(entry.mode));
        if (can_repeat && !settings_.count_links && !counted_.insert(entry.dev, entry.ino)) {
            return false;
        }
        if (is_corrupt_cycle()) {
            complain(
                "WARNING: Circular directory structure.\nThis almost certainly means that you have "
                "a corrupted file system.\nNOTIFY YOUR SYSTEM MANAGER.\nThe following directory is "
                "part of the cycle:\n  " +
                quote_if_needed(traversal_.path()) + "\n");
        }
        return traversal_.cycle() == Traversal::Cycle::none;
    }

    // Only statx, from Linux 5.8, tells the walk of a bind mount, so ask the mount table too.
    bool is_corrupt_cycle() {
        if (traversal_.cycle() != Traversal::Cycle::in_file_system ||
            settings_.follow == Follow::everything) {
            return false;
        }
        if (!mounts_) mounts_.emplace();
        return !mounts_->any_on_path(traversal_.path(), traversal_.operand_length(),
                                     traversal_.cycle_start());
    }

    void leave() {
        const Traversal::Contents& contents = traversal_.contents();
        if (contents.error != 0) {
            const std::string& path = traversal_.path();
            complain(with_cause(contents.had_entries ? quote_if_needed(path)
                                                     : "cannot read directory " + quote_name(path),
                                contents.error));
        }
        Level level = levels_.back();
        levels_.pop_back();
        const Usage summed = usage_of(contents.summed);
        total_ += summed;
        level.own += summed;
        level.below += level.own;
        show(settings_.separate_directories ? level.own : level.below);
        if (levels_.empty()) return output_.flush();
        levels_.back().below += level.below;
    }

    Usage usage_of(const Entry& entry) const {
        return {settings_.apparent_size ? walk::apparent_size(entry) : entry.blocks * block_bytes,
                1,
                {entry.seconds, entry.nanoseconds}};
    }

    Usage usage_of(const walk_totals& summed) const {
        if (summed.count == 0) return {};
        return {settings_.apparent_size ? summed.bytes : summed.blocks * block_bytes,
                summed.count,
                {summed.seconds, summed.nanoseconds}};
    }

    void show(const Usage& usage) {
        const size_t depth = levels_.size();
        if (depth > 0 && std::cmp_greater(depth, settings_.max_depth)) return;
        const uint64_t amount = usage.amount(settings_.inodes);
        const auto threshold = static_cast<uint64_t>(settings_.threshold);
        if (settings_.threshold < 0 ? amount > -threshold : amount < threshold) return;
        report_->add({traversal_.path(), usage, depth, traversal_.entry().mode});
    }

    void complain(std::string_view message) {
        ok_ = false;
        output_.warn(message);
    }

    void keep_user_posted() {
        const Progress::Time time = LiveLine::now();
        if (time - last_flush_ >= max_delay && !output_.text().empty()) {
            output_.flush();
            last_flush_ = time;
        }
        if (progress_) progress_->show(time, total_, traversal_.path());
    }

    const Settings& settings_;
    const bool anything_can_repeat_ = anything_can_repeat(settings_);
    Operands operands_{settings_};
    Engine engine_{settings_.run, {&walk::walk_backends}};
    walk::Walker walker_{engine_, request_for(settings_), engine_.threads()};
    Traversal traversal_{walker_};

    std::vector<Level> levels_;
    walk::InodeSet counted_;
    std::optional<MountPoints> mounts_;
    uint32_t operand_device_ = 0;
    Usage total_ = {.latest = {0, 0}};  // GNU's grand total is never older than 1970
    bool ok_ = true;

    Output output_;
    Progress::Time last_flush_ = LiveLine::now();
    std::optional<Progress> progress_;
    const std::unique_ptr<Report> report_ = settings_.top
                                                ? make_top_report(settings_, output_)
                                                : std::make_unique<LineReport>(settings_, output_);
};

}  // namespace

bool measure(const Settings& settings) { return Measurement(settings).run(); }

}  // namespace ac::du
