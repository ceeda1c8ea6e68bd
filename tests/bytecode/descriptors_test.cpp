// The descriptors through which an extension could reach the application's memory.
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/epoll.h>
#include <sys/stat.h>

#include <optional>
#include <set>

#include "bpf/run.h"
#include "tests/bytecode/fixture.h"
#include "tests/support/temp_dir.h"

// A C header, in which a function has the name of a structure.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#include "libanycall/bytecode/code.h"
#pragma GCC diagnostic pop

namespace ac::test {
namespace {

// One job, which makes whichever call its window asks for.
class Caller {
  public:
    struct Window {
        std::array<long, 5> arguments;
        long call, result;
        epoll_event event;
        open_how how;
        char path[256];
    };
    static constexpr long start = 3L << 32;
    static constexpr long event = start + offsetof(Window, event);
    static constexpr long how = start + offsetof(Window, how);
    static constexpr long path = start + offsetof(Window, path);
    static constexpr long violated = -9999;

    long call(int number, const std::array<long, 5>& arguments) {
        window().call = number;
        window().arguments = arguments;
        violation = extension_.run();
        return violation.empty() ? window().result : violated;
    }
    long open(int number, const std::string& name, int flags, mode_t mode = 0, __u64 resolve = 0) {
        snprintf(window().path, sizeof window().path, "%s", name.c_str());
        window().how = {static_cast<__u64>(flags), mode, resolve};
        return number == ANYCALL_NR_openat2 ? call(number, {AT_FDCWD, path, how, sizeof(open_how)})
                                            : call(number, {AT_FDCWD, path, flags, mode});
    }
    long watch(long set, int fd) {
        window().event = {EPOLLOUT, {.u64 = 77}};
        return call(ANYCALL_NR_epoll_ctl, {set, EPOLL_CTL_ADD, fd, event});
    }
    long poll(long set) { return call(ANYCALL_NR_epoll_pwait, {set, event, 1}); }
    Window& window() const { return extension_.window<Window>(); }

    std::string violation;

  private:
    static Code code() {
        constexpr int load = BPF_LDX | BPF_MEM | BPF_DW;
        Code code = {instruction(load, 6, 1), instruction(load, 7, 6, offsetof(Window, call))};
        for (const int number : std::initializer_list<int>{
                 AC_KFUNC_REGULAR_OPENAT, ANYCALL_NR_close, ANYCALL_NR_epoll_create1,
                 ANYCALL_NR_epoll_ctl, ANYCALL_NR_epoll_pwait, ANYCALL_NR_fcntl, ANYCALL_NR_openat,
                 ANYCALL_NR_openat2}) {
            code.push_back(instruction(BPF_JMP | BPF_JNE, 7, 0, 6, number));
            for (int index = 0; index < 5; index++)
                code.push_back(instruction(load, index + 1, 6, 8 * index));
            code.push_back(instruction(BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_KFUNC_CALL, 0, number));
        }
        code.insert(code.end(),
                    {instruction(BPF_STX | BPF_MEM | BPF_DW, 6, 0, offsetof(Window, result)),
                     instruction(BPF_ALU | BPF_MOV), exit_instruction});
        return code;
    }
    static constexpr const char* calls =
        "close, epoll_create1, epoll_ctl, epoll_pwait, fcntl, openat, openat2";
    Extension extension_{
        object_of(code(), std::string("writes: ") + calls), sizeof(Window), {calls, true}};
};

std::set<int> open_fds() {
    std::set<int> fds;
    for (int fd = 0; fd < 256; fd++) {
        if (fcntl(fd, F_GETFD) >= 0) fds.insert(fd);
    }
    return fds;
}

// Closes what a test leaves open.
class Descriptors : public testing::Test {
  protected:
    void SetUp() override { ASSERT_EQ(pipe(ends), 0); }
    ~Descriptors() override {
        job.reset();
        for (const int fd : open_fds()) {
            if (!before.contains(fd)) close(fd);
        }
    }

