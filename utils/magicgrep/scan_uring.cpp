// The uring mode. A batch of files goes through the ring in rounds: open them all into direct
// descriptors, which skip the descriptor table, and read until each has its verdict. Opening into a
// slot closes what was there. The opens start from a directory that the batch shares.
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
#include "utils/magicgrep/regular_only.h"
#include "utils/magicgrep/scan_job.h"
#include "utils/magicgrep/shortcut.h"

namespace ac::magicgrep {
namespace {

// With more, the open files no longer fit in the processor's cache from one round to the next.
constexpr unsigned batch_size = 48;

// With fewer files, opening their directory costs more than it saves.
constexpr size_t least_for_shortcut = 12;

// A read up to this size lands in a registered buffer, which the kernel need not check each time.
// All of them fit in one page, because it counts against RLIMIT_MEMLOCK, as the rings do.
constexpr size_t short_read = 64;

// An item's result while it waits for plain system calls.
constexpr int ask_plainly = MAGIC_MORE + 1;

bool may_be_terminal(const char* name) {
    if (name[0] != '/') return false;
    const std::string_view path = name;
    return path.starts_with("/dev/") ? !path.starts_with("/dev/shm/") : path.starts_with("/proc/");
}

open_how how_to_open(Ring& ring) {
    open_how how = {.flags = (MAGIC_OPEN_FLAGS & ~O_CLOEXEC) | regular_only};
    Counts start_up;
    io_uring_prep_openat2_direct(ring.add(0), AT_FDCWD, "/", &how, 0);
    ring.complete(start_up, [&](unsigned, int result) {
        if (result != -wrong_file_type) how.flags &= ~regular_only;
    });
    return how;
}

class UringScanner : public UringExecutor {
  public:
    void run(void* memory, Counts& counts) override {
        auto& window = *static_cast<magic_window*>(memory);
        const std::span items(&window.items[window.next], window.count - window.next);
        scan_in_ring(window, items, counts);
        for (magic_item& item : items) {
            if (item.result != ask_plainly) continue;
            item.result = scan_file(window, &window.names[item.name], counts);
        }
        window.next = window.count;
    }

  private:
    void scan_in_ring(const magic_window& window, std::span<magic_item> items, Counts& counts) {
        const size_t slots = std::min<size_t>(items.size(), ring_.slots());
        Shortcut shortcut(window.directory);
        for (size_t done = 0; done < items.size(); done += slots) {
            const auto batch = items.subspan(done, std::min(slots, items.size() - done));
            if (batch.size() >= least_for_shortcut) {
                shortcut.move_above(&window.names[batch.front().name],
                                    &window.names[batch.back().name], counts);
            }
            open_batch(window, batch, shortcut, counts);
            read_batch(window.rules, batch, counts);
        }
        // Nothing stays open while we wait for more paths.
        for (unsigned slot = 0; slot < slots; slot++) {
            io_uring_prep_close_direct(ring_.add(slot), slot);
        }
        ring_.complete(counts, [](unsigned, int) {});
    }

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

    void open_batch(const magic_window& window, std::span<magic_item> items,
                    const Shortcut& shortcut, Counts& counts) {
        const auto go_on_if_done = [&](unsigned slot, int result) {
            items[slot].result = result < 0 ? ask_plainly : MAGIC_MORE;
        };
        for (unsigned slot = 0; slot < items.size(); slot++) {
            const char* path = &window.names[items[slot].name];
            items[slot].result = ask_plainly;
            if (may_be_terminal(path)) continue;
            const auto [directory, rest] = shortcut.route_to(path);
            io_uring_prep_openat2_direct(ring_.add(slot), directory, rest, &how_, slot);
        }
        ring_.complete(counts, go_on_if_done);

        if ((how_.flags & regular_only) == 0) {
            add_for_undecided(items, [](io_uring_sqe* request, int slot) {
                io_uring_prep_fadvise(request, slot, 0, 0, POSIX_FADV_RANDOM);
            });
            ring_.complete(counts, go_on_if_done);
        }
    }

    void read_batch(const magic_rules& rules, std::span<magic_item> items, Counts& counts) {
        for (unsigned slot = 0; slot < items.size(); slot++) magic_start(&file(slot));
        const auto prepare_read = [&](io_uring_sqe* request, int slot) {
            const magic_read read = magic_next_read(&rules, &file(slot));
            if (lands(read)) {
                io_uring_prep_read_fixed(request, slot, landing(slot), read.count, read.offset, 0);
            } else {
                io_uring_prep_read(request, slot, read.into, read.count, read.offset);
            }
        };
        const auto take_bytes = [&](unsigned slot, int count) {
            const magic_read read = magic_next_read(&rules, &file(slot));
            if (count > 0 && lands(read)) std::copy_n(landing(slot), count, read.into);
            const bool surprise = count < 0 && count != -EISDIR;
            items[slot].result = surprise ? ask_plainly : magic_take(&rules, &file(slot), count);
        };
        while (add_for_undecided(items, prepare_read)) ring_.complete(counts, take_bytes, true);
    }

    magic_file& file(unsigned slot) { return static_cast<magic_file*>(files_.data())[slot]; }
    __u8* landing(size_t slot) { return static_cast<__u8*>(landings_.data()) + slot * short_read; }
    bool lands(const magic_read& read) const { return has_landings_ && read.count <= short_read; }

    Window files_{batch_size * sizeof(magic_file)};
    Window landings_{batch_size * short_read};
    Ring ring_{batch_size};
    const bool has_landings_ = ring_.register_buffer(landings_);
    open_how how_ = how_to_open(ring_);
};

}  // namespace

std::unique_ptr<UringExecutor> make_uring_scanner() { return std::make_unique<UringScanner>(); }

}  // namespace ac::magicgrep
