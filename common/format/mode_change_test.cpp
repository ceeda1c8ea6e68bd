#include "common/format/mode_change.h"

#include <sys/stat.h>

#include "common/format/testing.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

using ModeChangeTest = LocaleTest;

TEST_F(ModeChangeTest, AppliesClausesInTurn) {
    EXPECT_EQ(changed_mode("u=rw,go=u-w", S_IFREG, 0), 0644);
    EXPECT_EQ(changed_mode("+wX", S_IFDIR, 022), 0311);
    EXPECT_EQ(changed_mode("755", S_IFDIR | 02700, 0), 02755);
    for (const char* text : {"", "8", "17777", "u", "u+r,", "u=644", "=600+044", "u+q"}) {
        EXPECT_EQ(changed_mode(text, S_IFREG, 0), std::nullopt) << text;
    }
}

TEST_F(ModeChangeTest, AgreesWithGnuOnRandomModes) {
    REQUIRE_REFERENCE("chmod");
    const TempDir dir;
    dir.file("file", "");
    const mode_t mask = umask(027);
    for (int round = 0; round < 150; round++) {
        const auto clause = [&] {
            return pick({"", "", "u", "go", "a"}) +
                   join_random({"+r", "-w", "=x", "+X", "=s", "-s", "+t", "=u", "+g", "=", "=750"},
                               2);
        };
        const std::string text = below(9) == 0 ? pick({"640", "00640", "4711"})
                                               : clause() + (below(2) ? "," + clause() : "");
        const std::string path = below(2) == 0 ? dir / "file" : dir.path();
        struct stat before{}, after{};
        ASSERT_EQ(chmod(path.c_str(), static_cast<mode_t>(below(010000))), 0);
        ASSERT_EQ(stat(path.c_str(), &before), 0);
        const Result result = gnu({"chmod", "--", text, path});
        ASSERT_EQ(stat(path.c_str(), &after), 0);
        std::optional<mode_t> expected = after.st_mode & ALLPERMS;
        if (result.err.find("invalid mode") != std::string::npos) expected.reset();
        EXPECT_EQ(changed_mode(text, before.st_mode, 027), expected)
            << text << " " << before.st_mode;
        ASSERT_EQ(chmod(path.c_str(), 0700), 0);
    }
    umask(mask);
}

}  // namespace
}  // namespace ac::test