    const std::set<int> before = open_fds();
    std::optional<Caller> job{std::in_place};
    int ends[2] = {-1, -1};
};

TEST_F(Descriptors, TheApplicationsEpollSetIsOutOfReach) {
    const int set = epoll_create1(0);
    epoll_event event = {EPOLLOUT, {.ptr = this}};
    ASSERT_EQ(epoll_ctl(set, EPOLL_CTL_ADD, ends[1], &event), 0);
    const long alias = job->call(ANYCALL_NR_fcntl, {set, F_DUPFD});
    ASSERT_GE(alias, 0);
    for (const long fd : {long{set}, alias}) {
        EXPECT_EQ(job->poll(fd), Caller::violated);
        EXPECT_EQ(job->watch(fd, ends[0]), Caller::violated);
        EXPECT_THAT(job->violation,
                    testing::EndsWith("epoll_ctl on a descriptor that is not its own epoll set"));
    }
}

TEST_F(Descriptors, AJobUsesItsOwnEpollSetUnderEachOfItsNumbers) {
    const auto at_start = open_fds();
    const long set = job->call(ANYCALL_NR_epoll_create1, {EPOLL_CLOEXEC});
    EXPECT_EQ(job->call(ANYCALL_NR_fcntl, {set, F_GETFD}), FD_CLOEXEC);
    EXPECT_EQ(job->watch(set, ends[1]), 0);
    EXPECT_EQ(Caller().poll(set), Caller::violated) << "another job";
    EXPECT_EQ(job->call(ANYCALL_NR_fcntl, {set, F_DUPFD, 200}), 200);
    EXPECT_EQ(job->call(ANYCALL_NR_close, {set}), 0);
    job->window().event = {};
    EXPECT_EQ(job->poll(200), 1);
    EXPECT_EQ(+job->window().event.data.u64, 77);

    ASSERT_EQ(dup2(ends[0], static_cast<int>(set)), set);
    EXPECT_EQ(job->poll(set), Caller::violated) << "the number is no longer its own";
    job.reset();
    close(static_cast<int>(set));
    EXPECT_EQ(close(200), 0);
    EXPECT_EQ(open_fds(), at_start);
}

TEST_F(Descriptors, AnotherEpollSetCannotTakeThePlaceOfAJobsOwn) {
    const int applications = epoll_create1(0);
    const auto at_start = open_fds();
    const long set = job->call(ANYCALL_NR_epoll_create1, {});
    Caller other;
    for (const int fd : open_fds()) {
        if (at_start.contains(fd)) continue;
        EXPECT_EQ(other.call(ANYCALL_NR_close, {fd}), fd == set ? 0 : -EBADF);
    }
    ASSERT_EQ(other.call(ANYCALL_NR_fcntl, {applications, F_DUPFD, set}), set);
    EXPECT_EQ(job->watch(set, ends[1]), 0);
    epoll_event event{};
    EXPECT_EQ(epoll_wait(applications, &event, 1, 0), 0);
}

TEST_F(Descriptors, AJobHasAtMost64EpollDescriptors) {
    for (int count = 0; count < 64; count++) ASSERT_GE(job->call(ANYCALL_NR_epoll_create1, {}), 0);
    EXPECT_EQ(job->call(ANYCALL_NR_epoll_create1, {}), -EMFILE);
}

// A real open of this file fails with EACCES, even for root. So a violation shows that the check
// came first.
TEST_F(Descriptors, AFileInProcIsRefusedBeforeItIsOpened) {
    const TempDir dir;
    dir.symlink("link", "/proc/sys/kernel/ostype");
    const auto at_start = open_fds();
    for (const int call : {ANYCALL_NR_openat, ANYCALL_NR_openat2}) {
        for (const int flags : {O_RDWR, O_RDWR | O_CREAT, O_PATH}) {
            EXPECT_EQ(job->open(call, dir / "link", flags), Caller::violated) << flags;
            EXPECT_THAT(job->violation, testing::EndsWith("it opens a file in /proc"));
        }
    }
    EXPECT_EQ(open_fds(), at_start);
}

// The error, or the file's mode and size and the descriptor's flags.
std::string outcome_of_open(long result) {
    if (result < 0) return "error " + std::to_string(-result);
    const int fd = static_cast<int>(result);
    struct stat status{};
    fstat(fd, &status);
    const std::string outcome = testing::PrintToString(std::tuple(
        status.st_mode, status.st_size, fcntl(fd, F_GETFL) & ~O_NOFOLLOW, fcntl(fd, F_GETFD)));
    close(fd);
    return outcome;
}

TEST_F(Descriptors, OtherFilesOpenAsTheyDoForTheApplication) {
    const auto at_start = open_fds();
    for (const int call : {ANYCALL_NR_openat, ANYCALL_NR_openat2}) {
        for (const int flags :
             {O_RDONLY, O_RDONLY | O_NOFOLLOW, O_DIRECTORY, O_PATH | O_NOFOLLOW, O_RDWR | O_TMPFILE,
              O_WRONLY | O_APPEND | O_CLOEXEC, O_WRONLY | O_CREAT | O_TRUNC,
              O_RDWR | O_CREAT | O_EXCL, O_CREAT | O_NOFOLLOW}) {
            const TempDir ours;
            const TempDir theirs;
            for (const TempDir* dir : {&ours, &theirs}) {
                dir->file("file", "content");
                dir->symlink("link", "file");
                dir->symlink("dangling", "target");
            }
            const mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? 0640 : 0;
            for (const char* name : {"link", "file", "dangling", "new", "no/new", "."}) {
                const int fd = open((ours / name).c_str(), flags, mode);
                const std::string expected = outcome_of_open(fd < 0 ? -errno : fd);
                EXPECT_EQ(outcome_of_open(job->open(call, theirs / name, flags, mode)), expected)
                    << name << " with " << flags;
            }
        }
    }
    EXPECT_EQ(open_fds(), at_start);
}

TEST_F(Descriptors, ARegularOpenChecksTheTypeAndTheFileSystem) {
    const TempDir dir;
    dir.file("file", "content");
    EXPECT_GE(job->open(AC_KFUNC_REGULAR_OPENAT, dir / "file", O_RDONLY), 0);
    EXPECT_EQ(job->open(AC_KFUNC_REGULAR_OPENAT, dir / "file", O_TRUNC), -EINVAL);
    EXPECT_EQ(job->open(AC_KFUNC_REGULAR_OPENAT, dir.path(), O_RDONLY), -ANYCALL_EFTYPE);
    EXPECT_EQ(job->open(AC_KFUNC_REGULAR_OPENAT, "/proc/self/maps", O_RDONLY), Caller::violated);
}

TEST_F(Descriptors, Openat2KeepsItsRulesForThePath) {
    const TempDir dir;
    dir.file("file", "content");
    dir.symlink("link", "file");
    EXPECT_GE(job->open(ANYCALL_NR_openat2, dir / "file", O_RDONLY, 0, RESOLVE_NO_MAGICLINKS), 0);
    EXPECT_EQ(job->open(ANYCALL_NR_openat2, dir / "link", O_RDONLY, 0, RESOLVE_NO_SYMLINKS),
              -ELOOP);
}

}  // namespace
}  // namespace ac::test
