// An entry passes through three places, each of which takes the expression as far as it can: the
// walk's filter (plan.h), the thread that read it (prepare.h), and this one, which has the entries
// in order, and alone prints, runs commands and deletes.
#include "utils/findx/search.h"

#include "common/format/quote.h"
#include "common/fs/gitignore.h"
#include "common/fs/remove.h"
#include "common/fs/walk.h"
#include "utils/findx/evaluate.h"
#include "utils/findx/long_format.h"
#include "utils/findx/plan.h"
#include "utils/findx/prepare.h"
#include "utils/findx/start_points.h"

namespace ac::findx {
namespace {

std::vector<Command*> commands_in(const Expression& steps) {
    std::vector<Command*> commands;
    for (const Step& step : steps) {
        if (const auto* execute = std::get_if<Execute>(&step.primary))
            commands.push_back(execute->command.get());
    }
    return commands;
}

class Search {
  public:
    Search(const Settings& settings, Sinks& sinks) : settings_(settings), sinks_(sinks) {}

    void run() {
        while (!quit_) {
            const std::vector<std::string_view> paths = start_points_.next();
            if (paths.empty()) break;
            walk_.start(paths);
            for (const fs::Visit* visit = nullptr; !quit_ && (visit = walk_.next()) != nullptr;)
                take(*visit);
        }
        for (Command* command : commands_) command->flush();
        sinks_.finish();
        engine_.report(walk_.seen());
    }

  private:
    fs::WalkOptions with_hooks(fs::WalkOptions options) {
        if (settings_.gitignore)
            options.excluder_for =
                std::bind_front(&fs::Gitignore::excluder_for, &gitignore_.emplace());
        if (options.read_ahead != fs::ReadAhead::none) {
            options.prepare = [this](fs::DirBatch& batch) { prepare(batch, settings_, options_); };
        }
        // Every directory that is entered ends a batch of -execdir.
        if (options.prepare && std::ranges::none_of(commands_, &Command::collects_by_directory)) {
            options.merge = [this](fs::DirBatch& batch) { merge_subdirectories(batch, settings_); };
        }
        return options;
    }

    void take(const fs::Visit& visit) {
        // Like GNU, ends the batches of -execdir whenever the depth changes.
        if (std::exchange(depth_, visit.depth) != visit.depth ||
            (depth_ == 0 && visit.event != fs::Event::post)) {
            for (Command* command : commands_) {
                if (command->collects_by_directory()) command->flush();
            }
        }
        PreparedBatch::Mark mark{};
        std::string_view text;
        if (const auto* prepared = static_cast<const PreparedBatch*>(visit.batch->prepared.get())) {
            mark = prepared->marks[visit.entry - visit.batch->entries.data()];
            text = prepared->text;
        }
        if (visit.event != fs::Event::post) {
            print(text.substr(mark.start, mark.own_start - mark.start));
        } else if (visit.prepared_contents) {
            print(static_cast<const PreparedBatch&>(*visit.prepared_contents).text);
        }

        Parent parent(*visit.batch, options_, settings_.ignores_vanished);
        File file(parent, *visit.entry, visit.path);
        const fs::Event skipped = settings_.contents_first ? fs::Event::pre : fs::Event::post;
        if (!report_trouble(visit, file) || visit.event == skipped ||
            visit.depth < settings_.min_depth)
            return;

        print(text.substr(mark.own_start, mark.end - mark.own_start));
        for (uint32_t next = mark.next_step; next < steps_.size() && !quit_;) {
            const Step& step = steps_[next];
            next = apply(step.primary, file, visit) ? step.on_true : step.on_false;
            for (const File::Problem& problem : std::exchange(file.problems, {})) {
                problem.is_failure ? sinks_.fail(problem.message) : sinks_.warn(problem.message);
            }
        }
        if (file.pruned && visit.event == fs::Event::pre) walk_.prune();
    }

    void print(std::string_view text) {
        out_.text() += text;
        out_.wrote();
    }

    // Reports what the walk has met. Returns whether the expression sees the file all the same.
    bool report_trouble(const fs::Visit& visit, File& file) {
        if (visit.cycle != fs::Cycle::none) {
            sinks_.fail("File system loop detected; " + quote_value(visit.path) +
                        " is part of the same file system loop as " +
                        quote_value(visit.path.substr(0, walk_.cycle_start())) + ".");
            return false;
        }
        const bool is_post = visit.event == fs::Event::post;
        const int error = is_post                    ? visit.contents.error
                          : file.always_has_status() ? visit.entry->error
                                                     : 0;
        if (error == 0 ||
            (error == ENOENT && !is_post && (visit.entry->flags & WALK_BROKEN_LINK) != 0))
            return true;
        if (error != ENOENT || !settings_.ignores_vanished || (visit.depth == 0 && !is_post)) {
            sinks_.fail(with_cause(quote_value(visit.path), error));
        }
        if (is_post) return true;
        file.mark_status_reported();
        return visit.depth > 0 && error != ELOOP;
    }

    bool apply(const Primary& primary, File& file, const fs::Visit& visit) {
        const auto* print = std::get_if<Print>(&primary);
        Sink& sink = print != nullptr ? *print->sink : out_;
        const bool result =
            std::visit(Overloaded{
                           [&](const Execute& execute) { return execute.command->apply(file); },
                           [&](const Delete&) { return remove(visit); },
                           [&](const Quit&) { return quit_ = true; },
                           [&](const PrintLong& action) {
                               if (!file.load(fields_of(primary))) return false;
                               long_format_.append(action.sink->text(), file);
                               action.sink->wrote();
                               return true;
                           },
                           [&](const auto&) { return evaluate(primary, file, sink.text()); },
                       },
                       primary);
        print != nullptr && print->format.flushes() ? sink.flush() : sink.wrote();
        return result;
    }

    bool remove(const fs::Visit& visit) {
        const int error = visit.path == "." ? 0 : fs::remove(visit);
        if (error == 0 || (error == ENOENT && settings_.ignores_vanished)) return true;
        sinks_.fail(with_cause("cannot delete " + quote_value(visit.path), error));
        return false;
    }

    const Settings& settings_;
    Sinks& sinks_;
    const Expression& steps_ = settings_.expression;
    const std::vector<Command*> commands_ = commands_in(steps_);
    Sink& out_ = sinks_.standard_output();
    StartPoints start_points_{settings_, sinks_};
    const fs::WalkOptions options_ = walk_options_for(settings_);
    std::optional<fs::Gitignore> gitignore_;
    Engine engine_{settings_.run, {&fs::walk_backends}};
    fs::Walk walk_{engine_, with_hooks(options_)};

    LongFormat long_format_{settings_.now.tv_sec};
    unsigned depth_ = 0;
    bool quit_ = false;
};

}  // namespace

void search(const Settings& settings, Sinks& sinks) {
    try {
        Search(settings, sinks).run();
    } catch (const Error&) {
        // What has been found so far comes before the diagnostic.
        sinks.flush();
        throw;
    }
}

}  // namespace ac::findx
