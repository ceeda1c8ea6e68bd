// The getpid burst and vector open and close: natively on the host, and in the kernel in the VM.
#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <span>

#include "bpf/getpid.h"
#include "bpf/vector.h"
#include "common/run/engine.h"
#include "common/run/window.h"
#include "tests/support/command.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

Mode mode_under_test() {
    const char* modes = getenv("ANYCALL_TEST_MODES");
    const auto mode = mode_named(modes != nullptr ? modes : "");
    return mode == Mode::anycall || mode == Mode::bytecode ? *mode : Mode::burst;
}

// Runs the job, which must take CALLS kernel calls: in the kernel, all in one transition.
template <typename Layout>
void run_job(const ac_program& program, Layout& window, uint64_t calls) {
    const Backends kind = {&program};
    Engine engine({.mode = mode_under_test(), .stats = true}, {&kind});
    const auto job = engine.job(kind);
    job->window<Layout>() = window;
    job->run();
    window = job->window<Layout>();

    testing::internal::CaptureStderr();
    engine.report(0);
    EXPECT_THAT(testing::internal::GetCapturedStderr(),
                testing::EndsWith(fmt::format(" transitions={} kernel_calls={}\n",
                                              engine.mode() == Mode::anycall ? 1 : calls, calls)));
}

TEST(Getpid, MakesExactlyTheCallsAskedFor) {
    for (const uint64_t count : {0, 1, 15, 16, 17, 10000}) {
        getpid_window job = {.count = count};
        run_job(getpid_program, job, count);
        EXPECT_EQ(job.done, count);
        EXPECT_EQ(job.pid, count > 0 ? getpid() : 0);
    }
}

TEST(Getpid, ResumesWhereTheWindowSays) {
    getpid_window job = {.count = 100, .done = 60};
    run_job(getpid_program, job, 40);
    EXPECT_EQ(job.done, 100);
}

TEST(Windows, AreFencedOnBothSides) {
    const Window window(5000);
    const auto* bytes = static_cast<const char*>(window.data());
    const UniqueFd sink(memfd_create("sink", MFD_CLOEXEC));
    const auto is_readable = [&](const char* place) {
        return syscall(SYS_write, sink.get(), place, 1) == 1;
    };
    EXPECT_TRUE(is_readable(bytes));
    EXPECT_TRUE(is_readable(bytes + window.size() - 1));
    const size_t page = getpagesize();
    for (const char* fence : {bytes - page, bytes + window.size()}) {
        EXPECT_FALSE(is_readable(fence));
        EXPECT_FALSE(is_readable(fence + page - 1));
        EXPECT_EQ(msync(const_cast<char*>(fence), page, MS_ASYNC), 0) << "it is not a free hole";
    }
}

class Vector : public testing::Test {
  protected:
    void open_all(const Strings& names, int flags, uint32_t mode = 0) {
        job = {.dirfd = directory.get(), .flags = flags, .mode = mode};
        uint32_t at = 0;
        for (const std::string& name : names) {
            job.items[job.count++].name = at;
            at += static_cast<uint32_t>(name.copy(&job.names[at], name.size())) + 1;
        }
        run_job(vector_open_program, job, names.size());
    }

    void close_all() {
        job.next = 0;
        run_job(vector_close_program, job, job.count);
    }

    const TempDir dir;
    const UniqueFd directory{open(dir.path().c_str(), O_PATH | O_CLOEXEC)};
    vector_window job{};
};

TEST_F(Vector, OpensEachFileAndClosesItAgain) {
    Strings names;
    for (int index = 0; index < 500; index++) {
        names.push_back(std::to_string(index));
        dir.file(names.back(), names.back());
    }
    open_all(names, O_RDONLY);
    for (uint32_t index = 0; index < job.count; index++) {
        EXPECT_EQ(read_all(job.items[index].fd), names[index]);
    }
    close_all();
    for (const vector_item& item : std::span(job.items, job.count)) {
        EXPECT_EQ(item.closed, 0);
        EXPECT_EQ(fcntl(item.fd, F_GETFD), -1);
    }
}

TEST_F(Vector, AnErrorStaysWithItsItem) {
    dir.file("file", "content");
    dir.symlink("loop", "loop");
    open_all({"absent", "file/below", "loop", std::string(300, 'n'), "file"}, O_RDONLY);
    EXPECT_EQ(job.items[0].fd, -ENOENT);
    EXPECT_EQ(job.items[1].fd, -ENOTDIR);
    EXPECT_EQ(job.items[2].fd, -ELOOP);
    EXPECT_EQ(job.items[3].fd, -ENAMETOOLONG);
    EXPECT_EQ(read_all(job.items[4].fd), "content");
    close_all();
    EXPECT_EQ(job.items[0].closed, -EBADF);
    EXPECT_EQ(job.items[4].closed, 0);
}

TEST_F(Vector, PassesOnFlagsAndMode) {
    open_all({"new", "new"}, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    struct stat status{};
    ASSERT_EQ(fstat(job.items[0].fd, &status), 0);
    EXPECT_EQ(status.st_mode, S_IFREG | 0644) << "less the umask";
    EXPECT_EQ(fcntl(job.items[0].fd, F_GETFD), FD_CLOEXEC);
    EXPECT_EQ(job.items[1].fd, -EEXIST);
    close_all();
}

TEST_F(Vector, ACountPastTheTableStopsAtItsEnd) {
    job = {.count = UINT32_MAX};
    for (vector_item& item : job.items) item.fd = -1;
    run_job(vector_close_program, job, VECTOR_MAX_ITEMS);
    EXPECT_EQ(job.next, VECTOR_MAX_ITEMS);
    job.next = 0;
    run_job(vector_open_program, job, VECTOR_MAX_ITEMS);
    EXPECT_EQ(job.items[VECTOR_MAX_ITEMS - 1].fd, -ENOENT);
}

}  // namespace
}  // namespace ac::test
