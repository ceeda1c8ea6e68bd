#include "common/walk/scanner.h"

#include <gnu/libc-version.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstring>

#include "bpf/walk_directory.h"
#include "common/walk/backends.h"

namespace ac::walk {
namespace {

// A part's worth of names. At most half of the window, so that its job can also descend.
constexpr size_t part_names = 1024;
constexpr size_t part_bytes = WALK_NAME_BYTES / 2;

constexpr uint32_t record_header = offsetof(ac_record, name);

constexpr size_t gnu_batch = 100'000;
constexpr size_t gnu_max_unsorted = 10'000;

size_t batch_size(Order order) {
    if (order == Order::gnu) return gnu_batch;
    return order == Order::by_inode ? 32 * part_names : 8 * part_names;
}

bool wants_sorting(const Request& request, size_t count, int fd) {
    if (request.order != Order::gnu) return request.order == Order::by_inode;
    if (count <= gnu_max_unsorted) return false;
    if ((request.flags & WALK_FOLLOW) != 0) return true;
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

Scanner::Scanner(Job& job, const Request& request)
    : job_(job), window_(job.window<walk_window>()), request_(request) {}

PartPtr Scanner::parts_for(const Part& like, const std::shared_ptr<Names>& names, size_t first,
                           size_t end, PartPtr tail) {
    PartPtr head;
    PartPtr* link = &head;
    while (first < end) {
        Part& part = *(*link = std::make_shared<Part>());
        part.directory = like.directory;
        part.follow_operands_ = like.follow_operands_;
        part.task_ = Part::Task::describe;
        part.input_ = names;
        part.first_input_ = static_cast<uint32_t>(first);
        const size_t max = std::min(end, first + part_names);
        for (size_t bytes = 0; first < max && bytes < part_bytes; first++) {
            bytes += sizeof(ac_record) + 8 + names->list[first].length;
        }
        part.end_input_ = static_cast<uint32_t>(first);
        link = &part.next;
    }
    *link = std::move(tail);
    return head;
}

void Scanner::set_budget(unsigned entries) {
    std::atomic_ref(window_.budget).store(entries, std::memory_order_relaxed);
}

void Scanner::begin(const Work& work_) {
    memset(&window_, 0, offsetof(walk_window, status));
    walk_request& request = window_.request;
    request = {request_.flags, request_.stat_types, request_.stat_mask, request_.time};
    if (readdir_gives_inode_zero()) request.flags |= WALK_INODE_ZERO;
    if (request_.filter_for) request.flags &= ~WALK_DESCEND;
    window_.parent_fd = work_.fd;
    window_.descriptors = work_.descriptors;
    window_.current = WALK_NONE;
    window_.close_count = static_cast<uint32_t>(work_.closes.size());
    std::ranges::copy(work_.closes, window_.closes);
}

void Scanner::add_root(const Part& part, int fd) {
    walk_directory& root = window_.directories[window_.root_count++];
    window_.directory_count++;
    root = {.dev = part.directory->dev(), .parent = WALK_NONE};
    if (part.task_ == Part::Task::open) {
        const std::string& name = part.directory->name();
        root.state = WALK_OPEN;
        root.follow = part.directory->follow();
        root.name = window_.name_bytes + record_header;
        window_.name_bytes += write_record(window_, 0, 0, 0, name);
        return;
    }

    root.state = WALK_DESCRIBE;
    root.fd = fd;
    root.borrowed = root.opened = root.at_end = true;
    const NameFilter leaves_out =
        request_.filter_for ? request_.filter_for(*part.directory) : nullptr;
    // A record's offset is its place among the names, so that we know it when it comes back.
    for (uint32_t index = part.first_input_; index < part.end_input_; index++) {
        const Names::Name& name = part.input_->list[index];
        const std::string_view text = part.input_->text_of(name);
        if (leaves_out && leaves_out(text)) continue;
        window_.name_bytes += write_record(window_, name.ino, index, name.type, cut(text));
    }
    root.end_record = window_.name_bytes;
    if (part.directory->parent() == nullptr) {
        window_.request.stat_types = ~0U;
        window_.request.flags &= ~(WALK_DESCEND | WALK_FOLLOW | WALK_SUM);
        window_.request.flags |= WALK_OPERANDS | (part.follow_operands_ ? WALK_FOLLOW : 0);
    }
}

// Leaves the window ready for the run that describes what is left of the roots.
void Scanner::read_and_filter(const Work& work_) {
    window_.request.flags |= WALK_NAMES_ONLY;
    job_.run();
    window_.request.flags &= ~WALK_NAMES_ONLY;
    window_.root_count = window_.directory_count = std::exchange(window_.roots_started, 0);
    window_.entry_count = window_.seen = 0;

    for (size_t index = 0; index < window_.root_count; index++) {
        walk_directory& root = window_.directories[index];
        walk_begin_entries(&window_, &root);
        root.state = WALK_LEAVE;
        // A big one is filtered later, part by part: its order depends on all of its names.
        if (!root.opened || root.next_record < root.end_record) continue;
        root.state = WALK_FILTERED;
        root.keep = false;
        root.next_record = root.first_record;
        const NameFilter leaves_out = request_.filter_for(*work_.roots[index]->directory);
        for (uint32_t at = root.first_record; at < root.end_record;) {
            ac_record& one = *walk_record_at(&window_, at);
            if (!walk_leaves_out(window_.request.flags, &one) &&
                leaves_out(&window_.names[at + record_header])) {
                one.type = WALK_LEFT_OUT;
            }
            at += one.length;
        }
    }
}

Scanner::Outcome Scanner::run(const Work& work_) {
    Part& first = *work_.roots.front();
    if (work_.error != 0) {
        for (const int fd : work_.closes) close(fd);
        fail(first, work_.error);
        return {.roots_done = 1};
    }
    if (first.task_ == Part::Task::read) {
        for (const int fd : work_.closes) close(fd);
        read_on(first, {.fd = work_.fd});
        return {.roots_done = 1};
    }

    begin(work_);
    for (const PartPtr& root : work_.roots) {
        if (window_.name_bytes < WALK_READ_BYTES) add_root(*root, work_.fd);
    }
    if (request_.filter_for && first.task_ == Part::Task::open) read_and_filter(work_);
    job_.run();

    Outcome outcome = {.roots_done = window_.roots_started, .seen = window_.seen};
    parts_.assign(window_.directory_count, nullptr);
    unread_.clear();
    for (size_t index = 0; index < window_.directory_count; index++) {
        const walk_directory& record = window_.directories[index];
        if (index < outcome.roots_done) parts_[index] = work_.roots[index].get();
        if (parts_[index] != nullptr) {
            collect(*parts_[index], record, outcome);
        } else if (record.opened && record.fd >= 0) {
            close(record.fd);
        }
    }
    for (const auto& [part, record] : unread_) read_on(*part, record);
    return outcome;
}

void Scanner::collect(Part& part, const walk_directory& record, Outcome& outcome) {
    part.opened = record.opened;
    part.summed = record.totals;
    take_entries(part, record);
    if (!record.borrowed && record.fd >= 0) outcome.kept.emplace_back(part.directory, record.fd);

    const bool unfinished = record.next_record < record.end_record;
    if (record.borrowed) {
        if (unfinished) {
            const int64_t first = walk_record_at(&window_, record.next_record)->offset;
            part.next = parts_for(part, part.input_, first, part.end_input_, std::move(part.next));
        }
        part.input_.reset();
    } else if (unfinished) {
        part.input_ = std::make_shared<Names>();
        take_records(record, *part.input_);
        unread_.emplace_back(&part, record);
        return;
    } else {
        part.error = record.error;
    }
    finish(part);
}

void Scanner::take_entries(Part& part, const walk_directory& record) {
    part.entries.assign(&window_.entries[record.first_entry],
                        &window_.entries[0] + record.end_entry);
    if (part.entries.empty()) return;
    const auto name_of = [&](const Entry& entry) -> std::string_view {
        if (!record.borrowed) return &window_.names[entry.name];
        const int64_t index = walk_record_at(&window_, entry.name - record_header)->offset;
        return part.input_->text_of(part.input_->list[index]);
    };

    size_t name_bytes = 0;
    for (const Entry& entry : part.entries) name_bytes += name_of(entry).size() + 1;
    part.names_.reserve(name_bytes);
    for (Entry& entry : part.entries) {
        const std::string_view name = name_of(entry);
        entry.name = static_cast<uint32_t>(part.names_.size());
        entry.name_length = static_cast<uint32_t>(name.size());
        entry.text -= record.first_text;
        part.names_.append(name).push_back('\0');
    }
    const uint32_t end_text = record.end_entry < window_.entry_count
                                  ? window_.entries[record.end_entry].text
                                  : window_.text_bytes;
    part.text_.assign(&window_.text[record.first_text], end_text - record.first_text);
}

// Has the tool prepare a part, and gives each subdirectory that is left a part of its own.
void Scanner::finish(Part& part) {
    if (request_.prepare) request_.prepare(part);
    const bool operands = part.directory->parent() == nullptr;
    const bool follow = operands ? part.follow_operands_ : (request_.flags & WALK_FOLLOW) != 0;
    for (Entry& entry : part.entries) {
        if ((entry.flags & WALK_SUBDIRECTORY) == 0) continue;
        auto child = std::make_shared<Part>();
        child->directory =
            std::make_shared<Directory>(part.directory, part.name(entry), entry.dev, follow);
        if (entry.directory != WALK_NONE) {
            child->state_ = Part::State::done;
            parts_[entry.directory] = child.get();
        } else if (!operands && (entry.flags & WALK_BOUNDARY) != 0) {
            child->state_ = Part::State::held;
        }
        entry.directory = static_cast<uint16_t>(part.children_.size());
        part.children_.push_back(std::move(child));
    }
}

void Scanner::take_records(const walk_directory& record, Names& names) const {
    for (uint32_t at = record.next_record; at < record.end_record;) {
        const ac_record& one = *walk_record_at(&window_, at);
        const char* name = &window_.names[at + record_header];
        if (!walk_leaves_out(window_.request.flags, &one)) names.add(one.ino, one.type, name);
        at += one.length;
    }
}

// Reads until a batch is full, and leaves its names to parts that any thread can describe.
void Scanner::read_on(Part& part, const walk_directory& record) {
    const std::shared_ptr<Names> names = std::move(part.input_);
    const size_t batch = batch_size(request_.order);
    walk_directory reading = record;
    while (!reading.at_end && names->list.size() < batch) {
        begin({});
        window_.root_count = window_.directory_count = 1;
        window_.directories[0] = {
            .fd = record.fd, .parent = WALK_NONE, .state = WALK_READ_ONLY, .borrowed = true};
        job_.run();
        reading = window_.directories[0];
        take_records(reading, *names);
    }

    const size_t end = reading.at_end ? names->list.size() : batch;
    for (size_t first = 0; first < end; first += batch) {
        const std::span stretch(&names->list[first], std::min(batch, end - first));
        if (wants_sorting(request_, stretch.size(), record.fd)) {
            std::ranges::stable_sort(stretch, {}, &Names::Name::ino);
        }
    }

    PartPtr last;
    if (!reading.at_end || reading.error != 0) {
        last = std::make_shared<Part>();
        last->directory = part.directory;
        last->task_ = Part::Task::read;
        last->error = reading.error;
        last->state_ = reading.at_end ? Part::State::done : Part::State::queued;
        last->input_ = std::make_shared<Names>();
        for (const Names::Name& name : std::span(names->list).subspan(end)) {
            last->input_->add(name.ino, name.type, names->text_of(name));
        }
        if (reading.at_end) finish(*last);
    }
    part.next = parts_for(part, names, 0, end, std::move(last));
    finish(part);
}

// The base has gone, so nothing in it can be reached.
void Scanner::fail(Part& part, int error) {
    part.error = error;
    part.opened = part.task_ != Part::Task::open;
    part.input_.reset();
    finish(part);
}

}  // namespace ac::walk
