#include "utils/tarx/run.h"

#include <fcntl.h>

#include "common/fs/ops/backends.h"
#include "utils/tarx/compare/comparer.h"
#include "utils/tarx/console.h"
#include "utils/tarx/creation.h"
#include "utils/tarx/extract/extractor.h"
#include "utils/tarx/interrupts.h"
#include "utils/tarx/progress.h"
#include "utils/tarx/stream.h"
#include "utils/tarx/to_command.h"
#include "utils/tarx/to_stdout.h"

namespace ac::tarx {
namespace {

using namespace std::chrono_literals;

bool has_dot_dot(std::string_view name) {
    for (size_t at = name.find(".."); at != name.npos; at = name.find("..", at + 2)) {
        const bool starts = at == 0 || name[at - 1] == '/';
        if (starts && (at + 2 == name.size() || name[at + 2] == '/')) return true;
    }
    return false;
}

bool writes_files(const Settings& settings) {
    return settings.operation == Operation::extract && !settings.to_stdout && !settings.to_command;
}

// One pass over the archive.
class Pass {
  public:
    Pass(const Settings& settings, Engine& engine, Console& console);
    ~Pass() { console_.before_printing(nullptr); }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

    void read_all();
    // Also after an error.
    void complete();
    void report();
    uint64_t members() const { return members_; }

  private:
    Messages& choose_messages(Engine& engine);
    void handle(Member& member);
    void list(Member& member);
    void warn_of_type(const Member& member);
    void extract(const Member& member);
    void compare(const Member& member, size_t steps);
    void announce(uint32_t mode, std::string_view name);
    void tick();
    void flush_pending();
    uint64_t bytes_read() { return stream_.used().value_or(stream_.input().position()); }

    const Settings& settings_;
    Console& console_;
    Stream stream_;
    std::optional<ExtractPlan> plan_;
    std::optional<Comparer> comparer_;
    Messages& messages_;
    Reader reader_;
    Selection selection_;
    Renamer renamer_;
    Listing listing_;
    Checkpoints checkpoints_;
    Targets targets_;
    std::optional<Extractor> extractor_;
    std::optional<Progress> progress_;

