#include "utils/cpx/data.h"

#include <fmt/core.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstring>
#include <limits>

#include "common/io/descriptors.h"

namespace ac::cpx {
namespace {

constexpr off_t buffer_size = 256 * 1024;
// Small enough for --progress to move on a slow disk.
constexpr off_t offload_piece = 16 << 20;
constexpr off_t no_end = std::numeric_limits<off_t>::max();

// Any other error may only mean that the file system cannot do it that way.
bool is_true_failure(int error) {
    return error == EIO || error == ENOMEM || error == ENOSPC || error == EDQUOT;
}

bool is_all_zeros(std::string_view bytes) {
    return bytes[0] == '\0' && memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

}  // namespace

std::string DataCopier::method() const {
    return fmt::format("copy offload: {}, reflink: {}, sparse detection: {}", now_.offload,
                       now_.reflink, now_.detection);
}

bool DataCopier::copy(const Copy& copy, int from, int to) {
    const Stat& source = copy.source;
    now_ = {&copy, from, to, &refusals_[{source.st_dev, copy.dest.st_dev}]};
    if (settings_.reflink != When::never) {
        const int error = clone();
        now_.reflink = error == 0 ? "yes" : "unsupported";
        if (error == 0) report_.count(0, source.st_size);
        if (error == 0) return true;
        if (settings_.reflink == When::always || is_true_failure(error)) return refuse_clone(error);
    }

    if (source.st_size > buffer_size) posix_fadvise(from, 0, 0, POSIX_FADV_SEQUENTIAL);
    bool looks_sparse = S_ISREG(source.st_mode) && source.st_blocks < source.st_size / 512;
    off_t start = 0;
    if (looks_sparse) {
        start = lseek(from, 0, SEEK_DATA);
        now_.seeks_holes = start >= 0 || errno == ENXIO;
        // It is only compressed, or its size lies.
        if (start == 0 && lseek(from, 0, SEEK_HOLE) >= source.st_size) {
            looks_sparse = now_.seeks_holes = false;
            if (lseek(from, 0, SEEK_SET) < 0) return report_.fail("cannot lseek", copy.from, errno);
        }
    }
    now_.finds_zeros = S_ISREG(copy.dest.st_mode) &&
                       (settings_.sparse == When::always ||
                        (settings_.sparse == When::automatic && looks_sparse && !now_.seeks_holes));
    now_.detection = now_.seeks_holes ? (now_.finds_zeros ? "SEEK_HOLE + zeros" : "SEEK_HOLE")
                                      : (now_.finds_zeros ? "zeros" : "no");
    if (!(now_.seeks_holes ? copy_extents(start) : copy_range(no_end))) return false;
    if (now_.hole == 0) return true;
    if (ftruncate(to, now_.position) != 0) return report_.fail("failed to extend", copy.to, errno);
    return end_hole();
}

int DataCopier::clone() {
    const bool are_regular = S_ISREG(now_.copy->source.st_mode) && S_ISREG(now_.copy->dest.st_mode);
    if (are_regular && now_.refusals->clone != 0) return now_.refusals->clone;
    if (ioctl(now_.to, FICLONE, now_.from) == 0) return 0;
    if (are_regular && (errno == EOPNOTSUPP || errno == EXDEV)) now_.refusals->clone = errno;
    return errno;
}

bool DataCopier::refuse_clone(int error) {
    const Copy& copy = *now_.copy;
    report_.fail("failed to clone " + copy.to.quoted() + " from", copy.from, error);
    if (copy.is_new && settings_.reflink == When::always && lseek(now_.to, 0, SEEK_END) == 0 &&
        unlinkat(copy.to.directory, copy.to.c_name(), 0) != 0 && errno != ENOENT) {
        report_.fail("cannot remove", copy.to, errno);
    }
    return false;
}

// START is where the first data is, or -1.
bool DataCopier::copy_extents(off_t start) {
    const Location& from = now_.copy->from;
    while (start >= 0) {
        const off_t end = lseek(now_.from, start, SEEK_HOLE);
        if (end < 0 && errno == ENXIO) break;
        if (end < 0 || lseek(now_.from, start, SEEK_SET) < 0) {
            return report_.fail("cannot lseek", from, errno);
        }
        if (!skip(start - now_.position) || !copy_range(end > start ? end : no_end)) return false;
        if (now_.position != end) return true;
        start = lseek(now_.from, end, SEEK_DATA);
        if (start < 0 && errno != ENXIO) return report_.fail("cannot lseek", from, errno);
    }
    // A source that has shrunk meanwhile must not be made up with zeros.
    const off_t size = std::min(now_.copy->source.st_size, lseek(now_.from, 0, SEEK_END));
    return skip(std::max<off_t>(size - now_.position, 0));
}

bool DataCopier::copy_range(off_t end) {
    bool is_done = false;
    if (now_.finds_zeros || settings_.reflink == When::never) {
        now_.offload = "avoided";
    } else if (!end_hole() || !copy_by_offload(end, is_done)) {
        return false;
    }
    return is_done || copy_by_buffer(end);
}

bool DataCopier::copy_by_offload(off_t end, bool& is_done) {
    const Copy& copy = *now_.copy;
    const off_t start = now_.position;
    while (!now_.refusals->offload && now_.position < end) {
        const size_t size = std::min(end - now_.position, offload_piece);
        const ssize_t count = uninterrupted(
            [&] { return copy_file_range(now_.from, nullptr, now_.to, nullptr, size, 0); });
        if (count > 0) {
            now_.offload = "yes";
            now_.position += count;
            report_.count(0, count);
            continue;
        }
        // A file in /proc may seem empty to this call.
        is_done = count == 0 && now_.position > start;
        if (count == 0) return true;
        if (is_true_failure(errno) || errno == EFBIG) {
            const int error = errno;
            return report_.fail("error copying " + copy.from.quoted() + " to", copy.to, error);
        }
        now_.refusals->offload = errno == EXDEV || errno == EOPNOTSUPP || errno == ENOSYS;
        break;
    }
    if (now_.position < end) now_.offload = "unsupported";
    return true;
}

bool DataCopier::copy_by_buffer(off_t end) {
    if (!buffer_) buffer_ = std::make_unique_for_overwrite<char[]>(buffer_size);
    const size_t block = now_.finds_zeros ? std::max<size_t>(now_.copy->dest.st_blksize, 512) : 0;
    while (now_.position < end) {
        const ssize_t got =
            read_some(now_.from, buffer_.get(), std::min(end - now_.position, buffer_size));
        if (got < 0) return report_.fail("error reading", now_.copy->from, static_cast<int>(-got));
        if (got == 0) break;
        for (std::string_view rest(buffer_.get(), got); !rest.empty();) {
            const bool zeros = block != 0 && is_all_zeros(rest.substr(0, block));
            size_t size = block != 0 ? block : rest.size();
            while (size < rest.size() && is_all_zeros(rest.substr(size, block)) == zeros) {
                size += block;
            }
            size = std::min(size, rest.size());
            if (!(zeros ? skip(static_cast<off_t>(size)) : put(rest.substr(0, size)))) return false;
            rest.remove_prefix(size);
        }
    }
    return true;
}

bool DataCopier::put(std::string_view bytes) {
    if (!end_hole()) return false;
    if (const int error = write_all(now_.to, bytes); error != 0) {
        return report_.fail("error writing", now_.copy->to, error);
    }
    now_.position += std::ssize(bytes);
    report_.count(0, bytes.size());
    return true;
}

// Passes over zeros, which become a hole if they may.
bool DataCopier::skip(off_t size) {
    if (S_ISREG(now_.copy->dest.st_mode) && settings_.sparse != When::never) {
        now_.hole += size;
        now_.position += size;
        report_.count(0, size);
        return true;
    }
    const std::string zeros(std::min(size, buffer_size), '\0');
    for (; size > 0; size -= buffer_size) {
        if (!put(std::string_view(zeros).substr(0, size))) return false;
    }
    return true;
}

bool DataCopier::end_hole() {
    const off_t size = std::exchange(now_.hole, 0);
    if (size == 0) return true;
    if (lseek(now_.to, now_.position, SEEK_SET) < 0) {
        return report_.fail("cannot lseek", now_.copy->to, errno);
    }
    // XFS allocates ahead of a growing file, and would keep those blocks.
    fallocate(now_.to, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, now_.position - size, size);
    return true;
}

}  // namespace ac::cpx
