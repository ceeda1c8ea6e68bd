// What binds a process's system calls binds its kernel calls. Each test does the same work with
// the native twins and in the kernel, and both must give the same, stated results.
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <fstream>

#include "bpf/unpack.h"
#include "tests/kernel/fixture.h"

namespace ac::test {
namespace {

// For each item, 0 or an errno.
using Errors = std::vector<int>;

// Runs programs one way or the other. It is made before the process is confined.
class Caller {
  public:
    explicit Caller(bool in_kernel) : in_kernel_(in_kernel) {}

    // The descriptors stay open.
    Errors open(const Strings& paths, int flags) const {
        request_opens(*opens_, paths);
        opens_->flags = flags;
        run(opens_, vector_open_program);
        Errors errors;
        for (size_t at = 0; at < paths.size(); at++) {
            errors.push_back(std::max(-opens_->items[at].fd, 0));
        }
        return errors;
    }

    // In DIRECTORY: makes a directory, a symlink and a FIFO, then changes the mode and the owner of
    // "file", and replaces it.
    Errors change(const std::string& directory) const {
        const UniqueFd fd(::open(directory.c_str(), O_PATH));
        constexpr char names[] = "d\0s\0p\0file";
        const std::vector<unpack_op> ops = {
            {.code = UNPACK_MKDIR, .name = 0, .mode = 0755},
            {.code = UNPACK_SYMLINK, .name = 2},
            {.code = UNPACK_MKNOD, .name = 4, .mode = S_IFIFO | 0644},
            {.code = UNPACK_SELECT, .name = 6},
            {.code = UNPACK_MODE, .mode = 0600},
            {.code = UNPACK_OWNER, .owner = {1, 1}},
            {.code = UNPACK_SYMLINK, .flags = UNPACK_REPLACE, .name = 6}};
        *changes_ = {.count = static_cast<uint32_t>(ops.size()),
                     .directories = {fd.get(), -EBADF},
                     .file = {.fd = -EBADF}};
        std::ranges::copy(ops, changes_->ops);
        std::ranges::copy(names, changes_->text);
        run(changes_, unpack_program);
        Errors errors;
        for (size_t at = 0; at < ops.size(); at++) {
            if (ops[at].code != UNPACK_SELECT) errors.push_back(-changes_->ops[at].result);
        }
        return errors;
    }

  private:
    void run(const auto& job, const ac_program& program) const {
        __u64 calls = 0;
        const Outcome outcome =
            in_kernel_ ? job.run(program) : Outcome{.result = program.run(&*job, &calls)};
        EXPECT_EQ(outcome.error, 0);
        EXPECT_EQ(outcome.result, AC_DONE);
    }

    bool in_kernel_;
    Pinned<vector_window> opens_;
    Pinned<unpack_window> changes_;
};

class Confinement : public KernelTest {
  protected:
    // Each way has a process and a tree of its own, with inside/file and outside/file.
    static void both_ways(const std::function<void(const Caller&)>& body) {
        for (const bool in_kernel : {false, true}) {
            SCOPED_TRACE(in_kernel ? "kernel calls" : "system calls");
            const TempDir tree;
            tree.file("inside/file", "");
            tree.file("outside/file", "");
            in_child([&] {
                ASSERT_EQ(chdir(tree.path().c_str()), 0);
                body(Caller(in_kernel));
            });
        }
    }

    const Strings files = {"inside/file", "outside/file"};
    const Errors all_done = Errors(6, 0);
};

TEST_F(Confinement, ALandlockRule) {
    both_ways([&](const Caller& caller) {
        confine_to("inside");
        EXPECT_EQ(caller.open(files, O_RDONLY), (Errors{0, EACCES}));
        EXPECT_EQ(caller.open(files, O_WRONLY), (Errors{0, EACCES}));
        EXPECT_EQ(caller.change("inside"), all_done);
        // Landlock has no rule for modes or owners, and tarx reports the name that stayed taken.
        EXPECT_EQ(caller.change("outside"), (Errors{EACCES, EACCES, EACCES, 0, 0, EEXIST}));
    });
}

TEST_F(Confinement, AReadOnlyMount) {
    both_ways([&](const Caller& caller) {
        ASSERT_EQ(unshare(CLONE_NEWNS), 0);
        ASSERT_EQ(mount("outside", "outside", nullptr, MS_BIND, nullptr), 0);
        ASSERT_EQ(mount(nullptr, "outside", nullptr, MS_REMOUNT | MS_BIND | MS_RDONLY, nullptr), 0);

        EXPECT_EQ(caller.open(files, O_RDONLY), (Errors{0, 0}));
        EXPECT_EQ(caller.open(files, O_RDONLY | O_TRUNC), (Errors{0, EROFS}));
        EXPECT_EQ(caller.change("inside"), all_done);
        EXPECT_EQ(caller.change("outside"), (Errors{EROFS, EROFS, EROFS, EROFS, EROFS, EEXIST}));
    });
}

TEST_F(Confinement, AChroot) {
    both_ways([&](const Caller& caller) {
        ASSERT_EQ(symlink("../outside/file", "inside/link"), 0);
        const Strings paths = {"/file", "/../file", "../outside/file", "link", "/dev/null"};
        ASSERT_EQ(chdir("inside"), 0);
        EXPECT_EQ(caller.open(paths, O_RDONLY), (Errors{ENOENT, ENOENT, 0, 0, 0}));
        ASSERT_EQ(chroot("."), 0);
        EXPECT_EQ(caller.open(paths, O_RDONLY), (Errors{0, 0, ENOENT, ENOENT, ENOENT}));
    });
}

// Its root has power over the files of the one user that is mapped, and over no others.
TEST_F(Confinement, AUserNamespace) {
    both_ways([&](const Caller& caller) {
        for (const char* own : {"inside", "inside/file"}) ASSERT_EQ(chown(own, nobody, nobody), 0);
        for (const std::string& file : files) ASSERT_EQ(chmod(file.c_str(), 0), 0);
        drop_privileges();
        EXPECT_EQ(caller.open(files, O_RDONLY), (Errors{EACCES, EACCES}));

        ASSERT_EQ(prctl(PR_SET_DUMPABLE, 1), 0);
        ASSERT_EQ(unshare(CLONE_NEWUSER), 0);
        std::ofstream("/proc/self/setgroups") << "deny";
        std::ofstream("/proc/self/uid_map") << "0 65534 1";
        std::ofstream("/proc/self/gid_map") << "0 65534 1";
        ASSERT_EQ(geteuid(), 0);

        EXPECT_EQ(caller.open(files, O_RDWR), (Errors{0, EACCES}));
        EXPECT_EQ(caller.change("inside"), (Errors{0, 0, 0, 0, EINVAL, 0}));
        EXPECT_EQ(caller.change("outside"),
                  (Errors{EACCES, EACCES, EACCES, EPERM, EINVAL, EEXIST}));
    });
}

TEST_F(Confinement, ALimitOnDescriptors) {
    both_ways([&](const Caller& caller) {
        constexpr int first_free = 32;
        while (dup(0) < first_free - 1) {
        }
        set_limit(RLIMIT_NOFILE, first_free + 2);
        EXPECT_EQ(caller.open(files + files, O_RDONLY), (Errors{0, 0, EMFILE, EMFILE}));
    });
}

}  // namespace
}  // namespace ac::test
