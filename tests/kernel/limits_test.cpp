// Where threads or address space run out, the tools go on with fewer threads.
#include <gmock/gmock.h>
#include <sys/syscall.h>

#include <filesystem>

#include "bpf/getpid.h"
#include "common/run/engine.h"
#include "tests/support/every_mode.h"
#include "tests/support/sandbox.h"

namespace ac::test {
namespace {

using Restriction = std::function<void()>;

Restriction limit(int resource, rlim_t value) {
    return [=] { set_limit(resource, value); };
}

class Limits : public testing::TestWithParam<std::string> {
  protected:
    // Work enough for every kind of thread.
    static void SetUpTestSuite() {
        place.emplace(memory_directory());
        for (int index = 0; index < 600; index++) {
            const std::string name = std::to_string(index);
            place->file("tree/" + std::to_string(index % 20) + "/" + name,
                        (index % 3 == 0 ? "#!" : "") + name + std::string(6000, 'x'));
        }
        place->file("wide/file", "");
        for (int index = 0; index < 17'000; index++) {
            place->hard_link("wide/" + std::to_string(index), "wide/file");
        }
        const char* pack = "tar -cf tree.tar tree && xz -k -0 -T2 --block-size=500000 tree.tar";
        ASSERT_EQ(run({.argv = {"sh", "-c", pack}, .directory = place->path()}), Result{});
    }
    static void TearDownTestSuite() { place.reset(); }

    // What the command printed, and the sizes of what it extracted.
    static Result attempt(const Strings& words, int threads, const Restriction& restrict) {
        std::filesystem::remove_all(*place / "out");
        place->directory("out", 0777);
        // Never the sanitized tools, which need threads and address space of their own.
        const Strings start = {ANYCALL_BUILD_DIR "/bin/" + words[0], "--mode=" + GetParam(),
                               "--threads=" + std::to_string(threads)};
        Result result = run({.argv = start + Strings(words.begin() + 1, words.end()),
                             .directory = place->path(),
                             .unprivileged = true,
                             .prepare = restrict});
        uintmax_t bytes = 0;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(*place / "out")) {
            if (entry.is_regular_file()) bytes += entry.file_size();
        }
        result.out += std::to_string(bytes);
        return result;
    }

    static void expect_no_difference(const Strings& words, const std::vector<Restriction>& all) {
        const Result expected = attempt(words, 1, [] {});
        ASSERT_EQ(expected.status, 0) << expected.err;
        for (size_t index = 0; index < all.size(); index++) {
            const Result result = attempt(words, 16, all[index]);
            EXPECT_TRUE(result == expected) << words[0] << " " << words.back() << ", restriction "
                                            << index << ": " << result.status << " " << result.err;
        }
    }

    static inline std::optional<TempDir> place;
    const std::vector<Strings> commands = {{"du-ac", "-a", "tree"},
                                           {"lsx", "wide"},
                                           {"magicgrep", "--chunk=16", "--magic=#!", "tree"},
                                           {"tarx", "-Cout", "--no-seek", "-xvf", "tree.tar"},
                                           {"tarx", "-Cout", "-xvf", "tree.tar.xz"}};
};

TEST_P(Limits, WithFewThreadsOrNone) {
    std::vector<Restriction> all;
    // The module runs nothing under a seccomp filter.
    if (GetParam() != "anycall") {
        for (const int error : {EPERM, ENOSYS}) {
            all.emplace_back([error] { deny_system_call(SYS_clone3, error); });
        }
        expect_no_difference({"tarx", "-Cout", "-Ixz", "-xvf", "tree.tar.xz"}, all);
    }
    all.insert(all.end(), {limit(RLIMIT_NPROC, 1), limit(RLIMIT_NPROC, 3)});
    for (const Strings& words : commands) expect_no_difference(words, all);
}

TEST_P(Limits, WithLittleAddressSpace) {
    constexpr rlim_t mib = 1 << 20;
    for (const Strings& words : commands) {
        rlim_t enough = 8 * mib;
        while (attempt(words, 1, limit(RLIMIT_AS, enough)).status != 0) {
            enough += 4 * mib;
            ASSERT_LT(enough, 100 * mib) << words[0];
        }
        // The layout of memory is random, so the same run needs a little more or less.
        enough += mib / 2;
        // The last has room for threads, but not with the stacks that they would get by default.
        const auto big_stacks = [] {
            set_limit(RLIMIT_STACK, 256 * mib);
            set_limit(RLIMIT_AS, 1040 * mib);
        };
        expect_no_difference(words, {limit(RLIMIT_AS, enough), limit(RLIMIT_DATA, enough),
                                     limit(RLIMIT_AS, 150 * mib), big_stacks});
    }
}

TEST(AddressSpace, AWideLimitLeavesTheThreads) {
    const auto threads_under = [](rlim_t bytes) {
        set_limit(RLIMIT_AS, bytes);
        const Backends kind = {&getpid_program};
        _exit(static_cast<int>(Engine({.mode = Mode::burst, .threads = 16}, {&kind}).threads()));
    };
    EXPECT_EXIT(threads_under(rlim_t{4} << 30), testing::ExitedWithCode(16), "");
    EXPECT_EXIT(threads_under(rlim_t{400} << 20), testing::ExitedWithCode(1), "");
}

IN_EVERY_MODE(Limits, false);

}  // namespace
}  // namespace ac::test
