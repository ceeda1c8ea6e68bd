// GNU rm's rules, applied to each visit in GNU's order. If no question can come up, the walk has
// removed most entries by then, in parallel; otherwise it touches nothing ahead of its visit.
#include "utils/rmx/removal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "common/format/quote.h"
#include "common/fs/path.h"
#include "common/fs/remove.h"
#include "common/io/live_line.h"
#include "common/io/output.h"
#include "common/io/prompt.h"
#include "utils/rmx/prompts.h"

namespace ac::rmx {
namespace {

using fs::Event;
using fs::Visit;

// The messages that refuse a directory as an operand, if any.
std::vector<std::string> refusals(const Settings& settings, std::string_view path,
                                  const fs::Entry& entry) {
    const std::string name = quote_name(path);
    if (const std::string_view leaf = fs::last_component(path); leaf == "." || leaf == "..") {
        return {"refusing to remove '.' or '..' directory: skipping " + name};
    }
    struct stat other{};
    if (settings.preserve_root) {
        if (lstat("/", &other) != 0) return {with_cause("failed to get attributes of '/'", errno)};
        if (other.st_ino == entry.ino && other.st_dev == fs::device_of(entry.dev)) {
            return {"it is dangerous to operate recursively on " + name +
                        (path == "/" ? "" : " (same as '/')"),
                    "use --no-preserve-root to override this failsafe"};
        }
    }
    if (!settings.preserve_mount_points) return {};
    if (const std::string parent = fs::join_path(path, ".."); lstat(parent.c_str(), &other) != 0) {
        return {"failed to stat " + quote_name(parent) + ": skipping " + name};
    }
    if (other.st_dev == fs::device_of(entry.dev)) return {};
    return {"skipping " + name + ", since it's on a different device",
            "and --preserve-root=all is in effect"};
}

fs::WalkOptions walk_options_for(const Settings& settings) {
    fs::WalkOptions options = {.fields = STATX_MODE | STATX_UID | STATX_SIZE,
                               .max_depth = settings.recursive ? UINT_MAX : 0,
                               .one_file_system = settings.one_file_system};
    options.prepare = [&settings](fs::DirBatch& batch) {
        if (batch.directory->depth() > 0) return;
        for (fs::Entry& entry : batch.entries) {
            if ((entry.flags & WALK_SUBDIRECTORY) != 0 &&
                !refusals(settings, batch.name(entry), entry).empty()) {
                entry.flags &= ~WALK_SUBDIRECTORY;
            }
        }
    };
    return options;
}

class Removal {
  public:
    explicit Removal(const Settings& settings) : settings_(settings) {
        output_.defer_errors();
        if (settings.progress)
            output_.before_flush([&line = progress_.emplace()] { line.erase(); });
    }

    bool run() {
        const size_t count = settings_.operands.size();
        if (settings_.prompt_once && (settings_.recursive || count > 3) &&
            !ask(fmt::format("remove {} argument{}{}", count, count == 1 ? "" : "s",
                             settings_.recursive ? " recursively" : ""))) {
            return true;
        }
        fs::Walk walk(engine_, choose_walk());
        for (std::span rest = settings_.operands; !rest.empty();) {
            const size_t together = asks_ ? rest.size() : fs::count_independent(rest);
            walk.start(rest.first(together));
            rest = rest.subspan(together);
            while (const Visit* visit = walk.next()) {
                if (visit->event == Event::pre && !enter(*visit)) walk.prune();
                if (visit->event != Event::pre) finish(*visit);
                show_progress(*visit);
            }
        }
        output_.finish();
        if (progress_ && !progress_->is_on_terminal()) progress_->leave(summary() + ", done");
        engine_.report(walk.seen());
        return ok_;
    }

  private:
    fs::WalkOptions choose_walk() {
        fs::WalkOptions options = walk_options_for(settings_);
        asks_ = may_ask(engine_, settings_, options);
        if (asks_) {
            options.read_ahead = fs::ReadAhead::none;
        } else {
            options.removes = true;
            options.stat_types = 0;
            if (!settings_.verbose && !progress_) options.filter = fs::Filter(fs::Filter::omit);
        }
        return options;
    }

