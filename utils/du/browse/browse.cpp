// One thread draws and takes keys, and at most one task runs beside it: a scan or a deletion. One
// mutex covers the tree and the view. The drawing thread holds it except while it waits for the
// terminal, and a scan takes it for each entry.
#include "utils/du/browse/browse.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <unordered_set>

#include "common/format/quote.h"
#include "common/io/diagnostics.h"
#include "utils/du/browse/deletion.h"
#include "utils/du/browse/draw.h"
#include "utils/du/browse/pages.h"
#include "utils/du/browse/task.h"
#include "utils/du/saved/run.h"
#include "utils/du/tree/scan.h"

namespace ac::du {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

// A task's progress shows soon, and then at this interval, or so rarely that a huge list takes
// only a tenth of the time.
constexpr milliseconds first_update{30};
constexpr milliseconds update_interval{100};
constexpr int time_per_update = 10;

constexpr Key control_l = '\f';

class Browser {
  public:
    Browser(const Settings& settings, SavedScans& scans, Engine& engine)
        : settings_(settings), tree_(scans.tree), engine_(engine), is_saved_(!tree_.empty()) {
        if (scans.baseline) view_.compare_with(*scans.baseline);
        // Under -L an entry may lie behind a link, anywhere.
        if (settings.read_only || settings.follow == Follow::always)
            view_.restriction = "read-only";
        if (is_saved_) view_.restriction = "saved scan";
    }

    // A task may hang on a dead mount, so the terminal is given back before it is awaited.
    ~Browser() { screen_.close(); }
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;

    bool run() {
        std::unique_lock lock(mutex_);
        if (!is_saved_) start_scan(no_node);
        while (!quits_) {
            if (task_ && task_->is_done()) finish_task();
            const Frame frame = update_and_draw();
            std::optional<milliseconds> timeout;
            if (task_) timeout = std::chrono::ceil<milliseconds>(next_update_ - Clock::now());
            lock.unlock();
            screen_.show(frame);
            const std::optional<Key> pressed = screen_.wait_for_key(timeout);
            lock.lock();
            if (pressed) press(*pressed);
        }
        return ok_;
    }

    uint64_t seen() const { return seen_; }

  private:
    Frame update_and_draw() {
        const Clock::time_point start = Clock::now();
        if (task_ && start >= next_update_) is_stale_ = true;
        if (deletion_) {
            view_.activity = fmt::format("Deleting, {} done (x stops)", deletion_->removed());
        }
        if (task_ && task_->stop_requested()) view_.activity = "Stopping";
        if (!is_stale_) return draw(view_, screen_.size());
        refresh();
        Frame frame = draw(view_, screen_.size());
        const Clock::duration interval = tree_.empty() ? first_update : update_interval;
        next_update_ = start + std::max(interval, (Clock::now() - start) * time_per_update);
        return frame;
    }

    void refresh() {
        is_stale_ = false;
        if (deletion_) return;
        tree_.update_open_totals();
        view_.refresh();
    }

    void press(Key pressed) {
        if (is_stale_) refresh();
        view_.message.clear();
        if (pressed == key::hang_up || !is_large_enough(screen_.size())) {
            quits_ = pressed == key::hang_up || pressed == 'q';
        } else if (pressed == control_l) {
            screen_.repaint();
        } else if (deletion_) {
            if (pressed == 'x' || pressed == 'q' || pressed == key::escape) task_->request_stop();
        } else if (view_.page) {
            press_on_page(pressed);
        } else if (view_.search || !run_command(pressed)) {
            view_.press(pressed, body_height(screen_.size()));
        }
    }

    void press_on_page(Key pressed) {
        if (scroll_page(*view_.page, pressed, body_height(screen_.size()))) return;
        view_.page.reset();
        std::vector<NodeId> chosen = std::exchange(to_confirm_, {});
        if (!chosen.empty() && (pressed == 'y' || pressed == 'Y'))
            start_deletion(std::move(chosen));
    }

    bool run_command(Key pressed) {
        switch (pressed) {
            case 'q': quits_ = true; break;
            case 'd': ask_to_delete(); break;
            case 'r': rescan(); break;
            case 'b': run_shell(); break;
            case 'E': view_.page = errors_.page("Errors of the last scan or deletion"); break;
            case 'x':
                if (task_) task_->request_stop();
                break;
            default: return false;
        }
        return true;
    }

    // Why nothing may start now, or nothing.
    std::string obstacle(bool changes_files) const {
        if (is_saved_) return "Not in a saved scan";
        if (changes_files && settings_.read_only) return "Not with --read-only";
        if (changes_files && !view_.restriction.empty()) return "Not with --dereference";
        return task_ ? "Not while the scan runs; x stops it" : "";
    }

    void ask_to_delete() {
        view_.message = obstacle(true);
        if (!view_.message.empty()) return;
        Selection selection = view_.marked;
        if (view_.marks.empty()) {
            if (view_.listing.selected() == no_node) return;
            selection = selection_of(tree_, {view_.listing.selected()});
        }
        if (selection.entries == 0) {
            view_.message = "That was excluded from the scan";
            return;
        }
        view_.page = confirmation_page(view_, selection);
        to_confirm_ = std::move(selection.tops);
    }

    void rescan() {
        view_.message = obstacle(false);
        if (!view_.message.empty()) return;
        // Under -L, what a directory counts for depends on all that came before it.
        start_scan(settings_.follow == Follow::always ? Tree::root : view_.listing.directory());
    }

