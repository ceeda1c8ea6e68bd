#include "tests/support/fuse_mount.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <sstream>
#include <system_error>

#include "tests/support/fuse_server.h"

namespace ac::test {
namespace {

void must(bool done, const std::string& what) {
    if (!done) throw std::system_error(errno, std::generic_category(), what);
}

}  // namespace

void enter_mount_namespace() {
    static pid_t entered_by = 0;
    if (entered_by == getpid()) return;
    must(unshare(CLONE_NEWNS) == 0 && mount("", "/", "", MS_REC | MS_PRIVATE, nullptr) == 0,
         "a mount namespace");
    entered_by = getpid();
}

FuseMount::FuseMount(std::string mount_point, const Quirks& quirks)
    : path_(std::move(mount_point)), log_(memfd_create("requests", MFD_CLOEXEC)) {
    enter_mount_namespace();
    std::array<int, 2> ready{};
    must(log_ >= 0 && fcntl(log_, F_SETFL, O_APPEND) == 0 && pipe2(ready.data(), O_CLOEXEC) == 0,
         "pipe");
    server_ = fork();
    must(server_ >= 0, "fork");
    if (server_ == 0) {
        // It must not hold the test's pipes open.
        dup2(ready[1], STDIN_FILENO);
        dup2(log_, STDOUT_FILENO);
        closefrom(STDERR_FILENO + 1);
        if (chdir(backing_.path().c_str()) != 0) _exit(1);
        serve_fuse(path_, quirks, STDIN_FILENO, STDOUT_FILENO);
    }
    close(ready[1]);
    char byte = 0;
    const bool mounted = read(ready[0], &byte, 1) == 1;
    close(ready[0]);
    if (mounted) return;
    finish(server_);
    close(log_);
    throw std::runtime_error("cannot mount the test file system on " + path_);
}

FuseMount::~FuseMount() {
    umount2(path_.c_str(), MNT_DETACH);
    kill(server_, SIGKILL);
    waitpid(server_, nullptr, 0);
    close(log_);
}

size_t FuseMount::max_name() const {
    constexpr size_t always = 1024;
    // The second is for kernels that take only a page for a reply to readdir.
    for (const size_t length : {4095, 4072}) {
        const std::string name = long_name("probe", length);
        const char* script = R"(: >"$0" && set -- probe* && rm "$0" && [ "$1" = "$0" ])";
        if (run({.argv = {"sh", "-c", script, name}, .directory = path_}).status == 0)
            return length;
    }
    return always;
}

void FuseMount::pause() const {
    kill(server_, SIGSTOP);
    waitpid(server_, nullptr, WUNTRACED);
}

void FuseMount::resume() const { kill(server_, SIGCONT); }

Strings FuseMount::take_requests() const {
    lseek(log_, 0, SEEK_SET);
    std::istringstream text(read_all(log_));
    must(ftruncate(log_, 0) == 0, "ftruncate");
    Strings requests;
    for (std::string line; std::getline(text, line);) requests.push_back(line);
    return requests;
}

}  // namespace ac::test
