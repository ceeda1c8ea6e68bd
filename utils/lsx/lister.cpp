// Lists the operands, then each directory in turn, depth first.
//
// Most directories fit in one of the walk's batches, and the thread that read such a batch also
// sorts and renders it, so this thread has only to print. A big directory comes in many batches:
// those are gathered here, and the listing shares the rest of the work among threads of its own.
#include "utils/lsx/lister.h"

#include <algorithm>
#include <climits>
#include <unordered_map>

#include "common/fs/walk.h"
#include "utils/lsx/collector.h"
#include "utils/lsx/directory_sizes.h"
#include "utils/lsx/listing.h"
#include "utils/lsx/needs.h"
#include "utils/lsx/paths.h"
#include "utils/lsx/slices.h"

namespace ac::lsx {
namespace {

// For the user and group databases, and the time zone.
constexpr unsigned library_descriptors = 3;

Collected* collected_of(const fs::DirBatch& batch) {
    return static_cast<Collected*>(batch.prepared.get());
}

void append_pointers(std::vector<const File*>& pointers, const Collected& collected) {
    for (const File& file : collected.files) pointers.push_back(&file);
}

RunOptions run_options(const Settings& settings) {
    RunOptions run = settings.run;
    run.may_be_small = !settings.recursive && !settings.directory_sizes;
    return run;
}

class Lister {
  public:
    explicit Lister(const Settings& settings);
    int run();

  private:
    fs::WalkOptions walk_options();
    void prepare(fs::DirBatch& batch) const;
    void finish_early(fs::DirBatch& batch, Collected& collected, const std::string& path) const;

    void list_operands();
    void list_directory(const fs::Visit& visit);
    fs::BatchPtr open(const fs::Visit& visit, const std::string& path);
    void print_heading(const fs::Visit& visit, const std::string& path);
    void print_as_read(fs::BatchPtr batch, const std::string& path);
    std::vector<fs::BatchPtr> gather(fs::BatchPtr batch, const std::string& path);
    Listing arrange(std::span<const fs::BatchPtr> batches, const std::string& path);
    void schedule(std::span<const fs::BatchPtr> batches, Files order);
    void schedule_all(const fs::BatchPtr& batch);
    void report(const fs::DirBatch& batch, const std::string& path);
    void report_reading(const fs::DirBatch& batch, const std::string& path);

    const Settings& settings_;
    const Collation collation_;
    const Collector collector_;
    Renderer renderer_;
    Printer printer_;
    Engine engine_;
    fs::Walk walk_;
    std::optional<DirectorySizes> sizes_;

