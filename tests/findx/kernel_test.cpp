// What needs the module: the AnyCall's economy.
#include "tests/findx/fixture.h"
#include "tests/kernel/system_call_count.h"

namespace ac::test {
namespace {

TEST(FindEconomy, AtMost300SystemCallsFor5000FilesByTypeSizeAndName) {
    const TempDir dir;
    for (int n = 0; n < 5000; n++) {
        dir.file(std::to_string(n % 50) + "/" + std::to_string(n) + (n % 2 == 0 ? ".c" : ".h"),
                 n % 5 == 0 ? "large" : "x");
    }
    const SystemCallCount count = count_system_calls(
        {.argv = Strings{tool("findx")} +
                 words_of("--mode=anycall --threads=1 --stats -type f -size +1c -name *.c"),
         .directory = dir.path(),
         .unprivileged = true});
    EXPECT_EQ(std::ranges::count(count.result.out, '\n'), 500);
    EXPECT_THAT(count.result.err, testing::HasSubstr("mode=anycall"));
    EXPECT_LE(count.total, 300) << testing::PrintToString(count.by_name);
    std::cout << count.total << " system calls\n";
}

}  // namespace
}  // namespace ac::test
