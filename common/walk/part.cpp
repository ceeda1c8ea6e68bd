#include "common/walk/part.h"

#include <tuple>

namespace ac::walk {

void Names::add(uint64_t ino, uint8_t type, std::string_view name) {
    list.push_back(
        {ino, static_cast<uint32_t>(text.size()), static_cast<uint32_t>(name.size()), type});
    text += name;
}

size_t Part::bytes() const {
    size_t total = entries.capacity() * sizeof(Entry) + names_.capacity() + text_.capacity();
    total += children_.size() * (sizeof(Part) + sizeof(Directory));
    if (input_) total += (end_input_ - first_input_) * (sizeof(Names::Name) + 24);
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

}  // namespace ac::walk
