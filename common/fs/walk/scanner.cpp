#include "common/fs/walk/scanner.h"

#include <gnu/libc-version.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstring>
#include <ranges>

#include "bpf/walk_directory.h"
#include "common/fs/walk/records.h"

namespace ac::fs {
namespace {

// A batch's worth of names. At most half of the window, so that its run can also descend.
constexpr size_t batch_names = 1024;
constexpr size_t batch_bytes = WALK_NAME_BYTES / 2;

constexpr size_t fts_stretch = 100'000;
constexpr size_t fts_max_unsorted = 10'000;

size_t stretch_for(Order order) {
    if (order == Order::fts) return fts_stretch;
    if (order == Order::whole_by_inode) return UINT32_MAX;
    return order == Order::by_inode ? 32 * batch_names : 8 * batch_names;
}

bool wants_sorting(const WalkOptions& options, size_t count, int fd) {
    if (options.order != Order::fts) return options.order != Order::as_read;
    if (count <= fts_max_unsorted) return false;
    if (options.follow == Follow::always) return true;
    struct statfs system{};
    fstatfs(fd, &system);
    return system.f_type != TMPFS_MAGIC && system.f_type != NFS_SUPER_MAGIC &&
           system.f_type != CIFS_SUPER_MAGIC;
}

// GNU's tools see what readdir gives them, and before glibc 2.37 that skips inode number 0.
bool readdir_gives_inode_zero() {
    static const bool gives = strverscmp(gnu_get_libc_version(), "2.37") >= 0;
    return gives;
}

// The kernel refuses a path of this length, so no longer one need reach it.
std::string_view cut(std::string_view name) { return name.substr(0, PATH_MAX); }

}  // namespace

Scanner::Scanner(Job& job, const WalkOptions& options)
    : job_(job), window_(job.window<walk_window>()), options_(options) {
    std::ranges::copy(options.filter.tests(), window_.filter.tests);
}

BatchPtr Scanner::batches_for(const DirRef& directory, const std::shared_ptr<NameList>& names,
                              size_t first, size_t end, BatchPtr tail) {
    BatchPtr head;
    BatchPtr* link = &head;
    while (first < end) {
        DirBatch& batch = *(*link = std::make_shared<DirBatch>());
        batch.directory = directory;
        batch.task_ = DirBatch::Task::stat;
        batch.input_ = names;
        batch.first_input_ = static_cast<uint32_t>(first);
        const size_t max = std::min(end, first + batch_names);
        for (size_t bytes = 0; first < max && bytes < batch_bytes; first++) {
            bytes += sizeof(ac_record) + 8 + names->list[first].length;
        }
        batch.end_input_ = static_cast<uint32_t>(first);
        link = &batch.next_;
    }
    *link = std::move(tail);
    return head;
}

void Scanner::set_budget(unsigned entries) {
    std::atomic_ref(window_.budget).store(entries, std::memory_order_relaxed);
}

void Scanner::begin(const Request& request) {
    memset(&window_, 0, offsetof(walk_window, status));
    uint32_t flags = options_.flags;
    if (readdir_gives_inode_zero()) flags |= WALK_INODE_ZERO;
    if (options_.follow == Follow::always) flags |= WALK_FOLLOW;
    if (options_.read_ahead == ReadAhead::full && !options_.excluder_for) flags |= WALK_DESCEND;
    window_.request = {flags, options_.stat_types, options_.fields | STATX_TYPE | STATX_INO,
                       options_.max_depth};
    window_.first_test = options_.filter.first();
    window_.parent_fd = request.fd;
    window_.descriptors = request.descriptors;
    window_.current = WALK_NONE;
    window_.close_count = static_cast<uint32_t>(request.closes.size());
    std::ranges::copy(request.closes, window_.closes);
}

void Scanner::add_root(const DirBatch& batch, int fd) {
    walk_directory& root = window_.directories[window_.root_count++];
    window_.directory_count++;
    root = {.dev = batch.directory->dev(), .depth = batch.directory->depth(), .parent = WALK_NONE};
    if (batch.task_ == DirBatch::Task::open) {
        const std::string& name = batch.directory->name();
        root.state = WALK_OPEN;
        root.follow = batch.directory->follow();
        root.name = window_.name_bytes + WALK_RECORD_HEADER;
        window_.name_bytes += write_record(window_, 0, 0, 0, name);
        return;
    }

    root.state = WALK_STAT;
    root.fd = fd;
    root.borrowed = root.opened = root.at_end = true;
    if (batch.directory->parent() == nullptr) {
        uint32_t& flags = window_.request.flags;
        flags = (flags & ~WALK_DESCEND) | WALK_OPERANDS;
        if (options_.follow != Follow::never) flags |= WALK_FOLLOW;
        if (options_.follow == Follow::operands_to_directories) flags |= WALK_ONLY_TO_DIRECTORIES;
        window_.request.stat_types = ~0U;
        window_.first_test = WALK_KEEP;
    }
    add_names(batch, fd);
    root.end_record = window_.name_bytes;
}

void Scanner::add_names(const DirBatch& batch, int fd) {
    const Excluder excludes =
        options_.excluder_for ? options_.excluder_for(batch.directory, fd) : nullptr;
    // Without reading ahead, only the first name of a batch may get a status.
    const auto must_wait = [&](const NameList::Name& name) {
        return options_.read_ahead == ReadAhead::none && window_.name_bytes > 0 &&
               (options_.filter.needs_status() ||
                walk_wants_status(&window_.request, name.type, true, true));
    };
    for (end_names_ = batch.first_input_; end_names_ < batch.end_input_; end_names_++) {
        const NameList::Name& name = batch.input_->list[end_names_];
        if (must_wait(name)) return;
        const std::string_view text = batch.input_->text_of(name);
        if (excludes && excludes(text, name.type)) continue;
        // A record's offset is its place among the names, so that we know it when it comes back.
        window_.name_bytes += write_record(window_, name.ino, end_names_, name.type, cut(text));
    }
}

// Leaves the window ready for the run that takes what is left of the roots.
void Scanner::read_and_exclude(const Request& request) {
    window_.request.flags |= WALK_NAMES_ONLY;
    job_.run();
    window_.request.flags &= ~WALK_NAMES_ONLY;
    window_.root_count = window_.directory_count = std::exchange(window_.roots_started, 0);
    window_.entry_count = window_.seen = 0;

    for (size_t index = 0; index < window_.root_count; index++) {
        walk_directory& root = window_.directories[index];
        walk_begin_entries(&window_, &root);
        root.state = WALK_LEAVE;
        // A big one is dealt with later, batch by batch: its order depends on all of its names.
        if (!root.opened || root.next_record < root.end_record) continue;
        root.next_record = root.first_record;
        // Without reading ahead, every directory is taken as a big one is.
        if (options_.read_ahead == ReadAhead::none) continue;
        root.state = WALK_NAMES_READ;
        root.keep = false;
        const Excluder excludes = options_.excluder_for(request.roots[index]->directory, root.fd);
        for (uint32_t at = root.first_record; at < root.end_record;) {
            ac_record& one = *walk_record_at(&window_, at);
            if (!walk_skips(window_.request.flags, &one) &&
                excludes(&window_.names[at + WALK_RECORD_HEADER], one.type)) {
                one.type = WALK_EXCLUDED;
            }
            at += one.length;
        }
    }
}

Scanner::Outcome Scanner::run(const Request& request) {
    DirBatch& first = *request.roots.front();
    if (request.error != 0) {
        for (const int fd : request.closes) close(fd);
        fail(first, request.error);
        return {.roots_done = 1};
    }
    if (first.task_ == DirBatch::Task::read) {
        for (const int fd : request.closes) close(fd);
        read_on(first, {.fd = request.fd});
        return {.roots_done = 1};
    }

    begin(request);
    for (const BatchPtr& root : request.roots) {
        if (window_.name_bytes < WALK_READ_BYTES) add_root(*root, request.fd);
    }
    if (first.task_ == DirBatch::Task::open &&
        (options_.excluder_for || options_.read_ahead == ReadAhead::none)) {
        read_and_exclude(request);
    }
    job_.run();

    Outcome outcome = {.roots_done = window_.roots_started, .seen = window_.seen};
    const std::span records(window_.directories, window_.directory_count);
    // First, so that none is lost if the tool throws.
    std::vector<UniqueFd> left_open(records.size());
    for (size_t index = 0; index < records.size(); index++) {
        if (records[index].opened && !records[index].borrowed)
            left_open[index].reset(records[index].fd);
    }
    batches_.assign(records.size(), nullptr);
    unread_.clear();
    for (size_t index = 0; index < records.size(); index++) {
        if (index < outcome.roots_done) batches_[index] = request.roots[index].get();
        DirBatch* batch = batches_[index];
        if (batch == nullptr) continue;
        if (left_open[index])
            outcome.kept.emplace_back(batch->directory, std::move(left_open[index]));
        collect(*batch, records[index]);
    }
    for (const auto& [batch, record] : unread_) read_on(*batch, record);
    if (!options_.merge) return outcome;
    for (DirBatch* batch : batches_ | std::views::reverse) {
        if (batch == nullptr) continue;
        merge(*batch);
        if (!batch->entries.empty()) continue;
        // Or the thread that visits would have to free them.
        batch->entries.shrink_to_fit();
        batch->children_.shrink_to_fit();
        std::string().swap(batch->names_);
    }
    return outcome;
}

void Scanner::collect(DirBatch& batch, const walk_directory& record) {
    batch.opened = record.opened;
    batch.removed = record.removed;
    batch.omitted = record.totals;
    take_entries(batch, record);

    const bool unfinished = record.next_record < record.end_record;
    if (record.borrowed) {
        const size_t first =
            unfinished ? walk_record_at(&window_, record.next_record)->offset : end_names_;
        batch.next_ = batches_for(batch.directory, batch.input_, first, batch.end_input_,
                                  std::move(batch.next_));
        batch.input_.reset();
    } else if (unfinished) {
        batch.input_ = std::make_shared<NameList>();
        take_records(record, *batch.input_);
        unread_.emplace_back(&batch, record);
        return;
    } else {
        batch.error = record.error;
    }
    finish(batch);
}

void Scanner::take_entries(DirBatch& batch, const walk_directory& record) {
    batch.entries.assign(&window_.entries[record.first_entry],
                         &window_.entries[0] + record.end_entry);
    if (batch.entries.empty()) return;
    const auto name_of = [&](const Entry& entry) -> std::string_view {
        if (!record.borrowed) return &window_.names[entry.name];
        const int64_t index = walk_record_at(&window_, entry.name - WALK_RECORD_HEADER)->offset;
        return batch.input_->text_of(batch.input_->list[index]);
    };

    size_t name_bytes = 0;
    for (const Entry& entry : batch.entries) name_bytes += name_of(entry).size() + 1;
    batch.names_.reserve(name_bytes);
    for (Entry& entry : batch.entries) {
        const std::string_view name = name_of(entry);
        entry.name = static_cast<uint32_t>(batch.names_.size());
        entry.name_length = static_cast<uint32_t>(name.size());
        entry.text -= record.first_text;
        batch.names_.append(name).push_back('\0');
    }
    const uint32_t end_text = record.end_entry < window_.entry_count
                                  ? window_.entries[record.end_entry].text
                                  : window_.text_bytes;
    batch.text_.assign(&window_.text[record.first_text], end_text - record.first_text);
}

// Has the tool prepare a batch, and gives each subdirectory that is left a batch of its own.
void Scanner::finish(DirBatch& batch) {
    if (options_.prepare) options_.prepare(batch);
    const bool operands = batch.directory->parent() == nullptr;
    const bool follow =
        operands ? options_.follow != Follow::never : options_.follow == Follow::always;
    for (Entry& entry : batch.entries) {
        if ((entry.flags & WALK_SUBDIRECTORY) == 0) continue;
        auto child = std::make_shared<DirBatch>();
        child->directory = std::make_shared<Directory>(batch.directory, batch.name(entry),
                                                       entry.dev, entry.ino, follow);
        if (entry.directory != WALK_NONE) {
            child->state_ = DirBatch::State::done;
            batches_[entry.directory] = child.get();
        } else if (!operands && (entry.flags & WALK_BOUNDARY) != 0) {
            child->state_ = DirBatch::State::held;
        }
        entry.directory = static_cast<uint16_t>(batch.children_.size());
        batch.children_.push_back(std::move(child));
    }
}

// Has the tool merge subdirectories into a batch, and frees those that it has taken.
void Scanner::merge(DirBatch& batch) const {
    const auto is_done = [](const BatchPtr& one) { return one->state_ == DirBatch::State::done; };
    if (std::ranges::none_of(batch.children_, is_done)) return;
    options_.merge(batch);
    uint16_t left = 0;
    for (Entry& entry : batch.entries) {
        if ((entry.flags & WALK_SUBDIRECTORY) == 0) continue;
        batch.children_[left].swap(batch.children_[entry.directory]);
        entry.directory = left++;
    }
    batch.children_.resize(left);
}

void Scanner::take_records(const walk_directory& record, NameList& names) const {
    for (uint32_t at = record.next_record; at < record.end_record;) {
        const ac_record& one = *walk_record_at(&window_, at);
        const char* name = &window_.names[at + WALK_RECORD_HEADER];
        if (!walk_skips(window_.request.flags, &one)) names.add(one.ino, one.type, name);
        at += one.length;
    }
}

// Reads until a stretch is full, and leaves its names to batches that any thread can stat.
void Scanner::read_on(DirBatch& batch, const walk_directory& record) {
    const std::shared_ptr<NameList> names = std::move(batch.input_);
    const size_t stretch_size = stretch_for(options_.order);
    walk_directory reading = record;
    while (!reading.at_end && names->list.size() < stretch_size) {
        begin({});
        window_.root_count = window_.directory_count = 1;
        window_.directories[0] = {
            .fd = record.fd, .parent = WALK_NONE, .state = WALK_READ_ONLY, .borrowed = true};
        job_.run();
        reading = window_.directories[0];
        take_records(reading, *names);
    }

    const size_t end = reading.at_end ? names->list.size() : stretch_size;
    for (size_t first = 0; first < end; first += stretch_size) {
        const std::span stretch(&names->list[first], std::min(stretch_size, end - first));
        if (wants_sorting(options_, stretch.size(), record.fd)) {
            std::ranges::stable_sort(stretch, {}, &NameList::Name::ino);
        }
    }

    BatchPtr last;
    if (!reading.at_end || reading.error != 0) {
        last = std::make_shared<DirBatch>();
        last->directory = batch.directory;
        last->task_ = DirBatch::Task::read;
        last->error = reading.error;
        last->state_ = reading.at_end ? DirBatch::State::done : DirBatch::State::queued;
        last->input_ = std::make_shared<NameList>();
        for (const NameList::Name& name : std::span(names->list).subspan(end)) {
            last->input_->add(name.ino, name.type, names->text_of(name));
        }
        if (reading.at_end) finish(*last);
    }
    batch.next_ = batches_for(batch.directory, names, 0, end, std::move(last));
    finish(batch);
}

// The base has gone, so nothing in it can be reached.
void Scanner::fail(DirBatch& batch, int error) {
    batch.error = error;
    batch.opened = batch.task_ != DirBatch::Task::open;
    batch.input_.reset();
    finish(batch);
}

}  // namespace ac::fs
