// The rules of the kit's calls, which are the same in both builds of a program.
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/xattr.h>

#include <cstring>
#include <fstream>
#include <numeric>

#include "bpf/run.h"
#include "tests/kernel/library_fixture.h"
#include "tests/kernel/programs/attributes.h"
#include "tests/kernel/programs/reader.h"
#include "tests/kernel/programs/relay.h"
#include "tests/kernel/programs/strays.h"
#include "tests/kernel/single_call.h"
#include "tests/support/sandbox.h"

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
    for (const int fd : window.opened) {
        // The fused open needs no descriptor in the kernel.
        if (fd == ANYCALL_HELD_FD && mode == AC_KERNEL) continue;
        EXPECT_EQ(read_all(UniqueFd(fd).get()), "content");
    }
}

TEST_F(Calls, BytesPassFromTheHeapThroughAConnectionToAFile) {
    int ends[2];
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    const UniqueFd near(ends[0]);
    const UniqueFd far(ends[1]);
    // With only a family, the kernel chooses a name.
    const sockaddr unnamed = {AF_UNIX};
    ASSERT_EQ(bind(near.get(), &unnamed, sizeof unnamed.sa_family), 0);
    char name[32] = {};
    socklen_t name_size = sizeof name;
    ASSERT_EQ(getsockname(near.get(), reinterpret_cast<sockaddr*>(name), &name_size), 0);
    const UniqueFd file(openat(directory.get(), "file", O_WRONLY | O_CREAT, 0644));
    std::string heap = "0123456789";

    const Job job = load_and_start(relay_program);
    auto& request = *static_cast<relay_request*>(ac_job_window(job.get()));
    request = {reinterpret_cast<uintptr_t>(heap.data()),
               near.get(),
               far.get(),
               directory.get(),
               file.get(),
               "file"};
    request.name_sizes[0] = request.name_sizes[1] = sizeof name;
    ASSERT_TRUE(ac_job_run(job.get()));

    EXPECT_THAT(request.results, testing::ElementsAreArray<int>({0, 0, 10, 1, 10, 0, 10, 4, 0, 0, 0,
                                                                 -EACCES, 0, 0, 0, 0, 2, 0}));
    EXPECT_EQ(request.time_left, 0);
    EXPECT_EQ(heap, "5678901234");
    EXPECT_EQ(read_file(dir / "file"), "56789012345678");
    EXPECT_EQ(request.file_size, 14);
    EXPECT_EQ(fcntl(file.get(), F_GETFD), FD_CLOEXEC);
    EXPECT_THAT(request.name_sizes, Each(name_size));
    EXPECT_THAT(request.names, Each(testing::ElementsAreArray(name)));
    EXPECT_THAT(request.event_data,
                testing::UnorderedElementsAre(0x1122334455667788, 0x0102030405060708));
    EXPECT_EQ(ac_job_counts(job.get()).kernel_calls, 18) << "the two copies do not count";
}

class SingleCall : public LibraryTest {
  protected:
    ~SingleCall() override { munmap(pages, 4 * page); }

    long call(anycall_call number, auto... arguments) {
        request_call(window, number, arguments...);
        EXPECT_TRUE(ac_job_run(job.get()));
        return window.result;
    }

