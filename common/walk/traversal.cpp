#include "common/walk/traversal.h"

namespace ac::walk {

std::string_view trim_slashes(std::string_view operand) {
    if (operand == "//") return operand;
    while (operand.ends_with("//")) operand.remove_suffix(1);
    return operand;
}

Traversal::~Traversal() {
    skip();
    for (Frame& frame : frames_) walker_.discard(std::move(frame.part));
}

void Traversal::start(std::span<const std::string_view> operands, bool follow) {
    if (operands.empty()) return;
    begin_part(frames_.emplace_back(), walker_.start(operands, follow));
}

void Traversal::skip() {
    if (subdirectory_) walker_.discard(std::move(subdirectory_));
}

void Traversal::begin_part(Frame& frame, PartPtr part) {
    walker_.wait(part);
    add_totals(frame.contents.summed, part->summed);
    if (part->error != 0) frame.contents.error = part->error;
    frame.contents.had_entries |= part->summed.count > 0 || !part->entries.empty();
    frame.part = std::move(part);
    frame.index = 0;
}

void Traversal::enter() {
    const bool boundary = (entry_.flags & WALK_BOUNDARY) != 0;
    const size_t last_boundary = boundary ? frames_.size() : frames_.back().last_boundary;
    ancestors_.emplace(Identity(entry_.dev, entry_.ino), frames_.size());
    frames_.push_back(
        {.path_length = path_.size(), .last_boundary = last_boundary, .entry = entry_});
    begin_part(frames_.back(), std::move(subdirectory_));
}

void Traversal::meet(Frame& frame) {
    entry_ = frame.part->entries[frame.index++];
    path_.resize(frame.path_length);
    append_component(path_, frame.part->name(entry_));
    cycle_ = Cycle::none;
    if ((entry_.flags & WALK_SUBDIRECTORY) == 0) return;

    subdirectory_ = frame.part->take_subdirectory(entry_);
    const auto ancestor = ancestors_.find({entry_.dev, entry_.ino});
    if (ancestor == ancestors_.end()) return;
    const bool crossed =
        (entry_.flags & WALK_BOUNDARY) != 0 || frame.last_boundary > ancestor->second;
    cycle_ = crossed ? Cycle::by_link_or_mount : Cycle::in_file_system;
    skip();
}

Traversal::Event Traversal::next() {
    if (subdirectory_) enter();
    if (frames_.empty()) return Event::end;
    Frame& frame = frames_.back();
    while (frame.index == frame.part->entries.size() && frame.part->next) {
        begin_part(frame, std::move(frame.part->next));
    }
    if (frame.index < frame.part->entries.size()) {
        meet(frame);
        return Event::entry;
    }

    entry_ = frame.entry;
    contents_ = frame.contents;
    path_.resize(frame.path_length);
    frames_.pop_back();
    ancestors_.erase({entry_.dev, entry_.ino});
    return frames_.empty() ? Event::end : Event::leave;
}

}  // namespace ac::walk
