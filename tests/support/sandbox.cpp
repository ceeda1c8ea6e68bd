#include "tests/support/sandbox.h"

#include <fcntl.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <span>

namespace ac::test {
namespace {

void install_filter(std::span<sock_filter> rules) {
    const sock_fprog filter = {static_cast<unsigned short>(rules.size()), rules.data()};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &filter) != 0) {
        _exit(126);
    }
}

void deny_if(int number, int error, unsigned argument, __u16 comparison, unsigned value) {
    const auto place = static_cast<__u32>(offsetof(seccomp_data, args) + argument * sizeof(__u64));
    std::array<sock_filter, 6> rules = {{
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<__u32>(number), 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, place),
        BPF_JUMP(BPF_JMP | comparison | BPF_K, value, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | static_cast<__u32>(error)),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    }};
    install_filter(rules);
}

}  // namespace

void set_limit(int resource, rlim_t value) {
    const rlimit limit = {value, value};
    if (setrlimit(resource, &limit) != 0) _exit(126);
}

void deny_system_call(int number, int error, unsigned lowest) {
    deny_if(number, error, 0, BPF_JGE, lowest);
}

void deny_operation(int number, unsigned operation, int error) {
    deny_if(number, error, 1, BPF_JEQ, operation);
}

void deny_flag(int number, unsigned argument, unsigned flag, int error) {
    deny_if(number, error, argument, BPF_JSET, flag);
}

void deny_calls_from(int first, int error) {
    std::array<sock_filter, 4> rules = {{
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, static_cast<__u32>(first), 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | static_cast<__u32>(error)),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    }};
    install_filter(rules);
    // The later filter's error is the one that counts.
    deny_system_call(SYS_clone3, ENOSYS);
}

void enter_seccomp() { deny_system_call(SYS_acct, EPERM); }

void hide_proc_fd() {
    if (unshare(CLONE_NEWNS) != 0 || mount("", "/", "", MS_REC | MS_PRIVATE, nullptr) != 0 ||
        mount("empty", "/proc/self/fd", "tmpfs", MS_RDONLY, nullptr) != 0) {
        _exit(126);
    }
}

void become_user(uid_t user, gid_t group, const std::vector<gid_t>& others) {
    if (setgroups(others.size(), others.data()) != 0 || setgid(group) != 0 || setuid(user) != 0) {
        _exit(126);
    }
}

void redirect(int fd, const std::string& path, int flags) {
    const int opened = open(path.c_str(), flags);
    if (opened < 0 || dup2(opened, fd) < 0) _exit(126);
    close(opened);
}

}  // namespace ac::test