    static constexpr uint64_t kernel_address = 0xffffffff81000000;
    const size_t page = getpagesize();
    char* const pages = static_cast<char*>(
        mmap(nullptr, 4 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    const Job job = load_and_start(single_call_program);
    single_call_window& window = *static_cast<single_call_window*>(ac_job_window(job.get()));
};

TEST_F(SingleCall, ACopyReachesWhatTheCallerCanReach) {
    constexpr auto in = ANYCALL_NR_copy_from_caller;
    constexpr auto out = ANYCALL_NR_copy_to_caller;
    char* const read_only = pages + 2 * page;
    char* const closed = pages + 3 * page;
    std::iota(pages, closed, 1);
    ASSERT_EQ(mprotect(read_only, page, PROT_READ), 0);
    ASSERT_EQ(mprotect(closed, page, PROT_NONE), 0);

    EXPECT_EQ(call(in, window.bytes, read_only - 5001, 9000), 0);
    EXPECT_EQ(memcmp(window.bytes, read_only - 5001, 9000), 0);
    EXPECT_EQ(call(out, pages + 3, window.bytes, 5000), 0);
    EXPECT_EQ(memcmp(pages + 3, window.bytes, 5000), 0);
    EXPECT_EQ(pages[2], 3);
    EXPECT_EQ(call(in, window.bytes, closed - 1, 1), 0);
    EXPECT_EQ(call(out, read_only - 1, window.bytes, 1), 0);
    EXPECT_EQ(call(in, window.bytes, closed, 0), 0);

    EXPECT_EQ(call(in, window.bytes, closed - 1, 2), -EFAULT);
    EXPECT_EQ(call(out, read_only - 1, window.bytes, 2), -EFAULT);
    EXPECT_EQ(call(out, read_only, window.bytes, 1), -EFAULT);
    EXPECT_EQ(*read_only, 1);
    for (const uint64_t bad : std::initializer_list<uint64_t>{
             0, reinterpret_cast<uintptr_t>(closed), kernel_address, AC_NO_ADDRESS, ~0ULL - 3}) {
        EXPECT_EQ(call(in, window.bytes, bad, 8), -EFAULT) << bad;
        EXPECT_EQ(call(out, bad, window.bytes, 8), -EFAULT) << bad;
    }
    EXPECT_EQ(ac_job_counts(job.get()).kernel_calls, 0);
}

TEST_F(SingleCall, OneSideOfACopyMustLieInTheWindow) {
    const auto start = reinterpret_cast<uintptr_t>(&window);
    const uint64_t end = start + (sizeof window + page - 1) / page * page;
    pages[page] = 'x';
    for (const auto& [place, size] : std::initializer_list<std::pair<uint64_t, uint64_t>>{
             {reinterpret_cast<uintptr_t>(pages + page), 1},
             {start - 1, 2},
             {end - 1, 2},
             {start + 1, ~0ULL},
             {kernel_address, 1},
             {0, 1}}) {
        EXPECT_EQ(call(ANYCALL_NR_copy_from_caller, place, pages, size), -EFAULT) << place;
        EXPECT_EQ(call(ANYCALL_NR_copy_to_caller, pages, place, size), -EFAULT) << place;
    }
    EXPECT_EQ(pages[0], 0);
    EXPECT_EQ(pages[page], 'x');
}

TEST_F(SingleCall, NoSystemCallTakesAKernelAddress) {
    int ends[2];
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    const UniqueFd near(ends[0]);
    const UniqueFd far(ends[1]);
    const UniqueFd epoll(static_cast<int>(call(ANYCALL_NR_epoll_create1, O_CLOEXEC)));
    constexpr uint64_t bad = kernel_address;
    EXPECT_THAT((std::array{call(ANYCALL_NR_ppoll, bad, 1), call(ANYCALL_NR_ppoll, pages, 1, bad),
                            call(ANYCALL_NR_epoll_pwait, epoll.get(), bad, 1),
                            call(ANYCALL_NR_epoll_ctl, epoll.get(), 1, near.get(), bad),
                            call(ANYCALL_NR_newfstatat, AT_FDCWD, &"/", bad),
                            call(ANYCALL_NR_fcntl, directory.get(), F_GETLK, bad),
                            call(ANYCALL_NR_faccessat, AT_FDCWD, bad),
                            call(ANYCALL_NR_readv, near.get(), bad, 1),
                            call(ANYCALL_NR_writev, near.get(), bad, 1),
                            call(ANYCALL_NR_getsockname, near.get(), pages, bad),
                            call(ANYCALL_NR_getpeername, near.get(), pages, bad)}),
                Each(-EFAULT));
}

TEST_F(SingleCall, ASignalMaskAndANegativeOwnerAreRefused) {
    const UniqueFd epoll(static_cast<int>(call(ANYCALL_NR_epoll_create1, O_CLOEXEC)));
    EXPECT_EQ(call(ANYCALL_NR_ppoll, 0, 0, pages, 0, 8), 0);
    EXPECT_EQ(call(ANYCALL_NR_ppoll, 0, 0, pages, pages, 8), -EINVAL);
    EXPECT_EQ(call(ANYCALL_NR_epoll_pwait, epoll.get(), pages, 1, 0, 0), 0);
    EXPECT_EQ(call(ANYCALL_NR_epoll_pwait, epoll.get(), pages, 1, 0, pages), -EINVAL);
    EXPECT_EQ(call(ANYCALL_NR_fcntl, directory.get(), F_GETOWN_EX, pages), 0);
    EXPECT_EQ(call(ANYCALL_NR_fcntl, directory.get(), F_GETOWN), -EINVAL);
    EXPECT_EQ(call(ANYCALL_NR_fcntl, directory.get(), F_GETOWN | 1ULL << 32), -EINVAL);
}

TEST_F(SingleCall, CopiesWorkUnderSeccomp) {
    // UBSan needs a pipe to check a use of `this`.
    const auto copy_inside = [](single_call_window& own) {
        for (const int number : {SYS_process_vm_readv, SYS_process_vm_writev, SYS_pipe2}) {
            deny_system_call(number, EPERM);
        }
        __u64 calls = 0;
        request_call(own, ANYCALL_NR_copy_from_caller, own.bytes, &"text", 5);
        single_call_program.run(&own, &calls);
        request_call(own, ANYCALL_NR_copy_to_caller, &"text", own.bytes, 5);
        single_call_program.run(&own, &calls);
        _exit(strcmp(own.bytes, "text") == 0 && own.result == -EFAULT ? 0 : 1);
    };
    EXPECT_EXIT(copy_inside(window), testing::ExitedWithCode(0), "");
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