    // Returns whether to go on with the directory.
    bool enter(const Visit& visit) {
        kept_depth_ = std::min(kept_depth_, visit.depth);
        if (!settings_.recursive) {
            settings_.empty_directories ? finish(visit) : void(cannot_remove(visit, EISDIR));
            return false;
        }
        if (visit.depth == 0 && (visit.entry->flags & WALK_SUBDIRECTORY) == 0) {
            const std::vector<std::string> messages = refusals(settings_, visit.path, *visit.entry);
            for (const std::string& message : messages) fail(visit, message);
            if (!messages.empty()) return false;
        }
        if (!asks_) return true;
        const Question question = question_about(visit, settings_);
        if (question.error != 0) return cannot_remove(visit, question.error);
        if (!question.text.empty() && !ask(question.text)) {
            kept_depth_ = visit.depth;
            return false;
        }
        if (question.is_to_remove) remove(visit);
        return !question.is_to_remove;
    }

    void finish(const Visit& visit) {
        const std::string& path = visit.path;
        if (visit.cycle != fs::Cycle::none) return fail(visit, fs::cycle_warning(path));
        if (visit.event == Event::post) {
            if (visit.contents.error != 0 && visit.contents.had_entries) {
                return fail(visit, with_cause("traversal failed: " + quote_if_needed(path),
                                              visit.contents.error));
            }
            if (settings_.one_file_system && visit.entry->dev != visit.operand_dev) {
                return fail(visit,
                            "skipping " + quote_name(path) + ", since it's on a different device");
            }
            if (visit.depth < kept_depth_) return;
        }
        if (asks_) {
            const Question question = question_about(visit, settings_);
            if (question.error != 0) {
                // GNU still tries the directories above this one.
                const unsigned kept_depth = kept_depth_;
                cannot_remove(visit, question.error);
                kept_depth_ = kept_depth;
                return;
            }
            if (!question.text.empty() && !ask(question.text)) return;
        }
        remove(visit);
    }

    void remove(const Visit& visit) {
        int error = fs::remove(visit);
        if (error == 0) {
            removed_++;
            if (!settings_.verbose) return;
            output_.write(visit.event == Event::entry ? "removed " : "removed directory ");
            append_quoted(output_.text(), visit.path, QuotingStyle::shell_escape_always);
            return output_.write("\n");
        }
        if (error == EROFS && visit.entry->error == ENOENT) error = ENOENT;
        if (settings_.ignore_missing &&
            (error == ENOENT || error == ENOTDIR || error == EINVAL || error == EILSEQ)) {
            return;
        }
        // That a directory could not be read says more than that it is not empty.
        if (visit.event == Event::post && visit.contents.error != 0 &&
            (error == ENOTEMPTY || error == EEXIST || error == ENOTDIR || error == EISDIR)) {
            error = visit.contents.error;
        }
        cannot_remove(visit, error);
    }

    bool cannot_remove(const Visit& visit, int error) {
        fail(visit, with_cause("cannot remove " + quote_name(visit.path), error));
        return false;
    }

    void fail(const Visit& visit, std::string_view message) {
        output_.warn(message);
        ok_ = false;
        kept_depth_ = visit.depth;
    }

    bool ask(const std::string& question) {
        if (on_terminal_) output_.flush();
        if (progress_) progress_->erase();
        return ask_user(fmt::format("{}: {}? ", program_invocation_name, question));
    }

    std::string summary() const { return fmt::format("{} removed", removed_); }

    void show_progress(const Visit& visit) {
        if (!on_terminal_ && !progress_) return;
        const LiveLine::Time now = LiveLine::now();
        if (on_terminal_ && std::exchange(last_flush_, now) != now) output_.flush();
        if (progress_ && progress_->is_due(now))
            progress_->show(now, summary() + ", in " + quote_name(visit.path));
    }

    const Settings& settings_;
    Engine engine_{settings_.run, {&fs::remove_backends, &fs::walk_backends}};
    bool asks_ = false;
    // The directories above this depth hold something that stays, so they stay without a word.
    unsigned kept_depth_ = 0;
    uint64_t removed_ = 0;
    bool ok_ = true;

    Output output_;
    const bool on_terminal_ = settings_.verbose && isatty(STDOUT_FILENO) != 0;
    LiveLine::Time last_flush_{};
    std::optional<LiveLine> progress_;
};

}  // namespace

bool remove_operands(const Settings& settings) { return Removal(settings).run(); }

}  // namespace ac::rmx
