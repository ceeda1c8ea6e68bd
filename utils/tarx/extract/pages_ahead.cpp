#include "utils/tarx/extract/pages_ahead.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace ac::tarx {
namespace {

constexpr uint64_t stride = 1024 * 1024;

// Lengthening a file past the limit would end the process before the bytes below it are written.
bool has_size_limit() {
    rlimit limit{};
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

bool fault_in(int fd, uint64_t offset) {
    void* pages = mmap(nullptr, stride, PROT_READ, MAP_SHARED, fd, static_cast<off_t>(offset));
    if (pages == MAP_FAILED) return false;
    const bool done = madvise(pages, stride, MADV_POPULATE_READ) == 0;
    munmap(pages, stride);
    return done;
}

}  // namespace

PagesAhead::PagesAhead(Plan& plan, int member) : plan_(plan), member_(member) {
    if (has_size_limit()) return;
    readable_.reset(
        open(("/proc/self/fd/" + std::to_string(member_)).c_str(), O_RDONLY | O_CLOEXEC));
}

void PagesAhead::provide(uint64_t offset, uint64_t size) {
    const uint64_t end = offset + size;
    if (!readable_ || !plan_.is_behind() || ftruncate(member_, static_cast<off_t>(end)) != 0)
        return;
    while (offset + stride <= end && plan_.is_behind() && fault_in(readable_.get(), offset)) {
        offset += stride;
    }
}

void PagesAhead::finish() {
    if (!readable_) return;
    plan_.drain();
    // The failure has been reported, whatever comes of this.
    if (const auto offset = plan_.failed_copy()) std::ignore = ftruncate(member_, *offset);
}

}  // namespace ac::tarx
