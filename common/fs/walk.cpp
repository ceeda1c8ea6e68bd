#include "common/fs/walk.h"

#include "common/format/quote.h"
#include "common/fs/path.h"
#include "common/fs/walk/scheduler.h"

namespace ac::fs {

std::string cycle_warning(std::string_view path) {
    return "WARNING: Circular directory structure.\nThis almost certainly means that you have "
           "a corrupted file system.\nNOTIFY YOUR SYSTEM MANAGER.\nThe following directory is "
           "part of the cycle:\n  " +
           quote_if_needed(path) + "\n";
}

Walk::Walk(Engine& engine, WalkOptions options)
    : options_(std::move(options)), scheduler_(std::make_unique<Scheduler>(engine, options_)) {}

Walk::~Walk() {
    scheduler_->cancel();
    prune();
    while (!frames_.empty()) pop();
}

uint64_t Walk::seen() const { return scheduler_->seen(); }

size_t Walk::cycle_start() const {
    return frames_[ancestors_.at(id_of(*visit_.entry))].path_length;
}

void Walk::start(std::span<const std::string_view> operands) {
    frames_.push_back({.unread = scheduler_->start(operands)});
}

void Walk::prune() {
    will_enter_ = false;
    scheduler_->discard(std::move(subdirectory_));
}

void Walk::enter() {
    const Entry& entry = *visit_.entry;
    const bool boundary = (entry.flags & WALK_BOUNDARY) != 0;
    ancestors_.emplace(id_of(entry), frames_.size());
    frames_.push_back({.unread = std::move(subdirectory_),
                       .path_length = visit_.path.size(),
                       .last_boundary = boundary ? frames_.size() : frames_.back().last_boundary,
                       .entry = &entry});
    will_enter_ = false;
}

void Walk::pop() {
    Frame& frame = frames_.back();
    if (frame.entry != nullptr) {
        const auto own = ancestors_.find(id_of(*frame.entry));
        if (own != ancestors_.end() && own->second == frames_.size() - 1) ancestors_.erase(own);
    }
    scheduler_->discard(std::move(frame.unread));
    // Only a cancelled walk, or a tool's own order, leaves subdirectories in these.
    if (frame.batch && frame.next < frame.batch->entries.size()) {
        scheduler_->discard(std::move(frame.batch));
    }
    for (BatchPtr& batch : frame.with_subdirectories) scheduler_->discard(std::move(batch));
    frames_.pop_back();
}

BatchPtr Walk::read_batch(Frame& frame) {
    if (!frame.unread) return nullptr;
    scheduler_->wait(frame.unread);
    BatchPtr batch = std::exchange(frame.unread, std::move(frame.unread->next_));
    Contents& contents = frame.contents;
    add_totals(contents.omitted, batch->omitted);
    if (batch->error != 0) contents.error = batch->error;
    contents.had_entries |= batch->omitted.count > 0 || !batch->entries.empty();
    contents.removed |= batch->removed;
    return batch;
}

BatchPtr Walk::next_batch() {
    if (will_enter_) enter();
    Frame& frame = frames_.back();
    frame.is_scheduled = true;
    BatchPtr batch = read_batch(frame);
    if (batch && !batch->children_.empty()) frame.with_subdirectories.push_back(batch);
    return batch;
}

void Walk::schedule(const BatchPtr& batch, size_t index) {
    frames_.back().scheduled.emplace_back(batch, index);
}

const Entry* Walk::advance(Frame& frame) {
    if (frame.is_scheduled) {
        if (frame.next == frame.scheduled.size()) return nullptr;
        auto& [batch, index] = frame.scheduled[frame.next++];
        frame.batch = std::move(batch);
        return &frame.batch->entries[index];
    }
    while (!frame.batch || frame.next == frame.batch->entries.size()) {
        if (!frame.unread) return nullptr;
        frame.batch = read_batch(frame);
        frame.next = 0;
    }
    return &frame.batch->entries[frame.next++];
}

void Walk::meet(const Frame& frame, const Entry& entry) {
    visit_.event = Event::entry;
    visit_.entry = &entry;
    append_component(visit_.path, frame.batch->name(entry));
    if (frame.entry == nullptr) visit_.operand_dev = entry.dev;
    if ((entry.flags & WALK_SUBDIRECTORY) != 0) {
        subdirectory_ = std::move(frame.batch->children_[entry.directory]);
    } else if (type_of(entry) != DT_DIR) {
        return;
    }
    if (entry.error != 0) return prune();

    const auto ancestor = ancestors_.find(id_of(entry));
    if (has_status(entry) && ancestor != ancestors_.end()) {
        const bool crossed =
            (entry.flags & WALK_BOUNDARY) != 0 || frame.last_boundary > ancestor->second;
        visit_.cycle = crossed ? Cycle::by_link_or_mount : Cycle::in_file_system;
        return prune();
    }
    if (options_.one_file_system && entry.dev != visit_.operand_dev) prune();
    visit_.event = Event::pre;
    will_enter_ = true;
}

const Visit* Walk::next() {
    if (will_enter_) enter();
    if (frames_.empty()) return nullptr;
    Frame& frame = frames_.back();
    visit_.path.resize(frame.path_length);
    visit_.cycle = Cycle::none;
    if (const Entry* entry = advance(frame)) {
        meet(frame, *entry);
    } else {
        visit_.event = Event::post;
        visit_.entry = frame.entry;
        visit_.contents = frame.contents;
        const bool is_unvisited = frame.batch && frame.batch->entries.empty();
        visit_.prepared_contents = is_unvisited ? std::move(frame.batch->prepared) : nullptr;
        pop();
        if (frames_.empty()) return nullptr;
    }
    visit_.batch = frames_.back().batch.get();
    visit_.depth = static_cast<unsigned>(frames_.size() - 1);
    return &visit_;
}

}  // namespace ac::fs