    bool headings_ = true;
    bool had_heading_ = false;
};

Lister::Lister(const Settings& settings)
    : settings_(settings),
      collector_(settings),
      renderer_(settings),
      printer_(settings),
      engine_(run_options(settings), {&fs::walk_backends}),
      walk_(engine_, walk_options()) {
    if (settings.directory_sizes) sizes_.emplace(settings, engine_, printer_);
}

fs::WalkOptions Lister::walk_options() {
    engine_.descriptors().reserve(library_descriptors);
    fs::WalkOptions options = walk_options_for(settings_);
    options.prepare = [this](fs::DirBatch& batch) { prepare(batch); };
    // With --dir-size, the other walk has most of the work.
    if (settings_.directory_sizes) options.threads = 1;
    options.only_half_of_descriptors = settings_.directory_sizes;
    return options;
}

// On any thread.
void Lister::prepare(fs::DirBatch& batch) const {
    const std::string path = path_of(*batch.directory);
    if (path.size() >= PATH_MAX) batch.entries.clear();
    std::unique_ptr<Collected> collected = collector_.collect(batch, path);
    if (batch.is_whole_directory() && !settings_.directory_sizes && !streams(settings_)) {
        finish_early(batch, *collected, path);
    }
    batch.prepared = std::move(collected);
}

void Lister::finish_early(fs::DirBatch& batch, Collected& collected,
                          const std::string& path) const {
    thread_local Renderer renderer(settings_);
    std::vector<const File*> files;
    files.reserve(collected.files.size());
    append_pointers(files, collected);
    Listing listing(settings_, collation_, renderer, std::move(files), 1);
    listing.render(path, [&](Text& text) { collected.text = std::move(text); });

    // The walk reads ahead in the order of the entries.
    std::vector<fs::Entry> entries;
    std::vector<File> subdirectories;
    for (const File* file : listing.files()) {
        if (!S_ISDIR(file->mode)) continue;
        const auto found = std::ranges::lower_bound(collected.subdirectories, file);
        if (found == collected.subdirectories.end() || *found != file) continue;
        entries.push_back(batch.entries[found - collected.subdirectories.begin()]);
        subdirectories.push_back(*file);
    }
    batch.entries = std::move(entries);
    collected.files = std::move(subdirectories);
    collected.subdirectories.clear();
    append_pointers(collected.subdirectories, collected);
}

int Lister::run() {
    list_operands();
    while (const fs::Visit* visit = walk_.next()) {
        if (visit->event == fs::Event::post) continue;
        list_directory(*visit);
        printer_.show_progress();
    }
    const int status = printer_.finish();
    engine_.report(walk_.seen() + (sizes_ ? sizes_->seen() : 0));
    return status;
}

void Lister::list_operands() {
    constexpr std::string_view here[] = {"."};
    const auto operands = settings_.operands.empty() ? std::span<const std::string_view>(here)
                                                     : std::span(settings_.operands);
    walk_.start(operands);
    const auto batches = gather(walk_.next_batch(), "");
    Listing listing = arrange(batches, "");
    schedule(batches, listing.files());
    std::erase_if(listing.files(), [this](const File* file) {
        return !file->has_status || (S_ISDIR(file->mode) && !settings_.directories_as_files);
    });
    listing.render("", [this](Text& text) { printer_.print(text); });

    headings_ = (settings_.recursive || operands.size() > 1) && settings_.format != Format::json;
    const bool has_directories = std::ranges::any_of(
        batches, [](const fs::BatchPtr& batch) { return !batch->entries.empty(); });
    if (headings_ && !listing.files().empty() && has_directories) printer_.print_blank_line();
}

void Lister::list_directory(const fs::Visit& visit) {
    std::string path = path_of(*visit.parent());
    descend(path, visit.name());
    fs::BatchPtr first = open(visit, path);
    if (!first) return;
    if (headings_) print_heading(visit, path);

    if (Collected* collected = collected_of(*first); collected != nullptr && collected->text) {
        report(*first, path);
        printer_.print(*collected->text);
        collected->text.reset();
        schedule_all(first);
    } else if (streams(settings_)) {
        print_as_read(std::move(first), path);
    } else {
        const auto batches = gather(std::move(first), path);
        Listing listing = arrange(batches, path);
        listing.render(path, [this](Text& text) { printer_.print(text); });
        schedule(batches, listing.files());
    }
}

// Gives the directory's first batch, or complains.
fs::BatchPtr Lister::open(const fs::Visit& visit, const std::string& path) {
    int error = path.size() >= PATH_MAX ? ENAMETOOLONG : visit.entry->error;
    if (error != 0) {
        walk_.prune();
    } else if (visit.cycle != fs::Cycle::none) {
        printer_.complain(quote_if_needed(path) + ": not listing already-listed directory",
                          exit_serious);
        return nullptr;
    } else {
        fs::BatchPtr first = walk_.next_batch();
        if (first->opened) return first;
        error = first->error;
    }
    printer_.complain(with_cause("cannot open directory " + quote_name(path), error),
                      visit.depth == 0 ? exit_serious : exit_minor);
    return nullptr;
}

void Lister::print_heading(const fs::Visit& visit, const std::string& path) {
    const fs::DirBatch& parent = *visit.batch;
    const File* file = collected_of(parent)->subdirectories[visit.entry - parent.entries.data()];
    Text text;
    if (std::exchange(had_heading_, true)) text.bytes = "\n";
    renderer_.append_heading(text, path, file->location);
    printer_.print_heading(text);
}

void Lister::print_as_read(fs::BatchPtr batch, const std::string& path) {
    std::vector<const File*> files;
    Text text;
    for (; batch; batch = walk_.next_batch()) {
        if (const Collected* collected = collected_of(*batch)) {
            files.clear();
            append_pointers(files, *collected);
            size_t done = 0;
            const auto print_up_to = [&](size_t end) {
                text.clear();
                renderer_.append_files(text, Files(files).subspan(done, end - done), {}, path);
                printer_.print(text);
                done = end;
            };
            for (const Problem& problem : collected->problems) {
                print_up_to(problem.before_file);
                printer_.complain(problem.message, problem.status);
            }
            print_up_to(files.size());
            schedule_all(batch);
        }
        report_reading(*batch, path);
        printer_.show_progress();
    }
}

// Those of the batches that have files.
std::vector<fs::BatchPtr> Lister::gather(fs::BatchPtr batch, const std::string& path) {
    std::vector<fs::BatchPtr> batches;
    for (; batch; batch = walk_.next_batch()) {
        report(*batch, path);
        if (collected_of(*batch) != nullptr) batches.push_back(batch);
    }
    return batches;
}

Listing Lister::arrange(std::span<const fs::BatchPtr> batches, const std::string& path) {
    std::vector<const File*> files;
    for (const fs::BatchPtr& batch : batches) append_pointers(files, *collected_of(*batch));

    if (sizes_) {
        std::vector<File*> to_size;
        for (const fs::BatchPtr& batch : batches) {
            for (File& file : collected_of(*batch)->files) to_size.push_back(&file);
        }
        sizes_->fill_in(to_size, path);
    }
    const unsigned threads = files.size() > Slices::min_items ? engine_.threads_within_quota() : 1;
    return {settings_, collation_, renderer_, std::move(files), threads};
}

// Has the subdirectories of BATCHES listed in ORDER.
void Lister::schedule(std::span<const fs::BatchPtr> batches, Files order) {
    std::unordered_map<const File*, std::pair<const fs::BatchPtr*, size_t>> places;
    for (const fs::BatchPtr& batch : batches) {
        for (size_t index = 0; index < batch->entries.size(); index++) {
            places[collected_of(*batch)->subdirectories[index]] = {&batch, index};
        }
    }
    if (places.empty()) return;
    for (const File* file : order) {
        const auto place = places.find(file);
        if (place != places.end()) walk_.schedule(*place->second.first, place->second.second);
    }
}

void Lister::schedule_all(const fs::BatchPtr& batch) {
    for (size_t index = 0; index < batch->entries.size(); index++) walk_.schedule(batch, index);
}

void Lister::report(const fs::DirBatch& batch, const std::string& path) {
    if (const Collected* collected = collected_of(batch)) {
        for (const Problem& one : collected->problems) printer_.complain(one.message, one.status);
    }
    report_reading(batch, path);
}

void Lister::report_reading(const fs::DirBatch& batch, const std::string& path) {
    if (batch.error == 0) return;
    printer_.complain(with_cause("reading directory " + quote_name(path), batch.error),
                      batch.directory->depth() == 1 ? exit_serious : exit_minor);
}

}  // namespace

int list(const Settings& settings) { return Lister(settings).run(); }

}  // namespace ac::lsx
