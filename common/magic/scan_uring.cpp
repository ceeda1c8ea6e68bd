// The uring mode. A batch of files goes through the ring in rounds: open them all into direct
// descriptors, which skip the descriptor table, and read until each has its verdict. Opening into a
// slot closes what was there. The opens start from a directory that the batch shares.
//
// The opens ask for a regular file. Where the kernel lacks that flag, plain system calls open the
// files, into ordinary descriptors, and the ring reads and closes them. Any file with a surprise
// gets plain system calls throughout, whose word is final.
#include <fcntl.h>
#include <linux/openat2.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "bpf/magic_match.h"
#include "bpf/magic_open.h"
#include "common/io/canonical_path.h"
#include "common/magic/backends.h"
#include "common/magic/shortcut.h"
#include "common/run/ring.h"
#include "common/run/window.h"
#include "libanycall/host.h"

namespace ac::magic {
namespace {

// With fewer files, opening their directory costs more than it saves.
constexpr size_t min_for_shortcut = 12;

// A read up to this size fits_fixed_buffer in a registered buffer, which the kernel need not check
// each time. All of them fit in one page, because it counts against RLIMIT_MEMLOCK, as the rings
// do.
constexpr size_t short_read = 64;

// An item's result while it waits for plain system calls.
constexpr int retry_with_syscalls = MAGIC_MORE + 1;

// Some regular files in /sys and /proc are streams, such as trace_pipe. pread refuses those, but
// io_uring takes their bytes, or waits for some despite O_NONBLOCK. A read that is stuck all the
// same is cancelled.
class StreamPaths {
  public:
    bool may_have(std::string_view path) const {
        if (path.starts_with('/')) return holds_streams(path.substr(1));
        if (here_ != "/") return here_holds_streams_;
        return holds_streams(path.starts_with("./") ? path.substr(2) : path);
    }

  private:
    static bool holds_streams(std::string_view from_root) {
        return from_root.starts_with("sys/") || from_root.starts_with("proc/");
    }

    const std::string here_ = working_directory().value_or("/");
    const bool here_holds_streams_ = holds_streams(here_.substr(1) + "/");
};

class UringScanner : public UringExecutor {
  public:
    void run(void* memory, Counts& counts) override {
        auto& window = *static_cast<magic_window*>(memory);
        const std::span items(&window.items[window.next], window.count - window.next);
        scan_in_ring(window, items, counts);
        for (magic_item& item : items) {
            if (item.result != retry_with_syscalls) continue;
            item.result = scan_file(window, &window.names[item.name], counts);
            item.word = window.file.word;
        }
        window.next = window.count;
    }

  private:
    void scan_in_ring(magic_window& window, std::span<magic_item> items, Counts& counts) {
        size_t slots = std::min<size_t>(items.size(), ring_.slots());
        if (!direct_) slots = std::min<size_t>(slots, std::max(window.max_files, 1U));
        Shortcut shortcut(window.directory);
        for (size_t done = 0; done < items.size(); done += slots) {
            const auto batch = items.subspan(done, std::min(slots, items.size() - done));
            if (batch.size() >= min_for_shortcut) {
                shortcut.move_above(&window.names[batch.front().name],
                                    &window.names[batch.back().name], counts);
            }
            open_batch(window, batch, shortcut, counts);
            read_batch(window.rules, batch, counts);
            if (!direct_) close_descriptors(batch.size(), counts);
        }
        if (!direct_) return;
        // Nothing stays open while we wait for more paths.
        for (unsigned slot = 0; slot < slots; slot++) {
            io_uring_prep_close_direct(ring_.add(slot), slot);
        }
        ring_.complete(counts, [](unsigned, int) {});
    }

    void close_descriptors(size_t count, Counts& counts) {
        for (unsigned slot = 0; slot < count; slot++) {
            if (descriptors_[slot] >= 0) io_uring_prep_close(ring_.add(slot), descriptors_[slot]);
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
            prepare(request, slot, direct_ ? static_cast<int>(slot) : descriptors_[slot]);
            if (direct_) request->flags |= IOSQE_FIXED_FILE;
            any = true;
        }
        return any;
    }

    void open_batch(magic_window& window, std::span<magic_item> items, const Shortcut& shortcut,
                    Counts& counts) {
        const auto take_open = [&](unsigned slot, int result) {
            if (result >= 0) {
                items[slot].result = MAGIC_MORE;
            } else if (result == -ANYCALL_EFTYPE && window.opens == MAGIC_REGULAR_FILES) {
                items[slot].result = MAGIC_MISS;
            }
        };
        for (unsigned slot = 0; slot < items.size(); slot++) {
            const char* path = &window.names[items[slot].name];
            items[slot].result = retry_with_syscalls;
            descriptors_[slot] = -1;
            if (streams_.may_have(path)) continue;
            const auto [directory, rest] = shortcut.route_to(path);
            if (direct_) {
                io_uring_prep_openat2_direct(ring_.add(slot), directory, rest, &how_, slot);
            } else {
                take_open(slot, descriptors_[slot] = open_file(window, directory, rest, counts));
            }
        }
        ring_.complete(counts, take_open);
    }

    void read_batch(const magic_rules& rules, std::span<magic_item> items, Counts& counts) {
        for (unsigned slot = 0; slot < items.size(); slot++) magic_start(&file(slot));
        const auto prepare_read = [&](io_uring_sqe* request, unsigned slot, int fd) {
            const magic_read read = magic_next_read(&rules, &file(slot));
            if (fits_fixed_buffer(read)) {
                io_uring_prep_read_fixed(request, fd, fixed_buffer(slot), read.count, read.offset,
                                         0);
            } else {
                io_uring_prep_read(request, fd, read.into, read.count, read.offset);
            }
        };
        const auto take_bytes = [&](unsigned slot, int count) {
            const magic_read read = magic_next_read(&rules, &file(slot));
            if (count > 0 && fits_fixed_buffer(read))
                std::copy_n(fixed_buffer(slot), count, read.into);
            items[slot].result =
                count < 0 ? retry_with_syscalls : magic_take(&rules, &file(slot), count);
            items[slot].word = file(slot).word;
        };
        while (add_for_undecided(items, prepare_read)) ring_.complete(counts, take_bytes, true);
    }

    magic_file& file(unsigned slot) { return static_cast<magic_file*>(files_.data())[slot]; }
    __u8* fixed_buffer(size_t slot) {
        return static_cast<__u8*>(fixed_buffers_.data()) + slot * short_read;
    }
    bool fits_fixed_buffer(const magic_read& read) const {
        return has_fixed_buffers_ && read.count <= short_read;
    }

    StreamPaths streams_;
    Window files_{ring_batch_size * sizeof(magic_file)};
    Window fixed_buffers_{ring_batch_size * short_read};
    Ring ring_{ring_batch_size};
    const bool has_fixed_buffers_ = ring_.register_buffer(fixed_buffers_);
    // A kernel that does not know the flag refuses the open, in the ring as outside it.
    const bool direct_ = ac_has_openat2_regular();
    open_how how_ = {.flags = (MAGIC_OPEN_FLAGS & ~O_CLOEXEC) | AC_OPENAT2_REGULAR};
    std::array<int, ring_batch_size> descriptors_{};
};

}  // namespace

std::unique_ptr<UringExecutor> make_uring_scanner() { return std::make_unique<UringScanner>(); }

}  // namespace ac::magic
