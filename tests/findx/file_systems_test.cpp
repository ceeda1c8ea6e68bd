// What depends on the kind of file system, and what only FUSE can show.
#include "tests/findx/fixture.h"
#include "tests/support/fuse_mount.h"

namespace ac::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class FindOnFuse : public FindTest {
  protected:
    void SetUp() override {
        REQUIRE_FUSE();
        REQUIRE_REFERENCE("find");
    }
};
IN_EVERY_MODE(FindOnFuse, false);

TEST_P(FindOnFuse, StatsOnlyWhatTheExpressionNeeds) {
    const FuseMount mount(dir.path());
    for (const char* name : {"d/a.c", "d/other", "skipped/f"}) mount.backing().file(name, "x");
    for (const char* test :
         {"-size 1 -name *.c", "-regex .*c -printf %s", "-iname *.C -mtime -1 -exec true ;"}) {
        mount.take_requests();
        found(std::string("--threads=3 -path ./skipped -prune -o ") + test);
        const Strings requests = mount.take_requests();
        EXPECT_THAT(requests, Contains("stat /d/a.c")) << test;
        EXPECT_THAT(requests, Not(Contains(HasSubstr("other")))) << test;
        EXPECT_THAT(requests, Not(Contains("opendir /skipped"))) << test;
    }
}

TEST_P(FindOnFuse, MissingTypesFailingStatusesAndMountPointsAreTakenAsGnuTakesThem) {
    dir.directory("mounted");
    for (const bool no_types : {false, true}) {
        if (no_types && emulated()) break;
        const FuseMount mount(dir / "mounted", {.no_types = no_types, .failing = "bad*"});
        for (const char* name : {"a", "bad", "bad.d/f", "d/e/f"}) mount.backing().file(name, "x");
        for (const char* words :
             {"-type f", "-size 1", "-xdev -printf %p:%F:%D\\n", "-fstype tmpfs -o -prune"}) {
            EXPECT_TRUE(same_as_gnu_find(command(words_of(words))));
        }
    }
}

class FindOnDisk : public FindTest {};
IN_EVERY_MODE(FindOnDisk, false);

// GNU sorts a directory of over 10,000 names by inode, before any test drops one.
TEST_P(FindOnDisk, ABigDirectoryComesInGnusOrder) {
    REQUIRE_REFERENCE("find");
    const TempDir disk;
    constexpr int files = 50;
    for (int n = 0; n < files; n++) disk.file(std::to_string(n), "");
    for (int n = files; n <= 10'000; n++)
        disk.hard_link(std::to_string(n), std::to_string(n * 7 % files));
    EXPECT_TRUE(same_as_gnu_find(command({disk.path(), "-name", "*77"}), {"--threads=3"}));
}

}  // namespace
}  // namespace ac::test
