#include "common/fs/dir_batch.h"

#include <cstring>
#include <tuple>

namespace ac::fs {

void NameList::add(uint64_t ino, uint8_t type, std::string_view name) {
    list.push_back(
        {ino, static_cast<uint32_t>(text.size()), static_cast<uint32_t>(name.size()), type});
    text += name;
}

timespec DirBatch::time(const Entry& entry, uint32_t field) const {
    if ((entry.flags & WALK_HAS_ALL_TIMES) == 0) return {entry.seconds, entry.nanoseconds};
    // In the order of a struct statx.
    const size_t index = field == STATX_ATIME   ? 0
                         : field == STATX_BTIME ? 1
                         : field == STATX_CTIME ? 2
                                                : 3;
    statx_timestamp time{};
    memcpy(&time, &text_[entry.text + index * sizeof time], sizeof time);
    return {time.tv_sec, time.tv_nsec};
}

const char* DirBatch::strings(const Entry& entry) const {
    return &text_[entry.text + ((entry.flags & WALK_HAS_ALL_TIMES) != 0 ? WALK_TIMES_BYTES : 0)];
}

const char* DirBatch::link_target(const Entry& entry) const {
    return entry.target_length != 0 ? strings(entry) : nullptr;
}

const char* DirBatch::security_context(const Entry& entry) const {
    if ((entry.attributes & WALK_HAS_CONTEXT) == 0) return nullptr;
    return strings(entry) + (entry.target_length != 0 ? entry.target_length + 1 : 0);
}

const DirBatch* DirBatch::finished_subdirectory(const Entry& entry) const {
    // Looking for a cycle takes time in proportion to the depth.
    constexpr uint32_t max_depth = 64;
    if ((entry.flags & WALK_SUBDIRECTORY) == 0 || entry.error != 0) return nullptr;
    const DirBatch& child = *children_[entry.directory];
    const bool is_finished = child.state_ == State::done && child.is_whole_directory() &&
                             child.error == 0 && child.children_.empty();
    return is_finished && entry.dev == directory->dev() && directory->depth() <= max_depth &&
                   !directory->is_within(entry.dev, entry.ino)
               ? &child
               : nullptr;
}

size_t DirBatch::bytes() const {
    size_t total = entries.capacity() * sizeof(Entry) + names_.capacity() + text_.capacity();
    total += children_.size() * (sizeof(DirBatch) + sizeof(Directory));
    if (input_) total += (end_input_ - first_input_) * (sizeof(NameList::Name) + 24);
    return total + (prepared ? prepared->bytes() : 0);
}

void add_totals(walk_totals& totals, const walk_totals& more) {
    if (more.count == 0) return;
    if (totals.count == 0 ||
        std::tie(more.seconds, more.nanoseconds) > std::tie(totals.seconds, totals.nanoseconds)) {
        totals.seconds = more.seconds;
        totals.nanoseconds = more.nanoseconds;
    }
    totals.count += more.count;
    totals.blocks += more.blocks;
    totals.bytes += more.bytes;
}

}  // namespace ac::fs
