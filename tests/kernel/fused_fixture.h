// For tests that make the same calls both fused and plain, and compare what they see.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "tests/kernel/fixture.h"
#include "tests/kernel/programs/inspect.h"

namespace ac::test {

// The errno of each call, or 0; and whether the stat and the open took the shorter way to succeed.
struct Seen {
    int stat = 0;
    int open = 0;
    int read = 0;
    bool by_name = false;
    bool held = false;

    bool operator==(const Seen&) const = default;
};

inline std::ostream& operator<<(std::ostream& stream, const Seen& seen) {
    return stream << "stat " << seen.stat << ", open " << seen.open << ", read " << seen.read
                  << (seen.by_name ? ", by name" : "") << (seen.held ? ", held" : "");
}

constexpr Seen both_fused = {.by_name = true, .held = true};

inline int error_in(int64_t result) { return result < 0 ? static_cast<int>(-result) : 0; }

inline struct statx status_in(const inspect_window& window, bool of_open_file = false) {
    struct statx status{};
    memcpy(&status, of_open_file ? window.open_status : window.status, sizeof status);
    return status;
}

// What a fused stat promises. The other read may have set the access time.
inline std::string promised_part(struct statx status) {
    status.stx_mask &= STATX_BASIC_STATS | STATX_BTIME;
    status.stx_atime = {};
    return {reinterpret_cast<const char*>(&status), offsetof(struct statx, stx_mnt_id)};
}

class Fused : public KernelTest {
  protected:
    // BODY runs in a child, in the directory.
    void inside(const std::function<void()>& body, const anycall_grant& grant = full_grant) {
        program_ = install_test_program("inspect", grant);
        in_child([&] {
            ASSERT_EQ(chdir(dir.path().c_str()), 0);
            request.dirfd = open(".", O_RDONLY);
            job_.emplace();
            body();
        });
    }

    inspect_window inspect(const std::string& path, bool fused) const {
        const Pinned<inspect_window>& job = job_.value();
        *job = request;
        job->fused = fused ? 1 : 0;
        path.copy(job->path, path.size());
        EXPECT_EQ(job.run(program_).error, 0);
        return *job;
    }

    Seen both_ways(const std::string& path) const {
        SCOPED_TRACE(path);
        const inspect_window plain = inspect(path, false);
        const inspect_window fused = inspect(path, true);
        EXPECT_EQ(fused.stated, plain.stated);
        EXPECT_EQ(promised_part(status_in(fused)), promised_part(status_in(plain)));
        EXPECT_EQ(fused.stated_open, plain.stated_open);
        EXPECT_EQ(promised_part(status_in(fused, true)), promised_part(status_in(plain, true)));
        const bool held = fused.opened == ANYCALL_HELD_FD;
        EXPECT_TRUE(held ? plain.opened >= 0 : fused.opened == plain.opened) << fused.opened;
        EXPECT_EQ(fused.read, plain.read);
        EXPECT_EQ(memcmp(fused.bytes, plain.bytes, sizeof plain.bytes), 0);
        EXPECT_EQ(fused.closed, plain.closed);
        return {error_in(fused.stated), error_in(fused.opened), error_in(fused.read),
                fused.stated == 0 && (status_in(fused).stx_mask & STATX_MNT_ID) == 0, held};
    }

    void SetUp() override {
        KernelTest::SetUp();
        dir.file("file", "content");
        dir.file("below/file", "other");
    }

    inspect_window request = {.open_dirfd = AT_FDCWD,
                              .stat_flags = AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT,
                              .stat_mask = STATX_BASIC_STATS | STATX_BTIME,
                              .open_flags = O_RDONLY | O_NONBLOCK,
                              .count = sizeof request.bytes};

  private:
    ac_program program_{};
    std::optional<Pinned<inspect_window>> job_;
};

// For what holds of both fused opens. The parameter says whether it is that of regular files only.
class EitherOpen : public Fused, public testing::WithParamInterface<bool> {
  protected:
    EitherOpen() { request.regular_only = GetParam() ? 1 : 0; }
};

}  // namespace ac::test
