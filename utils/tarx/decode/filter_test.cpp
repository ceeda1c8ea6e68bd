#include <fcntl.h>
#include <sys/wait.h>

#include "common/io/descriptors.h"
#include "tests/support/temp_dir.h"
#include "utils/tarx/decode/testing.h"

namespace ac::tarx {
namespace {

Decoded filtered(const std::string& command, const std::string& input = "") {
    const test::TempDir directory;
    directory.file("input", input);
    const UniqueFd file(open((directory / "input").c_str(), O_RDONLY | O_CLOEXEC));
    try {
        return read_out(*make_filter(command, file.get()));
    } catch (const StreamError& error) {
        return {.error = error.what()};
    }
}

TEST(FilterCommand, DecodesItsInput) {
    const std::string data = sample(300'000);
    EXPECT_TRUE(is_clean(filtered("gzip -q", pack("gzip", data)), data));
}

TEST(FilterCommand, IsSplitIntoWords) {
    setenv("FILTER_WORD", "value", 1);
    EXPECT_EQ(filtered(R"(printf '[%s]' "a b" c\ d $FILTER_WORD)").data, "[a b][c d][value][-d]");
    EXPECT_EQ(filtered("gzip | cat").error, "gzip | cat: Cannot exec: Not a simple command");
}

TEST(FilterCommand, MayBeAScriptWithoutAnInterpreterLine) {
    const test::TempDir directory;
    directory.file("script", "echo got $1\n", 0755);
    EXPECT_TRUE(is_clean(filtered(directory / "script"), "got -d\n"));
}

TEST(FilterCommand, HasItsFailureReportedAfterItsOutput) {
    const Decoded failed = filtered("sh -c 'echo some; exit 3'");
    EXPECT_EQ(failed.data, "some\n");
    EXPECT_EQ(failed.error, "Child returned status 3");
    EXPECT_EQ(filtered("sh -c 'kill -9 $$'").error, "Child died with signal 9");
    EXPECT_EQ(filtered("/no/such").error, "/no/such: Cannot exec: No such file or directory");
    EXPECT_EQ(filtered("").error, ": Cannot exec: No such file or directory");
}

TEST(FilterCommand, IsHeardOutByFinishAndEndedWithout) {
    const UniqueFd nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
    EXPECT_THROW(make_filter("sh -c 'seq 100000; false'", nothing.get())->finish(), StreamError);
    make_filter("sh -c 'exec sleep 1000'", nothing.get()).reset();
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(LzopStream, GoesThroughItsProgram) {
    const std::string data = sample(2'000'000);
    const std::string packed = pack("lzop", data);
    EXPECT_TRUE(is_clean(unpack(packed), data));
    EXPECT_EQ(unpack(packed.substr(0, 400'000)).error, "Child returned status 1");
    // The program gives up with most of its input unread.
    std::string damaged = packed;
    damaged[20] ^= 1;
    EXPECT_EQ(unpack(damaged).error, "Child returned status 1");
}

}  // namespace
}  // namespace ac::tarx
