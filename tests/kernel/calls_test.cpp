// The rules of the kit's calls, which are the same in both builds of a program.
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/xattr.h>

#include <cstring>
#include <fstream>

#include "bpf/run.h"
#include "tests/kernel/library_fixture.h"
#include "tests/kernel/programs/attributes.h"
#include "tests/kernel/programs/reader.h"
#include "tests/kernel/programs/strays.h"

namespace ac::test {
namespace {

using testing::Each;
using Calls = LibraryTest;

TEST_F(Calls, APointerOutsideTheWindowIsAFault) {
    int ends[2];
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0, ends), 0);
    const UniqueFd near(ends[0]);
    const UniqueFd far(ends[1]);
    ASSERT_EQ(send(far.get(), "datagram", 8, 0), 8);
    const std::string heap(512, '.');

    const Job job = load_and_start(strays_program);
    auto& window = *static_cast<strays_window*>(ac_job_window(job.get()));
    window = {reinterpret_cast<uintptr_t>(heap.data()), near.get(), 8};
    ASSERT_TRUE(ac_job_run(job.get()));

    EXPECT_THAT(window.results, Each(Each(-EFAULT)));
    EXPECT_THAT(window.overruns, Each(-EFAULT));
    EXPECT_THAT(window.messages, Each(Each(-EFAULT)));
    EXPECT_THAT(window.addresses, Each(AC_NO_ADDRESS));
    EXPECT_THAT(window.room, Each(testing::Lt(0xffffULL << 48))) << "a kernel address";
    EXPECT_EQ(heap, std::string(512, '.'));
    EXPECT_EQ(window.to_the_end, 4) << "the datagram was still there";
    EXPECT_EQ(std::string(&window.last[4], 4), "data");
    EXPECT_EQ(ac_job_counts(job.get()).kernel_calls, (STRAY_KINDS + 1) * STRAY_MESSAGES + 1);
}

TEST_F(Calls, AReaderOpensOnlyToRead) {
    dir.file("file", "content");
    const Job job = load_and_start(reader_program);
    auto& window = *static_cast<reader_window*>(ac_job_window(job.get()));
    for (const int flags : {O_WRONLY, O_RDWR, O_TRUNC, O_CREAT, O_APPEND, O_TMPFILE, 1 << 31}) {
        window = {directory.get(), flags, "file"};
        ASSERT_TRUE(ac_job_run(job.get()));
        EXPECT_THAT(window.opened, Each(-EPERM)) << flags;
        EXPECT_THAT(window.undeclared, Each(mode == AC_NATIVE ? -EPERM : 0));
    }
    EXPECT_EQ(ac_job_counts(job.get()).kernel_calls, 0);
    EXPECT_EQ(read_file(dir / "file"), "content");

    const int harmless = fcntl(directory.get(), F_GETFL) | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    window = {directory.get(), harmless, "file"};
    ASSERT_TRUE(ac_job_run(job.get()));
    for (const int fd : window.opened) EXPECT_EQ(read_all(UniqueFd(fd).get()), "content");
}

class Attributes : public LibraryTest {
  protected:
    void SetUp() override {
        const struct {
            posix_acl_xattr_header header = {POSIX_ACL_XATTR_VERSION};
            posix_acl_xattr_entry entries[7] = {{ACL_USER_OBJ, 7, ~0U},   {ACL_USER, 6, getuid()},
                                                {ACL_USER, 5, 123456},    {ACL_GROUP_OBJ, 5, ~0U},
                                                {ACL_GROUP, 4, getgid()}, {ACL_MASK, 7, ~0U},
                                                {ACL_OTHER, 5, ~0U}};
        } acl;
        dir.file("plain", "");
        dir.file("file", "");
        dir.directory("directory");
        dir.symlink("link", "file");
        ASSERT_EQ(setxattr((dir / "file").c_str(), access, &acl, sizeof acl, 0), 0);
        ASSERT_EQ(setxattr((dir / "directory").c_str(), inherited, &acl, sizeof acl, 0), 0);
    }

    // GET and LIST are the system calls that must give the same answers.
    static void compare(const Job& job, int at, const std::string& path, int flags, const auto& get,
                        const auto& list) {
        auto& window = *static_cast<attributes_window*>(ac_job_window(job.get()));
        const auto answer = [](long result, const char* bytes, size_t size) {
            return std::pair(result, std::string(bytes, result > 0 && size > 0 ? result : 0));
        };
        for (const std::string name : {access, inherited, "system.posix_acl_", "user.absent"}) {
            for (const uint32_t size : {0, 3, 59, 60, 1024}) {
                SCOPED_TRACE(path + " " + name + " in " + std::to_string(size));
                window = {at, flags, size};
                path.copy(window.path, path.size());
                name.copy(window.name, name.size());
                ASSERT_TRUE(ac_job_run(job.get()));

                char bytes[1024];
                long result = get(name.c_str(), bytes, size);
                if (result < 0) result = -errno;
                EXPECT_EQ(answer(window.value_result, window.value, size),
                          answer(result, bytes, size));
                result = list(bytes, size);
                if (result < 0) result = -errno;
                EXPECT_EQ(answer(window.list_result, window.list, size),
                          answer(result, bytes, size));
            }
        }
    }

    void compare_by_name(const Job& job) const {
        for (const char* name : {"plain", "file", "directory", "link", "absent"}) {
            const std::string path = dir / name;
            compare(job, directory.get(), name, 0, std::bind_front(getxattr, path.c_str()),
                    std::bind_front(listxattr, path.c_str()));
            compare(job, directory.get(), name, AT_SYMLINK_NOFOLLOW,
                    std::bind_front(lgetxattr, path.c_str()),
                    std::bind_front(llistxattr, path.c_str()));
        }
    }

    static constexpr const char* access = "system.posix_acl_access";
    static constexpr const char* inherited = "system.posix_acl_default";
};

TEST_F(Attributes, AreThoseOfTheSystemCalls) {
    compare_by_name(load_and_start(attributes_program));
}

TEST_F(Attributes, AnEmptyPathMeansTheDescriptor) {
    const Job job = load_and_start(attributes_program);
    for (const int flags : {O_RDONLY, O_PATH}) {
        const UniqueFd file(openat(directory.get(), "file", flags | O_CLOEXEC));
        compare(job, file.get(), "", AT_EMPTY_PATH, std::bind_front(fgetxattr, file.get()),
                std::bind_front(flistxattr, file.get()));
    }
    const std::string path = dir / "link";
    compare(job, directory.get(), "link", AT_EMPTY_PATH, std::bind_front(getxattr, path.c_str()),
            std::bind_front(listxattr, path.c_str()));
    for (const auto& [flags, error] : {std::pair(0, ENOENT), {AT_SYMLINK_FOLLOW, EINVAL}}) {
        const auto fail = [cause = error](auto...) { return errno = cause, -1; };
        compare(job, directory.get(), "", flags, fail, fail);
    }
}

TEST_F(Attributes, AnAclHasTheIdsOfTheCallersNamespace) {
    load_and_start(attributes_program);
    const std::string user = "1234 " + std::to_string(getuid()) + " 1";
    const auto compare_inside = [&] {
        if (unshare(CLONE_NEWUSER) != 0) _exit(2);
        std::ofstream("/proc/self/uid_map") << user;
        compare_by_name(start(attributes_program));
        _exit(HasFailure() || getuid() != 1234 ? 1 : 0);
    };
    EXPECT_EXIT(compare_inside(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace ac::test
