#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace ac::fs {

// The inodes that have been counted. Files that lie together mostly have numbers close together,
// so a slot holds a bit for each of 64 neighbours: a whole ext4 tree takes under a byte a file.
class InodeSet {
  public:
    // Returns false if it was there already.
    bool insert(uint32_t dev, uint64_t ino);

  private:
    struct Slot {
        uint64_t group = 0;
        uint64_t bits = 0;  // 0 while the slot is free
    };

    struct Table {
        Slot& slot_for(uint64_t group);
        void grow();

        std::vector<Slot> slots = std::vector<Slot>(16);
        size_t used = 0;
    };

    std::unordered_map<uint32_t, Table> by_device_;
};

}  // namespace ac::fs
