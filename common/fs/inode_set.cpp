#include "common/fs/inode_set.h"

#include <bit>
#include <utility>

namespace ac::fs {

InodeSet::Slot& InodeSet::Table::slot_for(uint64_t group) {
    constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    const size_t last = slots.size() - 1;
    size_t index = group * golden_ratio >> std::countl_zero(last);
    while (slots[index].bits != 0 && slots[index].group != group) index = (index + 1) & last;
    return slots[index];
}

void InodeSet::Table::grow() {
    for (const Slot& slot : std::exchange(slots, std::vector<Slot>(2 * slots.size()))) {
        if (slot.bits != 0) slot_for(slot.group) = slot;
    }
}

bool InodeSet::insert(uint32_t dev, uint64_t ino) {
    Table& table = by_device_[dev];
    if (table.used >= table.slots.size() / 4 * 3) table.grow();
    Slot& slot = table.slot_for(ino / 64);
    if (slot.bits == 0) table.used++;
    const uint64_t bit = uint64_t{1} << ino % 64;
    slot.group = ino / 64;
    return (std::exchange(slot.bits, slot.bits | bit) & bit) == 0;
}

}  // namespace ac::fs