    void run_shell() {
        view_.message = obstacle(true);
        if (!view_.message.empty()) return;
        const char* variable = getenv("SHELL");
        const std::string shell = variable != nullptr && *variable != '\0' ? variable : "/bin/sh";
        UniqueFd directory;
        try {
            directory = open_scanned_directory(tree_, view_.listing.directory());
        } catch (const Error& error) {
            view_.message = error.what();
            return;
        }
        const int error = screen_.run(shell, directory.get());
        if (error != 0) view_.message = with_cause("Cannot run " + quote_name(shell), error);
    }

    Complain complain() {
        return [this](std::string_view message) {
            const std::scoped_lock lock(mutex_);
            errors_.add(message);
            ok_ = false;
        };
    }

    void start_task(std::function<void(const std::stop_token&)> work) {
        errors_ = {};
        next_update_ = Clock::now() + first_update;
        task_.emplace(screen_, std::move(work));
    }

    void start_scan(NodeId directory) {
        view_.activity = "Scanning (x stops)";
        start_task([this, directory](const std::stop_token& stop) {
            const auto forget = [this, directory] {
                view_.forget_below(directory);
                is_stale_ = true;
            };
            seen_ += scan(tree_, settings_, engine_,
                          {.directory = directory,
                           .complain = complain(),
                           .mutex = &mutex_,
                           .before_emptying = forget,
                           .stop = stop,
                           .generations = view_.restriction.empty()});
        });
    }

    void start_deletion(std::vector<NodeId> chosen) {
        view_.clear_marks();
        deletion_.emplace(tree_, std::move(chosen), engine_, complain());
        start_task([this](const std::stop_token& stop) { deletion_->run(stop); });
    }

    void finish_task() {
        const bool was_stopped = task_->stop_requested();
        if (task_->failure()) std::rethrow_exception(task_->failure());
        task_.reset();
        view_.activity.clear();
        is_stale_ = true;
        if (deletion_) return finish_deletion(was_stopped);
        if (tree_.empty()) {
            throw Error("nothing was scanned in " + quote_name(settings_.operands.at(0)));
        }
        view_.message = was_stopped ? "Stopped; r scans again" : "";
        if (errors_.count() > 0) {
            view_.message = entries_text(errors_.count()) + " could not be read; E lists them";
        }
    }

    void finish_deletion(bool was_stopped) {
        leave_what_is_gone();
        const uint64_t before = view_.options.size_of(tree_.totals(Tree::root));
        deletion_->apply_to(tree_);
        const uint64_t after = view_.options.size_of(tree_.totals(Tree::root));
        const std::string outcome = fmt::format(
            "{}Deleted {}; the total fell by {}", was_stopped ? "Stopped. " : "",
            entries_text(deletion_->removed()), size_text(view_, before - std::min(before, after)));
        deletion_.reset();
        if (errors_.count() == 0) {
            view_.message = outcome;
            return;
        }
        view_.page = errors_.page("Not all was deleted");
        view_.page->lines.insert(view_.page->lines.begin(), {outcome + ".", ""});
        view_.page->footer += "; r then shows what has changed";
    }

    // The directory on show may lie under one that was marked.
    void leave_what_is_gone() {
        std::unordered_set<NodeId> way;
        for (NodeId id = view_.listing.directory(); id != no_node; id = tree_.parent(id)) {
            way.insert(id);
        }
        NodeId outermost = no_node;
        for (const NodeId id : deletion_->gone()) {
            if (way.contains(id) && (outermost == no_node || is_below(tree_, outermost, id))) {
                outermost = id;
            }
        }
        if (outermost != no_node) view_.listing.open(tree_.parent(outermost));
    }

    const Settings& settings_;
    Tree& tree_;
    Engine& engine_;
    const bool is_saved_;
    Screen screen_;

    std::mutex mutex_;
    View view_{settings_, tree_};
    bool is_stale_ = true;  // the view, which must be refreshed before it is used
    Clock::time_point next_update_;
    std::vector<NodeId> to_confirm_;
    ErrorLog errors_;
    bool ok_ = true;
    bool quits_ = false;
    std::atomic<uint64_t> seen_ = 0;

    std::optional<Deletion> deletion_;
    std::optional<Task> task_;  // last, since it uses the rest until it has been awaited
};

// Says what is wrong while the message can still be read.
void check_operand(const Settings& settings) {
    const std::string path(settings.operands.at(0));
    struct stat status{};
    const int error = stat(path.c_str(), &status) != 0 ? errno : 0;
    if (error != 0 || !S_ISDIR(status.st_mode)) {
        throw Error(with_cause("cannot browse " + quote_name(path), error != 0 ? error : ENOTDIR));
    }
    if (settings.excluded.matches(path)) {
        throw Error("cannot browse " + quote_name(path) + ": it is excluded");
    }
}

}  // namespace

bool browse(const Settings& settings) {
    if (!settings.import_from) check_operand(settings);
    SavedScans scans(settings);
    Engine engine(settings.run, {&fs::walk_backends});
    std::optional<Browser> browser(std::in_place, settings, scans, engine);
    const bool ok = browser->run();
    const uint64_t seen = browser->seen();
    browser.reset();
    engine.report(seen);
    return ok;
}

}  // namespace ac::du
