// Lists the operands, then each directory in turn, depth first.
//
// Most directories fit in one of the walker's parts, and the thread that read such a part also
// sorts and renders it, so this thread has only to print. A big directory comes in many parts:
// those are gathered here, and the listing shares the rest of the work among threads of its own.
#include "utils/lsx/lister.h"

#include <algorithm>
#include <climits>
#include <ranges>
#include <unordered_map>

#include "common/cli/main.h"
#include "common/walk/backends.h"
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

// With --dir-size there are two walks, and each leaves this many to the other.
unsigned half_of_descriptors() { return spare_descriptors(4096) / 2; }

using Identity = std::pair<uint32_t, uint64_t>;

// A directory that waits for its turn.
struct Pending {
    walk::PartPtr part;
    Identity identity;
    int error;             // if it has no status
    std::string location;  // for a hyperlink, or empty
};

Batch* batch_of(const walk::Part& part) { return static_cast<Batch*>(part.prepared.get()); }

void append_pointers(std::vector<const File*>& pointers, const Batch& batch) {
    for (const File& file : batch.files) pointers.push_back(&file);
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
    walk::Request request();
    void prepare(walk::Part& part) const;
    void finish_early(walk::Part& part, Batch& batch, const std::string& path) const;

    void list_operands();
    void list_directory(Pending directory);
    bool may_list(const Pending& directory, const std::string& path);
    void print_heading(const Pending& directory, const std::string& path);
    void print_as_read(walk::PartPtr part, const std::string& path);
    std::vector<walk::PartPtr> gather(walk::PartPtr part, const std::string& path);
    Listing arrange(std::span<const walk::PartPtr> parts, const std::string& path);
    void queue(std::span<const walk::PartPtr> parts, Files order);
    void queue(walk::Part& part, size_t index);
    void report(const walk::Part& part, const std::string& path);
    void report_reading(const walk::Part& part, const std::string& path);

    const Settings& settings_;
    const Collation collation_;
    const Collector collector_;
    Renderer renderer_;
    Printer printer_;
    Engine engine_;
    std::optional<DirectorySizes> sizes_;
    walk::Walker walker_;

    std::vector<Pending> pending_;  // the next is at the back
    std::vector<Identity> ancestors_;
    bool headings_ = true;
    bool had_heading_ = false;
};

Lister::Lister(const Settings& settings)
    : settings_(settings),
      collector_(settings),
      renderer_(settings),
      printer_(settings),
      engine_(run_options(settings), {&walk::walk_backends}),
      walker_(engine_, request(), settings.directory_sizes ? 1 : engine_.threads(),
              library_descriptors + (settings.directory_sizes ? half_of_descriptors() : 0)) {
    if (settings.directory_sizes) {
        sizes_.emplace(engine_, library_descriptors + half_of_descriptors(), printer_);
    }
}

walk::Request Lister::request() {
    walk::Request request = request_for(settings_);
    request.prepare = [this](walk::Part& part) { prepare(part); };
    return request;
}

// On any thread.
void Lister::prepare(walk::Part& part) const {
    const std::string path = path_of(*part.directory);
    if (path.size() >= PATH_MAX) part.entries.clear();
    std::unique_ptr<Batch> batch = collector_.collect(part, path);
    if (part.is_whole_directory() && !settings_.directory_sizes && !streams(settings_)) {
        finish_early(part, *batch, path);
    }
    part.prepared = std::move(batch);
}

void Lister::finish_early(walk::Part& part, Batch& batch, const std::string& path) const {
    thread_local Renderer renderer(settings_);
    std::vector<const File*> files;
    files.reserve(batch.files.size());
    append_pointers(files, batch);
    Listing listing(settings_, collation_, renderer, std::move(files), 1);
    listing.render(path, [&](Text& text) { batch.text = std::move(text); });

    // The walker reads ahead in the order of the entries.
    std::vector<walk::Entry> entries;
    std::vector<File> subdirectories;
    for (const File* file : listing.files()) {
        if (!S_ISDIR(file->mode)) continue;
        const auto found = std::ranges::lower_bound(batch.subdirectories, file);
        if (found == batch.subdirectories.end() || *found != file) continue;
        entries.push_back(part.entries[found - batch.subdirectories.begin()]);
        subdirectories.push_back(*file);
    }
    part.entries = std::move(entries);
    batch.files = std::move(subdirectories);
    batch.subdirectories.clear();
    append_pointers(batch.subdirectories, batch);
}

int Lister::run() {
    list_operands();
    while (!pending_.empty()) {
        Pending next = std::move(pending_.back());
        pending_.pop_back();
        list_directory(std::move(next));
        printer_.show_progress();
    }
    const int status = printer_.finish();
    engine_.report(walker_.seen() + (sizes_ ? sizes_->seen() : 0));
    return status;
}

void Lister::list_operands() {
    constexpr std::string_view here[] = {"."};
    const auto operands = settings_.operands.empty() ? std::span<const std::string_view>(here)
                                                     : std::span(settings_.operands);
    const auto parts = gather(walker_.start(operands, settings_.follow != Follow::never), "");
    Listing listing = arrange(parts, "");
    queue(parts, listing.files());
    std::erase_if(listing.files(), [this](const File* file) {
        return !file->has_status || (S_ISDIR(file->mode) && !settings_.directories_as_files);
    });
    listing.render("", [this](Text& text) { printer_.print(text); });

    headings_ = (settings_.recursive || operands.size() > 1) && settings_.format != Format::json;
    if (headings_ && !listing.files().empty() && !pending_.empty()) printer_.print_blank_line();
}

