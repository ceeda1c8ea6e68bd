// The verifier lets root's programs leak kernel pointers, and any user can run them.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <random>
#include <span>
#include <thread>

#include "bpf/copy.h"
#include "bpf/getpid.h"
#include "bpf/magic.h"
#include "bpf/readdirplus.h"
#include "bpf/vector_stat.h"
#include "bpf/walk.h"
#include "common/magic/patterns.h"
#include "libanycall/host.h"
#include "tests/kernel/fixture.h"

namespace ac::test {
namespace {

using testing::IsEmpty;

// The direct map, vmalloc space, and kernel or module text. An errno beside another field falls
// between these.
bool is_kernel_address(uint64_t value) {
    return (value >= 0xffff800000000000 && value < 0xfffffe0000000000) ||
           (value >= 0xffffffff80000000 && value < 0xffffffffff000000);
}

std::vector<size_t> kernel_addresses_in(const Window& window) {
    std::vector<size_t> offsets;
    const auto* words = static_cast<const volatile uint32_t*>(window.data());
    for (size_t index = 1, count = window.size() / 4; index < count; index++) {
        const uint64_t high = words[index];
        if (high >= 0xffff8000 && is_kernel_address(high << 32 | words[index - 1])) {
            offsets.push_back((index - 1) * 4);
        }
    }
    return offsets;
}

// Changes one word of the given stretches after another, each for a moment. Its bytes are all
// control characters, so they make neither a kernel address nor a path out of the directory.
class Scribbler {
  public:
    explicit Scribbler(std::vector<std::span<uint32_t>> targets)
        : targets_(std::move(targets)),
          thread_([this](const std::stop_token& stop) { scribble(stop); }) {}

    uint64_t strokes() const { return strokes_; }

  private:
    void scribble(const std::stop_token& stop) {
        std::mt19937 random(1);
        while (!stop.stop_requested()) {
            const std::span<uint32_t> target = targets_[random() % targets_.size()];
            const std::atomic_ref word(target[random() % target.size()]);
            const auto junk = static_cast<uint32_t>((random() & 0x1f1f1f1f) >> random() % 4 * 8);
            const uint32_t old = word.exchange(junk);
            strokes_++;
            word = old;
        }
    }

    std::vector<std::span<uint32_t>> targets_;
    std::atomic<uint64_t> strokes_ = 0;
    std::jthread thread_;
};

std::span<uint32_t> words_at(void* start, size_t bytes) {
    return {static_cast<uint32_t*>(start), bytes / 4};
}

class Leaks : public KernelTest {
  protected:
    // Files that take the matcher down each of its paths.
    Leaks() {
        dir.file("bytes", "MAGIC and more");
        dir.file("direct", "#! /bin/sh -e\n");
        dir.file("env", "#!/usr/bin/env -S -u X A='b c' bash\n");
        dir.file("short", "#");
        dir.file("long", std::string(5000, 'x'));
        dir.file("directory/inside", "");
        dir.symlink("link", "bytes");
    }

    void request_scan(magic_window& window) const {
        magic::compile(
            {.at_offset = {"MAGIC", "a pattern of several words"}, .interpreters = {"sh", "bash"}},
            window.rules);
        window.directory = AT_FDCWD;
        uint32_t at = 0;
        for (const std::string& name : names) {
            window.items[window.count++].name = at;
            memcpy(&window.names[at], name.c_str(), name.size() + 1);
            at += static_cast<uint32_t>(name.size()) + 1;
        }
    }

    // Not even half a pointer or a byte of stack can hide in a reply that equals the native one.
    template <typename Layout>
    static void expect_native_reply(
        const Pinned<Layout>& job, const ac_program& program,
        const std::function<void(std::type_identity_t<Layout>&)>& after_native = [](Layout&) {}) {
        const Window native(sizeof(Layout));
        memcpy(native.data(), job.window.data(), native.size());
        __u64 calls = 0;
        ASSERT_EQ(program.run(native.data(), &calls), AC_DONE);
        after_native(*static_cast<Layout*>(native.data()));
        const Outcome outcome = job.run(program);
        // Without OPENAT2_REGULAR, the twin takes several calls to open a file.
        if (&program == &magic_program && !ac_has_openat2_regular()) calls = outcome.kernel_calls;
        EXPECT_EQ(outcome, (Outcome{.kernel_calls = calls})) << program.name;
        EXPECT_EQ(memcmp(job.window.data(), native.data(), native.size()), 0) << program.name;
        EXPECT_THAT(kernel_addresses_in(job.window), IsEmpty()) << program.name;
    }

