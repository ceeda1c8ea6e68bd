// The module's own listxattrat must answer as the kernel's listxattr does.
#include <fmt/core.h>
#include <sys/xattr.h>

#include "tests/kernel/fixture.h"
#include "tests/kernel/programs/list_names.h"

namespace ac::test {
namespace {

using Xattr = KernelTest;

TEST_F(Xattr, ListsAsTheSystemCallDoesAtEverySize) {
    const ac_program program = register_test_program("list_names");
    dir.file("file", "");
    const std::string path = dir / "file";
    const Pinned<list_names_window> job;
    path.copy(job->path, path.size());

    // The last list is longer than any buffer may be.
    int made = 0;
    for (const int count : {0, 2, 300}) {
        for (; made < count; made++) {
            const std::string name = fmt::format("trusted.{:0240}", made);
            ASSERT_EQ(setxattr(path.c_str(), name.c_str(), "", 0, 0), 0);
        }
        for (const uint32_t size : {0, 1, 4096, 64 * 1024, 128 * 1024}) {
            std::string names(size, '\0');
            const ssize_t length = listxattr(path.c_str(), names.data(), size);
            const ssize_t expected = length < 0 ? -errno : length;
            job->size = size;
            EXPECT_EQ(job.run(program), (Outcome{.kernel_calls = 1}));
            EXPECT_EQ(job->result, expected) << count << " names in " << size << " bytes";
            names.resize(size > 0 && length > 0 ? length : 0);
            EXPECT_EQ(std::string(job->names, names.size()), names);
        }
    }
    EXPECT_EQ(job->result, -E2BIG);
}

}  // namespace
}  // namespace ac::test
