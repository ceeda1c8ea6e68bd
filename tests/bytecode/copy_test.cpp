// The copies from and to the caller, which do without libc's memmove.
#include <cstring>
#include <numeric>

#include "libanycall/host_private.h"
#include "tests/bytecode/fixture.h"

namespace ac::test {
namespace {

TEST(Copies, AgreeWithMemmoveAtEveryOverlap) {
    for (const auto copy : {ac_copy_if_readable, ac_copy_if_writable}) {
        for (size_t size = 0; size <= 50; size++) {
            for (size_t to = 0; to <= 40; to++) {
                std::array<char, 100> actual{};
                std::iota(actual.begin(), actual.end(), 1);
                auto expected = actual;
                memmove(&expected[to], &expected[20], size);
                ASSERT_EQ(copy(&actual[to], &actual[20], size), 0);
                ASSERT_EQ(actual, expected) << size << " bytes to " << to;
            }
        }
    }
}

TEST(Copies, MayReadPastAHeapBlockUnderAddressSanitizer) {
    const char* program = ANYCALL_BUILD_DIR "/tests/bytecode/sanitized_copy";
    EXPECT_EXIT(execl(program, program, nullptr), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace ac::test
