#pragma once

#include <liburing.h>

#include <functional>

#include "common/run/backends.h"
#include "common/run/window.h"

namespace ac {

// An io_uring with a table of direct descriptors, for the thread that makes it. Requests go in
// batches: add them, then complete() them all.
class Ring {
  public:
    using OnResult = std::function<void(unsigned tag, int result)>;

    // Throws Unavailable.
    explicit Ring(unsigned wanted_slots);
    ~Ring() { io_uring_queue_exit(&ring_); }
    Ring(const Ring&) = delete;
    Ring& operator=(const Ring&) = delete;

    // How many direct descriptors there are, and how many requests a batch can have. They count
    // against RLIMIT_NOFILE, so this may be fewer than were wanted.
    unsigned slots() const { return slots_; }

    // Makes MEMORY the fixed buffer number 0. Returns false if RLIMIT_MEMLOCK has no room for it.
    bool register_buffer(const Window& memory);

    // A request to fill in with one of liburing's io_uring_prep functions.
    io_uring_sqe* add(unsigned tag);

    // Submits the batch and waits for every result. With `impatient`, requests that are still
    // waiting after a while are cancelled, and get -ECANCELED or -EINTR.
    void complete(Counts& counts, const OnResult& on_result, bool impatient = false);

  private:
    io_uring ring_{};
    unsigned slots_;
    unsigned pending_ = 0;
};

}  // namespace ac