    const Strings names = {"bytes", "direct", "env", "short", "long", "directory", "absent"};
};

TEST_F(Leaks, TheScanFindsALeak) {
    const Pinned<uint64_t> job;
    EXPECT_EQ(job.run(register_test_program("leaky")), Outcome{});
    EXPECT_THAT(kernel_addresses_in(job.window), testing::Contains(0));
}

TEST_F(Leaks, RepliesEqualTheNativeOnesByteForByte) {
    in_child([&] {
        ASSERT_EQ(chdir(dir.path().c_str()), 0);
        const Pinned<magic_window> scan;
        request_scan(*scan);
        expect_native_reply(scan, magic_program);
        EXPECT_EQ(scan->items[2].result, MAGIC_MATCH);

        const Pinned<getpid_window> burst;
        burst->count = 100;
        expect_native_reply(burst, getpid_program);

        // Each twin must meet the same descriptors.
        const Pinned<vector_window> vector;
        constexpr int first_free = 64;
        while (dup(0) < first_free - 1) {
        }
        request_opens(*vector, names);
        expect_native_reply(vector, vector_open_program, [](auto&) { closefrom(first_free); });
        vector->next = 0;
        expect_native_reply(vector, vector_close_program, [&](auto&) {
            for (size_t opened = 1; opened < names.size(); opened++) EXPECT_GE(dup(0), first_free);
        });
    });
}

TEST_F(Leaks, TheWalksReplyEqualsTheNativeOneToo) {
    in_child([&] {
        ASSERT_EQ(chdir(dir.path().c_str()), 0);
        const Pinned<walk_window> job;
        // A first reading settles the access times.
        request_walk(*job);
        job.run(walk_program);
        request_walk(*job);
        expect_native_reply(job, walk_program, [](walk_window& native) {
            // A fused stat leaves out the mount's ID.
            auto* status = reinterpret_cast<struct statx*>(native.status);
            status->stx_mask &= ~STATX_MNT_ID;
            status->stx_mnt_id = 0;
        });
        EXPECT_EQ(job->seen, 8);
    });
}

TEST_F(Leaks, SoDoTheLibrarysReplies) {
    in_child([&] {
        ASSERT_EQ(chdir(dir.path().c_str()), 0);
        const Pinned<vector_stat_window> stats;
        request_opens(stats->paths, names);
        stats->paths.flags = AT_SYMLINK_NOFOLLOW;
        stats->mask = STATX_BASIC_STATS;
        expect_native_reply(stats, vector_stat_program);

        const Pinned<readdirplus_window> listing;
        listing->fd = open(".", O_RDONLY);
        listing->read_bytes = UINT32_MAX;
        expect_native_reply(listing, readdirplus_program, [](readdirplus_window& native) {
            lseek(native.fd, 0, SEEK_SET);
            for (readdirplus_entry& entry : native.entries) {
                entry.status.stx_mask &= ~STATX_MNT_ID;
                entry.status.stx_mnt_id = 0;
            }
        });
        EXPECT_EQ(listing->count, 7);
    });
}

TEST_F(Leaks, NoneInTheReplyOfACopy) {
    const TempDir out;
    in_child([&] {
        const Pinned<copy_window> job;
        job->request = {~0U, 0700, 0777};
        uint32_t at = 0;
        for (const std::string& name : names) {
            job->items[job->count++] = {.from = open(dir.path().c_str(), O_PATH),
                                        .to = open(out.path().c_str(), O_PATH),
                                        .name = at};
            memcpy(&job->names[at], name.c_str(), name.size() + 1);
            at += static_cast<uint32_t>(name.size()) + 1;
        }
        EXPECT_EQ(job.run(copy_program).result, AC_DONE);
        EXPECT_EQ(job->items[0].result, COPY_DONE);
        EXPECT_EQ(job->not_done, 2) << "the directory, and the name that is absent";
        EXPECT_THAT(kernel_addresses_in(job.window), IsEmpty());
    });
}

TEST_F(Leaks, NoneWhileAnotherThreadScribblesOverAWalk) {
    in_child([&] {
        ASSERT_EQ(chdir(dir.path().c_str()), 0);
        drop_privileges();
        const Pinned<walk_window> job;
        // A walk that is led astray may close any small descriptor, or go round in circles.
        const int device = dup2(job.device.fd(), 0x80);
        signal(SIGURG, [](int) {});
        const std::jthread interrupter([walker = pthread_self()](const std::stop_token& stop) {
            while (!stop.stop_requested() && usleep(50'000) == 0) pthread_kill(walker, SIGURG);
        });
        const Scribbler scribbler({words_at(&*job, offsetof(walk_window, status)),
                                   words_at(job->directories, 2 * sizeof(walk_directory)),
                                   words_at(job->entries, 8 * sizeof(walk_entry)),
                                   words_at(job->names, 256)});
        for (int round = 0; round < 100; round++) {
            request_walk(*job);
            const Outcome outcome = run_on(device, walk_program, job.id);
            EXPECT_EQ(outcome.error, 0);
            EXPECT_THAT(outcome.result, testing::AnyOf(AC_DONE, AC_AGAIN));
        }
        EXPECT_THAT(kernel_addresses_in(job.window), IsEmpty());
    });
}

TEST_F(Leaks, NoneWhileAnotherThreadScribblesOverTheWindow) {
    in_child([&] {
        ASSERT_EQ(chdir(dir.path().c_str()), 0);
        drop_privileges();
        const Pinned<magic_window> job;
        request_scan(*job);
        const uint32_t count = job->count;
        const Scribbler scribbler({words_at(&*job, 56), words_at(&job->rules, 256),
                                   words_at(job->items, count * sizeof(magic_item)),
                                   words_at(job->names, 48), words_at(&*job, sizeof *job)});
        int disturbed = 0;
        EXPECT_TRUE(eventually([&] {
            for (int round = 0; round < 20; round++) {
                std::atomic_ref(job->next) = 0;
                const uint64_t before = scribbler.strokes();
                const Outcome outcome = job.run(magic_program);
                disturbed += scribbler.strokes() != before ? 1 : 0;
                EXPECT_EQ(outcome.error, 0);
                EXPECT_THAT(outcome.result, testing::AnyOf(AC_DONE, AC_AGAIN));
            }
            EXPECT_THAT(kernel_addresses_in(job.window), IsEmpty());
            return disturbed >= 200;
        }));
    });
}

}  // namespace
}  // namespace ac::test
