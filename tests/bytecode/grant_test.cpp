// What a running extension cannot do, and how that is reported.
#include <fcntl.h>
#include <sys/stat.h>

#include "tests/bytecode/fixture.h"
#include "tests/bytecode/programs/unruly.h"
#include "tests/support/command.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

class Unruly : public testing::Test {
  protected:
    // The violation, or "". Leaves the reply in `window`.
    std::string act(unruly_act what, long number, const ac_grant& grant = {},
                    const std::string& path = "") {
        const Extension extension(compiled("bytecode/unruly"), sizeof window, grant);
        auto& shared = extension.window<unruly_window>() = {what, number};
        path.copy(shared.path, sizeof shared.path);
        std::string violation = extension.run();
        window = shared;
        calls = ac_job_counts(extension.job()).kernel_calls;
        return violation;
    }
    static std::string at(const std::string& comment) { return line_of("unruly", comment); }

    unruly_window window{};
    __u64 calls = 0;
};

TEST_F(Unruly, StaysInItsWindowToTheByte) {
    EXPECT_EQ(act(UNRULY_READ, 311), "");
    EXPECT_EQ(act(UNRULY_READ, 312),
              at("read") + "it reads bytes 312 to 312 of the window, which has 312");
    EXPECT_EQ(act(UNRULY_WRITE, -1),
              at("write") + "it writes bytes -1 to -1 of the window, which has 312");
    EXPECT_THAT(act(UNRULY_WRITE, reinterpret_cast<long>(&window), {.trusted = true}),
                testing::StartsWith(at("write") + "it writes through a pointer to nothing"));
    EXPECT_EQ(act(UNRULY_CHANGE_CONSTANT, 0), at("constant") + "it writes to a constant");
}

TEST_F(Unruly, CannotRunForEver) {
    const std::string spent = "it has used up its budget of 5 ms of CPU time";
    EXPECT_EQ(act(UNRULY_SPIN, 0, {.max_time_ms = 5}), at("spin") + spent);
    EXPECT_EQ(act(UNRULY_SPIN, 0, {.max_time_ms = 5, .trusted = true}), at("spin") + spent);
    EXPECT_THAT(act(UNRULY_NEVER_FINISH, 0, {.max_time_ms = 5}), testing::EndsWith(spent));
    EXPECT_THAT(act(UNRULY_ALWAYS_AGAIN, 0, {.max_time_ms = 5}), testing::EndsWith(spent));
}

TEST_F(Unruly, HasEightFrames) {
    // The entry and the step take two.
    EXPECT_EQ(act(UNRULY_RECURSE, 5), "");
    EXPECT_EQ(window.result, 15);
    EXPECT_EQ(act(UNRULY_RECURSE, 6), at("recurse") + "its calls are more than 8 deep");
}

TEST_F(Unruly, MakesOnlyGrantedCallsWithinItsBudget) {
    const std::string refused = at("getpid") + "it calls getpid, which it was not granted";
    EXPECT_EQ(act(UNRULY_CALL, 1), refused);
    EXPECT_EQ(act(UNRULY_CALL, 1, {.calls = "openat", .trusted = true}), refused);
    EXPECT_EQ(calls, 0);
    EXPECT_EQ(act(UNRULY_CALL, 10, {.calls = "getpid", .max_calls = 10}), "");
    EXPECT_EQ(act(UNRULY_CALL, 11, {.calls = "getpid", .max_calls = 10}),
              at("getpid") + "it has used up its budget of 10 calls");
    EXPECT_EQ(calls, 10);
    EXPECT_EQ(act(UNRULY_CALL, 11, {.max_calls = 1, .trusted = true}), "") << "one for each step";
}

TEST_F(Unruly, WritesOnlyIfGranted) {
    const TempDir dir;
    dir.file("file", "content");
    EXPECT_EQ(act(UNRULY_OPEN, O_TRUNC, {"openat"}, dir / "file"),
              at("open") + "it opens a file with a flag that could write");
    EXPECT_EQ(read_file(dir / "file"), "content");
    EXPECT_EQ(act(UNRULY_OPEN, O_WRONLY | O_TRUNC, {"openat", true}, dir / "file"), "");
    EXPECT_EQ(close(static_cast<int>(window.result)), 0);
    EXPECT_EQ(read_file(dir / "file"), "");
}

TEST_F(Unruly, AFusedOpenHasNoMode) {
    const TempDir dir;
    ASSERT_EQ(act(UNRULY_FUSED_OPEN, 0, {"openat", true}, dir / "new"), "");
    struct stat status{};
    EXPECT_EQ(fstat(static_cast<int>(window.result), &status), 0);
    EXPECT_EQ(status.st_mode, S_IFREG);
    close(static_cast<int>(window.result));
}

TEST_F(Unruly, LearnsNoAddressOfTheHost) {
    EXPECT_EQ(act(UNRULY_SHOW_ADDRESSES, 0), "");
    EXPECT_THAT(window.addresses,
                testing::ElementsAre(3ULL << 32, 3ULL << 32, testing::Lt(3ULL << 32), 4ULL << 32));

    const TempDir dir;
    dir.symlink("link", "/proc/self/maps");
    const int lowest = dup(1);
    close(lowest);
    EXPECT_EQ(act(UNRULY_OPEN, O_RDONLY, {"openat"}, dir / "link"),
              at("open") + "it opens a file in /proc");
    EXPECT_EQ(fcntl(lowest, F_GETFD), -1) << "it was closed again";
}

TEST_F(Unruly, TextMustEndInTheWindow) {
    EXPECT_EQ(act(UNRULY_OPEN, O_RDONLY, {"openat"}, std::string(sizeof window.path, 'x')),
              at("open") + "it calls openat with text that does not end in the window");
}

}  // namespace
}  // namespace ac::test
