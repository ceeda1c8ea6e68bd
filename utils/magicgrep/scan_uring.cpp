// The uring mode. A batch of files goes through the ring in rounds: open them all into direct
// descriptors, which skip the descriptor table, and read until each has its verdict. Opening into a
// slot closes what was there.
//
// io_uring reads from a FIFO or a terminal where pread refuses, and waits despite O_NONBLOCK. So
// the open asks for a regular file. Where the kernel lacks that flag, the guard is one more round,
// of fadvise, which fails on a FIFO. A terminal passes that, so paths under /dev and /proc never
// enter the ring, and a read that is stuck all the same is cancelled. Any file with a surprise gets
// plain system calls, whose word is final.
#include <fcntl.h>
#include <linux/openat2.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "bpf/magic_match.h"
#include "common/run/ring.h"
#include "common/run/window.h"
#include "utils/magicgrep/scan_job.h"

namespace ac::magicgrep {
namespace {

// With more, the open files no longer fit in the processor's cache from one round to the next.
constexpr unsigned batch_size = 64;

// An item's result while it waits for plain system calls.
constexpr int ask_plainly = MAGIC_MORE + 1;

// OPENAT2_REGULAR and its errno, EFTYPE, are newer than most systems' headers.
constexpr uint64_t regular_only = uint64_t{1} << 32;
constexpr int wrong_file_type = 134;

bool may_be_terminal(std::string_view path) {
    return path.starts_with("/dev/") ? !path.starts_with("/dev/shm/") : path.starts_with("/proc/");
}

class UringScanner : public UringExecutor {
  public:
    UringScanner() {
        Counts start_up;
        io_uring_prep_openat2_direct(ring_.add(0), AT_FDCWD, "/", &how_, 0);
        ring_.complete(start_up, [this](unsigned, int result) {
            if (result != -wrong_file_type) how_.flags &= ~regular_only;
        });
    }

    void run(void* memory, Counts& counts) override {
        auto& window = *static_cast<magic_window*>(memory);
        const unsigned used = std::min(window.count - window.next, ring_.slots());
        while (window.next < window.count) {
            const unsigned count = std::min(window.count - window.next, ring_.slots());
            scan_batch(window, {&window.items[window.next], count}, counts);
            window.next += count;
        }
        // Nothing stays open while we wait for more paths.
        for (unsigned slot = 0; slot < used; slot++) {
            io_uring_prep_close_direct(ring_.add(slot), slot);
        }
        ring_.complete(counts, [](unsigned, int) {});
    }

  private:
    // Adds a request on each open file that has no verdict yet. Returns whether there was one.
    template <typename Prepare>
    bool add_for_undecided(std::span<magic_item> items, const Prepare& prepare) {
        bool any = false;
        for (unsigned slot = 0; slot < items.size(); slot++) {
            if (items[slot].result != MAGIC_MORE) continue;
            io_uring_sqe* request = ring_.add(slot);
            prepare(request, static_cast<int>(slot));
            request->flags |= IOSQE_FIXED_FILE;
            any = true;
        }
        return any;
    }

    void scan_batch(magic_window& window, std::span<magic_item> items, Counts& counts) {
        const auto go_on_if_done = [&](unsigned slot, int result) {
            items[slot].result = result < 0 ? ask_plainly : MAGIC_MORE;
        };
        for (unsigned slot = 0; slot < items.size(); slot++) {
            const char* path = &window.names[items[slot].name];
            items[slot].result = ask_plainly;
            if (may_be_terminal(path)) continue;
            io_uring_prep_openat2_direct(ring_.add(slot), window.directory, path, &how_, slot);
            magic_start(&file(slot));
        }
        ring_.complete(counts, go_on_if_done);

        if ((how_.flags & regular_only) == 0) {
            add_for_undecided(items, [](io_uring_sqe* request, int slot) {
                io_uring_prep_fadvise(request, slot, 0, 0, POSIX_FADV_RANDOM);
            });
            ring_.complete(counts, go_on_if_done);
        }

        const auto prepare_read = [&](io_uring_sqe* request, int slot) {
            const magic_read read = magic_next_read(&window.rules, &file(slot));
            io_uring_prep_read(request, slot, read.into, read.count, read.offset);
        };
        const auto take_bytes = [&](unsigned slot, int count) {
            const bool surprise = count < 0 && count != -EISDIR;
            items[slot].result =
                surprise ? ask_plainly : magic_take(&window.rules, &file(slot), count);
        };
        while (add_for_undecided(items, prepare_read)) ring_.complete(counts, take_bytes, true);

        for (magic_item& item : items) {
            if (item.result != ask_plainly) continue;
            item.result = scan_file(window, &window.names[item.name], counts);
        }
    }

    magic_file& file(unsigned slot) { return static_cast<magic_file*>(files_.data())[slot]; }

    open_how how_ = {.flags = (MAGIC_OPEN_FLAGS & ~O_CLOEXEC) | regular_only};
    Window files_{batch_size * sizeof(magic_file)};
    Ring ring_{batch_size};
};

}  // namespace

std::unique_ptr<UringExecutor> make_uring_scanner() { return std::make_unique<UringScanner>(); }

}  // namespace ac::magicgrep
