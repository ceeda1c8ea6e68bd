#include <fcntl.h>

#include <set>
#include <span>

#include "libanycall/files.h"
#include "tests/support/every_mode.h"
#include "tests/support/fuse_mount.h"

namespace ac::test {
namespace {

TEST(Readdirplus, GivesEveryNameWholeInAnyRoom) {
    REQUIRE_FUSE();
    const TempDir dir(memory_directory());
    const FuseMount mount(dir.path());
    const size_t longest = mount.max_name();
    std::multiset<std::string> expected;
    for (size_t n = 0; n < (emulated() ? 60U : 400U); n++) {
        const std::string stem = std::to_string(n);
        // A read that takes the shorter of these has room for more short names than the caller.
        const size_t length = n % 200 == 0 ? longest : std::min<size_t>(longest, 1100);
        mount.backing().file(n % 100 == 0 ? stored_long_name(stem, length) : stem, "");
        expected.insert(n % 100 == 0 ? long_name(stem, length) : stem);
    }

    ac_obstacle obstacle{};
    ac_job* job = ac_job_open(&readdirplus_program, anycall_is_under_test() ? AC_KERNEL : AC_NATIVE,
                              &obstacle);
    ASSERT_NE(job, nullptr) << obstacle.cause;
    for (const size_t room : {size_t{AC_LEAST_ENTRIES}, size_t{1024}}) {
        const int fd = open(dir.path().c_str(), O_RDONLY);
        std::vector<ac_entry> entries(room);
        std::multiset<std::string> found;
        ssize_t count = 0;
        while ((count = ac_readdirplus(job, fd, entries.data(), room)) > 0) {
            ASSERT_LE(count, room);
            for (const ac_entry& entry : std::span(entries).first(count)) {
                const std::string name = entry.whole_name;
                EXPECT_EQ(entry.result, name == entry.name ? 0 : -ENAMETOOLONG);
                found.insert(name);
            }
        }
        EXPECT_EQ(count, 0);
        EXPECT_TRUE(found == expected) << found.size() << " names with room for " << room;
        close(fd);
    }
    ac_job_close(job);
}

}  // namespace
}  // namespace ac::test
