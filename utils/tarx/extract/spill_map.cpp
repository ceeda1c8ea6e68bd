#include "utils/tarx/extract/spill_map.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>

#include "common/io/diagnostics.h"

namespace ac::tarx {
namespace {

constexpr size_t bucket_count = 1 << 19;
constexpr size_t bytes_per_entry = 128;  // the table's and the allocator's
constexpr size_t write_size = 256 * 1024;

uint64_t hash_of(const std::string& key) { return std::hash<std::string>()(key); }

int open_unnamed(int directory, const char* path) {
    return openat(directory, path, O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
}

}  // namespace

void SpillMap::put(std::string key, std::string value) {
    const auto [entry, is_new] = recent_.try_emplace(std::move(key));
    if (is_new) bytes_ += bytes_per_entry + entry->first.size();
    bytes_ += value.size() - entry->second.size();
    entry->second.swap(value);
    if (can_spill_ && bytes_ > max_bytes_) can_spill_ = spill();
}

std::string SpillMap::get(const std::string& key) const {
    if (const auto entry = recent_.find(key); entry != recent_.end()) return entry->second;
    if (heads_.empty()) return {};
    const uint64_t hash = hash_of(key);
    Header header{};
    for (uint64_t link = heads_[hash % bucket_count]; link != 0; link = header.previous) {
        read_at(link - 1, &header, sizeof header);
        if (header.hash != hash || header.key_size != key.size()) continue;
        std::string both(key.size() + header.value_size, '\0');
        read_at(link - 1 + sizeof header, both.data(), both.size());
        if (both.starts_with(key)) return both.substr(key.size());
    }
    return {};
}

// An entry leaves memory only once it is in the file.
bool SpillMap::spill() {
    if (!file_) {
        const char* directory = getenv("TMPDIR");
        file_.reset(open_unnamed(AT_FDCWD, directory != nullptr ? directory : P_tmpdir));
        if (!file_) file_.reset(open_unnamed(spare_, "."));
        if (!file_) return false;
        heads_.resize(bucket_count);
    }
    std::string buffer;
    while (!recent_.empty()) {
        std::unordered_map<size_t, uint64_t> new_heads;
        auto end = recent_.begin();
        size_t freed = 0;
        for (buffer.clear(); end != recent_.end() && buffer.size() < write_size; ++end) {
            const auto& [key, value] = *end;
            const uint64_t hash = hash_of(key);
            const size_t bucket = hash % bucket_count;
            uint64_t& head = new_heads.try_emplace(bucket, heads_[bucket]).first->second;
            const Header header = {std::exchange(head, file_size_ + buffer.size() + 1), hash,
                                   static_cast<uint32_t>(key.size()),
                                   static_cast<uint32_t>(value.size())};
            buffer.append(reinterpret_cast<const char*>(&header), sizeof header);
            buffer.append(key).append(value);
            freed += bytes_per_entry + key.size() + value.size();
        }
        if (!append(buffer)) return false;
        for (const auto& [bucket, head] : new_heads) heads_[bucket] = head;
        recent_.erase(recent_.begin(), end);
        bytes_ -= freed;
    }
    return true;
}

bool SpillMap::append(std::string_view bytes) {
    // A write past the limit would end the process.
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    if (file_size_ + bytes.size() > limit.rlim_cur || write_all(file_.get(), bytes) != 0) {
        return false;
    }
    file_size_ += bytes.size();
    return true;
}

void SpillMap::read_at(uint64_t offset, void* into, size_t size) const {
    const ssize_t got =
        uninterrupted([&] { return pread(file_.get(), into, size, static_cast<off_t>(offset)); });
    if (std::cmp_not_equal(got, size)) {
        throw Error(with_cause("Cannot read a temporary file", got < 0 ? errno : EIO));
    }
}

}  // namespace ac::tarx
