#include "common/run/ring.h"

#include <algorithm>
#include <cerrno>

#include "common/io/descriptors.h"
#include "common/run/mode.h"

namespace ac {
namespace {

constexpr unsigned cancel_tag = ~0U;
constexpr long long patience_ns = 100'000'000;

}  // namespace

Ring::Ring(unsigned wanted_slots)
    : slots_(static_cast<unsigned>(std::min<uint64_t>(wanted_slots, descriptor_limit()))) {
    // From Linux 6.1: completions wait until we ask, and interrupt nothing.
    constexpr unsigned one_thread = IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN;
    int result = io_uring_queue_init(slots_, &ring_, IORING_SETUP_SUBMIT_ALL | one_thread);
    if (result == -EINVAL) result = io_uring_queue_init(slots_, &ring_, IORING_SETUP_SUBMIT_ALL);
    if (result == 0) {
        result = io_uring_register_files_sparse(&ring_, slots_);
        if (result == 0) return;
        io_uring_queue_exit(&ring_);
    }
    throw Unavailable({Mode::uring, with_cause("cannot set up io_uring", -result),
                       result == -ENOMEM || result == -EMFILE
                           ? "raise 'ulimit -l' and 'ulimit -n'"
                           : "it needs Linux 5.19 or later, kernel.io_uring_disabled=0, and no "
                             "seccomp filter against it"});
}

bool Ring::register_buffer(const Window& memory) {
    const iovec buffer = {memory.data(), memory.size()};
    return io_uring_register_buffers(&ring_, &buffer, 1) == 0;
}

io_uring_sqe* Ring::add(unsigned tag) {
    io_uring_sqe* request = io_uring_get_sqe(&ring_);
    io_uring_sqe_set_data64(request, tag);
    pending_++;
    return request;
}

void Ring::complete(Counts& counts, const OnResult& on_result, bool impatient) {
    counts.kernel_calls += pending_;
    while (pending_ > 0) {
        io_uring_cqe* completion = nullptr;
        __kernel_timespec patience = {0, patience_ns};
        counts.transitions++;
        const int result = io_uring_submit_and_wait_timeout(
            &ring_, &completion, pending_, impatient ? &patience : nullptr, nullptr);
        if (result < 0 && result != -EINTR && result != -ETIME && result != -EAGAIN) {
            throw Error(with_cause("io_uring failed", -result));
        }

        unsigned head = 0;
        unsigned seen = 0;
        io_uring_for_each_cqe(&ring_, head, completion) {
            const auto tag = static_cast<unsigned>(completion->user_data);
            if (tag != cancel_tag) on_result(tag, completion->res);
            seen++;
        }
        io_uring_cq_advance(&ring_, seen);
        pending_ -= seen;

        if (impatient && pending_ > 0 && seen == 0 && io_uring_sq_ready(&ring_) == 0) {
            io_uring_prep_cancel64(add(cancel_tag), 0, IORING_ASYNC_CANCEL_ANY);
        }
    }
}

}  // namespace ac
