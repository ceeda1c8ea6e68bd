#include "utils/tarx/creation.h"

#include <unistd.h>

#include "common/fs/walk.h"
#include "utils/tarx/console.h"
#include "utils/tarx/create/archiver.h"
#include "utils/tarx/create/read_ahead.h"
#include "utils/tarx/create/traversal.h"
#include "utils/tarx/progress.h"
#include "utils/tarx/verification.h"

namespace ac::tarx {
namespace {

// For the file that is being copied, a directory's tags, and the look-up of an account.
constexpr unsigned other_descriptors = 3;

bool has_many_names(const std::vector<NameArgument>& arguments) {
    const auto count = [&](NameArgument::Type type) {
        return std::ranges::count(arguments, type, &NameArgument::type);
    };
    return count(NameArgument::Type::name) > 1 || count(NameArgument::Type::files_from) > 0;
}

class Creation {
  public:
    Creation(const Settings& settings, Engine& engine, Console& console);
    ~Creation() { console_.before_printing(nullptr); }
    Creation(const Creation&) = delete;
    Creation& operator=(const Creation&) = delete;

    void write_all();
    // Returns false if it has found a difference.
    bool verify();
    void remove_files();
    void report();
    const Archiver& archiver() const { return archiver_; }

  private:
    void enter_directories(size_t count);
    void tick(uint64_t position);

    const Settings& settings_;
    Engine& engine_;
    Console& console_;
    // Before the output, so that a list that cannot be read costs no old archive.
    const NameList list_;
    Checkpoints checkpoints_;
    std::optional<Progress> progress_;
    LiveLine::Time next_flush_{};
    ArchiveOutput output_;
    Archiver archiver_;

    UniqueFd start_;      // the first working directory, once -C has left it
    size_t entered_ = 0;  // of the list's directories
    std::vector<std::pair<size_t, FollowUp>> follow_ups_;  // by that number
};

Creation::Creation(const Settings& settings, Engine& engine, Console& console)
    : settings_(settings),
      engine_(engine),
      console_(console),
      list_(read_name_list(settings.selection.arguments, console)),
      checkpoints_(settings.checkpoints, settings.reader.record_size, console),
      output_(settings, settings.create.compressor.empty() ? 1 : engine.threads_within_quota(),
              console, [this](uint64_t position) { tick(position); }),
      archiver_(settings, has_many_names(settings.selection.arguments), output_, console) {
    engine.descriptors().reserve(other_descriptors);
    if (!settings.progress) return;
    progress_.emplace(std::nullopt, LiveLine::now());
    console.before_printing([this] { progress_->erase(); });
}

void Creation::tick(uint64_t position) {
    checkpoints_.reach(position);
    const LiveLine::Time now = LiveLine::now();
    if (now < next_flush_) return;
    next_flush_ = now + std::chrono::milliseconds(100);
    console_.flush();
    if (progress_) progress_->show(now, position);
}

// Makes the working directory the one that the first COUNT of the -C options lead to.
void Creation::enter_directories(size_t count) {
    const auto check = [&](int result, std::string_view name) {
        if (result != 0) throw Error(console_.about(name, with_cause("Cannot open", errno)));
    };
    if (count < entered_) {
        check(fchdir(start_.get()), ".");
        entered_ = 0;
    }
    if (count > 0 && !start_) start_.reset(open(".", O_PATH | O_CLOEXEC));
    for (; entered_ < count; entered_++) {
        const std::string& directory = list_.directories[entered_];
        check(chdir(directory.c_str()), directory);
    }
}

void Creation::write_all() {
    for (auto first = list_.names.begin(); first != list_.names.end();) {
        const auto end = std::find_if_not(first, list_.names.end(), [&](const auto& name) {
            return have_same_options(*first, name);
        });
        enter_directories(first->directories);
        traverse(engine_, settings_, list_, {first, end},
                 [this](Item& item) { archiver_.take(item); });
        if (settings_.create.remove_files || settings_.create.verify) {
            follow_ups_.emplace_back(entered_, archiver_.take_follow_up());
        }
        first = end;
    }
    output_.finish();
    if (settings_.create.check_links) archiver_.report_missing_links();
}

bool Creation::verify() {
    if (!settings_.create.verify) return true;
    enter_directories(0);
    Verification verification(settings_, engine_, console_);
    for (const auto& [directories, follow_up] : follow_ups_) {
        enter_directories(directories);
        verification.compare(follow_up.origins);
    }
    return verification.finish();
}

void Creation::remove_files() {
    for (const auto& [directories, follow_up] : follow_ups_) {
        enter_directories(directories);
        for (const Removal& removal : follow_up.removals) {
            remove_archived(removal, settings_, console_);
        }
    }
}

void Creation::report() {
    checkpoints_.finish(output_.position(), settings_.totals);
    console_.flush();
    if (progress_) progress_->finish(LiveLine::now(), output_.position());
    report_trailing_options(settings_.selection.arguments, console_);
}

}  // namespace

int create_archive(const Settings& settings) {
    RunOptions options = settings.run;
    options.may_be_small = true;
    Engine engine(options, {&fs::walk_backends, &pack_backends});
    Console console(settings.warnings, settings.quoting, settings.archive == "-");
    std::optional<Creation> creation;
    int status = 0;
    try {
        if (settings.index_file) console.list_to(*settings.index_file);
        creation.emplace(settings, engine, console).write_all();
        if (creation->verify()) {
            creation->remove_files();
        } else if (settings.create.remove_files) {
            console.notice("The archive differs from the files, so none is removed");
        }
        creation->report();
        status = console.finish();
    } catch (const Error& error) {
        status = console.finish_after_fatal(error.what());
    }
    engine.report(creation ? creation->archiver().members() : 0);
    return status;
}

}  // namespace ac::tarx
