// A map of strings whose memory is bounded, however much it holds.
//
// It starts as a hash table in memory. Each time that grows too large, its entries are appended to
// an unnamed file, where each points to the last one of the same bucket. Only the buckets' heads
// stay in memory. Where no file can be had or written, it stays in memory and loses nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/io/descriptors.h"

namespace ac::tarx {

class SpillMap {
  public:
    // The file goes in $TMPDIR or /tmp, or else in the directory that SPARE is open on by then.
    SpillMap(size_t max_bytes, const int& spare) : max_bytes_(max_bytes), spare_(spare) {}

    void put(std::string key, std::string value);
    // Empty for a key that was never put. Throws Error if the file cannot be read.
    std::string get(const std::string& key) const;

    size_t bytes_in_memory() const { return bytes_; }

  private:
    struct Header {
        uint64_t previous;  // 0 for none, or else an entry's offset plus one
        uint64_t hash;
        uint32_t key_size;
        uint32_t value_size;
    };

    bool spill();
    bool append(std::string_view bytes);
    void read_at(uint64_t offset, void* into, size_t size) const;

    size_t max_bytes_;
    const int& spare_;
    std::unordered_map<std::string, std::string> recent_;
    size_t bytes_ = 0;

    bool can_spill_ = true;
    UniqueFd file_;
    uint64_t file_size_ = 0;
    std::vector<uint64_t> heads_;  // as Header::previous
};

}  // namespace ac::tarx
