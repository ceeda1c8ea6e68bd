#include "utils/tarx/create/sparse_map.h"

#include <unistd.h>

#include <algorithm>

#include "common/io/descriptors.h"
#include "utils/tarx/archive/header.h"

namespace ac::tarx {
namespace {

bool seek_extents(int fd, uint64_t size, std::vector<Extent>& extents) {
    for (uint64_t at = 0; at < size;) {
        const off_t data = lseek(fd, static_cast<off_t>(at), SEEK_DATA);
        if (data < 0 && errno != ENXIO) return false;
        if (data < 0 || std::cmp_greater_equal(data, size)) break;
        const off_t hole = lseek(fd, data, SEEK_HOLE);
        if (hole <= data) return false;
        // In the archive, each extent starts on a block.
        const uint64_t start = data - data % block_size;
        at = std::min(round_up(hole), size);
        // That is also the answer of a file system that cannot tell.
        if (start == 0 && at == size) return false;
        extents.push_back({start, at - start});
    }
    extents.push_back({size, 0});
    return true;
}

std::vector<Extent> scan_extents(int fd, uint64_t size) {
    std::vector<Extent> extents;
    const auto ends_at = [&](uint64_t offset) {
        return !extents.empty() && extents.back().offset + extents.back().size == offset;
    };
    const auto add = [&](uint64_t offset, uint64_t length) {
        if (!ends_at(offset)) extents.push_back({offset, 0});
        extents.back().size += length;
    };
    std::string buffer(128 << 10, '\0');
    for (uint64_t at = 0; at < size;) {
        const size_t wanted = std::min<uint64_t>(buffer.size(), size - at);
        const ssize_t got =
            uninterrupted([&] { return pread(fd, buffer.data(), wanted, static_cast<off_t>(at)); });
        if (std::cmp_not_equal(got, wanted)) {
            // What cannot be read now counts as data, so that the copy reports it.
            add(at, size - at);
            break;
        }
        for (size_t start = 0; start < wanted; start += block_size) {
            const size_t length = std::min(block_size, wanted - start);
            std::fill_n(&buffer[start + length], block_size - length, '\0');
            if (!Header(&buffer[start]).is_zero()) add(at + start, length);
        }
        at += wanted;
    }
    if (!ends_at(size)) add(size, 0);
    return extents;
}

}  // namespace

std::vector<Extent> find_extents(int fd, uint64_t size, bool seek) {
    std::vector<Extent> extents;
    return seek && seek_extents(fd, size, extents) ? extents : scan_extents(fd, size);
}

}  // namespace ac::tarx