void Lister::list_directory(Pending directory) {
    const std::string path = path_of(*directory.part->directory);
    if (!may_list(directory, path)) return walker_.discard(std::move(directory.part));
    if (headings_) print_heading(directory, path);

    walk::Part& first = *directory.part;
    if (const Batch* batch = batch_of(first); batch != nullptr && batch->text) {
        report(first, path);
        printer_.print(*batch->text);
        for (size_t index = first.entries.size(); index-- > 0;) queue(first, index);
    } else if (streams(settings_)) {
        print_as_read(std::move(directory.part), path);
    } else {
        const auto parts = gather(std::move(directory.part), path);
        Listing listing = arrange(parts, path);
        listing.render(path, [this](Text& text) { printer_.print(text); });
        queue(parts, listing.files());
    }
}

bool Lister::may_list(const Pending& directory, const std::string& path) {
    const size_t depth = directory.part->directory->depth();
    ancestors_.resize(depth - 1);
    int error = path.size() >= PATH_MAX ? ENAMETOOLONG : directory.error;
    if (error == 0 && std::ranges::find(ancestors_, directory.identity) != ancestors_.end()) {
        printer_.complain(quote_if_needed(path) + ": not listing already-listed directory",
                          exit_serious);
        return false;
    }
    ancestors_.push_back(directory.identity);

    if (error == 0) {
        walker_.wait(directory.part);
        if (directory.part->opened) return true;
        error = directory.part->error;
    }
    printer_.complain(with_cause("cannot open directory " + quote_name(path), error),
                      depth == 1 ? exit_serious : exit_minor);
    return false;
}

void Lister::print_heading(const Pending& directory, const std::string& path) {
    Text text;
    if (std::exchange(had_heading_, true)) text.bytes = "\n";
    renderer_.append_heading(text, path,
                             directory.location.empty() ? nullptr : directory.location.c_str());
    printer_.print_heading(text);
}

void Lister::print_as_read(walk::PartPtr part, const std::string& path) {
    const size_t queued = pending_.size();
    std::vector<const File*> files;
    Text text;
    for (; part; part = std::move(part->next)) {
        walker_.wait(part);
        if (const Batch* batch = batch_of(*part)) {
            files.clear();
            append_pointers(files, *batch);
            size_t done = 0;
            const auto print_up_to = [&](size_t end) {
                text.clear();
                renderer_.append_files(text, Files(files).subspan(done, end - done), {}, path);
                printer_.print(text);
                done = end;
            };
            for (const Problem& problem : batch->problems) {
                print_up_to(problem.before_file);
                printer_.complain(problem.message, problem.status);
            }
            print_up_to(files.size());
            for (size_t index = 0; index < part->entries.size(); index++) queue(*part, index);
        }
        report_reading(*part, path);
        printer_.show_progress();
    }
    std::ranges::reverse(pending_ | std::views::drop(queued));
}

// Those of the parts that have files.
std::vector<walk::PartPtr> Lister::gather(walk::PartPtr part, const std::string& path) {
    std::vector<walk::PartPtr> parts;
    for (; part; part = std::move(part->next)) {
        walker_.wait(part);
        report(*part, path);
        if (batch_of(*part) != nullptr) parts.push_back(part);
    }
    return parts;
}

Listing Lister::arrange(std::span<const walk::PartPtr> parts, const std::string& path) {
    std::vector<const File*> files;
    for (const walk::PartPtr& part : parts) append_pointers(files, *batch_of(*part));

    // An operand whose contents are listed shows no size of its own.
    if (sizes_ && (!path.empty() || settings_.directories_as_files)) {
        std::vector<File*> directories;
        for (const walk::PartPtr& part : parts) {
            for (File& file : batch_of(*part)->files) {
                const bool outside = !path.empty() && file.name == "..";
                if (S_ISDIR(file.mode) && file.has_status && !outside) directories.push_back(&file);
            }
        }
        sizes_->fill_in(directories, path);
    }
    const unsigned threads = files.size() > Slices::min_items ? engine_.threads_within_quota() : 1;
    return {settings_, collation_, renderer_, std::move(files), threads};
}

// Queues the subdirectories of PARTS, to be listed in ORDER.
void Lister::queue(std::span<const walk::PartPtr> parts, Files order) {
    std::unordered_map<const File*, std::pair<walk::Part*, size_t>> places;
    for (const walk::PartPtr& part : parts) {
        for (size_t index = 0; index < part->entries.size(); index++) {
            places[batch_of(*part)->subdirectories[index]] = {part.get(), index};
        }
    }
    if (places.empty()) return;
    for (const File* file : order | std::views::reverse) {
        const auto place = places.find(file);
        if (place != places.end()) queue(*place->second.first, place->second.second);
    }
}

void Lister::queue(walk::Part& part, size_t index) {
    const walk::Entry& entry = part.entries[index];
    const char* location = batch_of(part)->subdirectories[index]->location;
    pending_.push_back({part.take_subdirectory(entry), Identity(entry.dev, entry.ino), entry.error,
                        location != nullptr ? location : ""});
}

void Lister::report(const walk::Part& part, const std::string& path) {
    if (const Batch* batch = batch_of(part)) {
        for (const Problem& one : batch->problems) printer_.complain(one.message, one.status);
    }
    report_reading(part, path);
}

void Lister::report_reading(const walk::Part& part, const std::string& path) {
    if (part.error == 0) return;
    printer_.complain(with_cause("reading directory " + quote_name(path), part.error),
                      part.directory->depth() == 1 ? exit_serious : exit_minor);
}

}  // namespace

int list(const Settings& settings) {
    Lister lister(settings);
    try {
        return lister.run();
    } catch (...) {
        die_of_exception();
    }
}

}  // namespace ac::lsx