    uint64_t members_ = 0;
    std::string stored_name_;
    std::string line_;
    LiveLine::Time next_flush_{};
    bool has_met_contiguous_ = false;
};

Pass::Pass(const Settings& settings, Engine& engine, Console& console)
    : settings_(settings),
      console_(console),
      stream_(settings, engine, console),
      messages_(choose_messages(engine)),
      reader_(stream_.input(), stream_.for_reader(settings.reader), messages_),
      selection_(settings.selection, messages_),
      renamer_(settings.rename, messages_),
      listing_(settings.listing, settings.quoting),
      checkpoints_(settings.checkpoints, settings.reader.record_size, messages_),
      targets_(selection_.directories(), messages_) {
    if (plan_) {
        extractor_.emplace(
            settings.extract, *plan_, stream_.input(), targets_,
            [this](uint32_t mode, std::string_view name) { announce(mode, name); },
            [this] { tick(); });
        interrupts::defer();
    }
    if (settings.progress) {
        const std::optional<Seekable>& extent = stream_.file().extent();
        progress_.emplace(extent && stream_.used() ? std::optional(extent->size) : std::nullopt,
                          LiveLine::now());
        console_.before_printing([this] { progress_->erase(); });
    }
    stream_.file().watch([this] { tick(); }, [this] { flush_pending(); });
}

Messages& Pass::choose_messages(Engine& engine) {
    if (settings_.operation == Operation::compare) {
        return comparer_.emplace(engine, settings_.extract, console_);
    }
    if (!writes_files(settings_)) return console_;
    return plan_.emplace(engine, settings_.extract.old_files, console_);
}

void Pass::tick() {
    if (interrupts::is_pending()) flush_pending();
    interrupts::set_idle(false);
    if (extractor_) extractor_->finish_idle_directories();
    checkpoints_.reach(stream_.input().position());
    const LiveLine::Time now = LiveLine::now();
    if (now < next_flush_) return;
    next_flush_ = now + 100ms;
    console_.flush();
    if (progress_) progress_->show(now, bytes_read());
}

// Whoever feeds us slowly may be waiting to see what we make of it.
void Pass::flush_pending() {
    if (extractor_) extractor_->flush_pending();
    if (comparer_) comparer_->drain();
    console_.flush();
    interrupts::set_idle(true);
}

void Pass::read_all() {
    while (!selection_.is_satisfied()) {
        Member* member = reader_.next();
        if (member == nullptr) break;
        members_++;
        tick();
        const uint64_t data = stream_.input().position();
        handle(*member);
        if (stream_.input().file() && stream_.input().position() == data) {
            checkpoints_.seek_over(data, member->stored);
        }
    }
    stream_.finish(messages_);
}

void Pass::handle(Member& member) {
    const std::optional<size_t> steps = selection_.select(member);
    if (!steps) return;
    if (member.exceeded != nullptr) return messages_.error(explain_refusal(member, messages_));
    if (extractor_) {
        extractor_->set_target(*steps);
    } else if (*steps > 0) {
        targets_.open(*steps);
        if (targets_.is_crowded() && comparer_) comparer_->drain();
        if (targets_.is_crowded()) targets_.close_all_but(*steps);
    }

    const bool extracts = settings_.operation == Operation::extract;
    const bool climbs = !settings_.extract.absolute_names && has_dot_dot(member.name);
    stored_name_ = member.name;
    renamer_.rename(member);
    if (extracts && climbs) {
        return messages_.error(messages_.about(stored_name_, "Member name contains '..'"));
    }
    const bool is_stripped_away = member.name.empty();
    if (extracts && is_stripped_away) return;
    if (is_stripped_away && stored_name_.ends_with('/')) member.name += '/';
    drop_unwanted_attributes(member, settings_.extract);
    list(member);
    if (is_stripped_away) member.name.clear();
    while (member.kind == Kind::directory && has_trailing_slash(member.name))
        member.name.pop_back();
    if (extracts) extract(member);
    if (comparer_) compare(member, *steps);
}

void Pass::list(Member& member) {
    if (settings_.listing.verbosity == 0) return;
    // Except under -t, GNU has passed the header by the time that it counts.
    if (settings_.operation != Operation::list) member.listed.block++;
    std::string_view name = settings_.show_transformed_names ? member.name : stored_name_;
    const bool adds_slash = settings_.show_transformed_names && has_trailing_slash(stored_name_);
    if (adds_slash) name.remove_suffix(1);
    line_.clear();
    listing_.append(line_, member, name, adds_slash ? "/" : "");
    messages_.say(Messages::Type::listing, line_);
}

void Pass::announce(uint32_t mode, std::string_view name) {
    if (settings_.listing.verbosity < 2) return;
    line_.clear();
    listing_.append_created_directory(line_, mode, name, stream_.input().position() / block_size);
    messages_.say(Messages::Type::listing, line_);
}

void Pass::warn_of_type(const Member& member) {
    const char type = member.type_flag;
    if (type == '7' && extractor_ && !std::exchange(has_met_contiguous_, true)) {
        messages_.warn(Warning::contiguous_cast, "Extracting contiguous files as regular files");
    } else if (type != '0' && type != '\0' && type != '7' && type != 'S') {
        const std::string shown = quote({&type, 1}, QuotingStyle::escape);
        const std::string text =
            messages_.about(member.name, "Unknown file type '" + shown + "', ");
        if (comparer_) return messages_.error(text + "diffed as normal file");
        messages_.warn(Warning::unknown_cast, text + "extracted as normal file");
    }
}

void Pass::extract(const Member& member) {
    if (member.kind == Kind::volume_label) return;
    if (member.kind == Kind::continuation) {
        return messages_.error(messages_.about(
            member.name, "Cannot extract -- file is continued from another volume"));
    }
    if (member.kind == Kind::file) warn_of_type(member);
    try {
        if (extractor_) {
            extractor_->extract(member);
            reader_.note_extracted();
        } else if (member.kind == Kind::file) {
            console_.flush();
            const auto on_piece = [this] { tick(); };
            if (settings_.to_stdout)
                return write_to_stdout(member, stream_.input(), messages_, on_piece);
            pipe_to_command(member, stream_.input(), settings_, messages_, on_piece);
        }
    } catch (const StreamError& error) {
        throw Error(messages_.about(member.name, error.what()));
    }
}

void Pass::compare(const Member& member, size_t steps) {
    if (member.kind == Kind::continuation) {
        return messages_.error(messages_.about(
            member.name, "Cannot compare -- file is continued from another volume"));
    }
    if (member.kind == Kind::file) warn_of_type(member);
    try {
        const int directory = steps > 0 ? targets_.open(steps).fd.get() : AT_FDCWD;
        comparer_->compare(member, directory, stream_.input(), [this] { tick(); });
    } catch (const StreamError& error) {
        throw Error(messages_.about(member.name, error.what()));
    }
}

void Pass::complete() {
    // The signal may have ended the program that feeds us, too, and that is no damage to report.
    if (interrupts::is_pending()) flush_pending();
    interrupts::set_idle(false);
    if (extractor_) extractor_->finish();
    flush_pending();
}

void Pass::report() {
    checkpoints_.finish(stream_.input().position(), settings_.totals);
    selection_.finish();
    flush_pending();
    if (progress_) progress_->finish(LiveLine::now(), bytes_read());
}

}  // namespace

int run(const Settings& settings) {
    if (settings.operation == Operation::create) return create_archive(settings);
    RunOptions options = settings.run;
    options.may_be_small = !writes_files(settings);
    Engine engine(options, {&fs::unpack_backends});
    Console console(settings.warnings, settings.quoting, settings.to_stdout);
    std::optional<Pass> pass;
    int status = 0;
    try {
        if (settings.index_file) console.list_to(*settings.index_file);
        pass.emplace(settings, engine, console).read_all();
        pass->complete();
        pass->report();
        status = console.finish();
    } catch (const Error& error) {
        if (pass) pass->complete();
        status = console.finish_after_fatal(error.what());
    } catch (const std::bad_alloc&) {
        if (pass) pass->complete();
        throw;
    }
    engine.report(pass ? pass->members() : 0);
    return status;
}

}  // namespace ac::tarx
