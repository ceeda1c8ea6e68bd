#include "common/io/process.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <vector>

#include "common/io/descriptors.h"

namespace ac {

// Not posix_spawn: it gives up where a sandbox answers clone3 with EPERM, hands no script without
// #! to the shell, and cannot change directory before glibc 2.29.
pid_t spawn(char* const* argv, const ChildSetup& setup) {
    // If it is ignored, as our parent may have left it, the child's status is lost.
    signal(SIGCHLD, SIG_DFL);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return -errno;
    const UniqueFd failure(ends[0]);
    // NOLINTBEGIN(bugprone-unsafe-functions,clang-analyzer-*fork)
    const pid_t child = vfork();
    if (child == 0) {
        if ((setup.directory < 0 || fchdir(setup.directory) == 0) &&
            (setup.input < 0 || dup2(setup.input, STDIN_FILENO) >= 0) &&
            (setup.output < 0 || dup2(setup.output, STDOUT_FILENO) >= 0)) {
            execvp(argv[0], argv);
        }
        const auto error = static_cast<char>(errno);
        _exit(write(ends[1], &error, 1) == 1 ? 127 : 126);
    }
    // NOLINTEND(bugprone-unsafe-functions,clang-analyzer-*fork)
    const int fork_error = errno;
    close(ends[1]);
    if (child < 0) return -fork_error;
    char error = 0;
    if (read_some(failure.get(), &error, 1) <= 0) return child;
    wait_for(child);
    return -static_cast<unsigned char>(error);
}

pid_t spawn(std::span<const std::string> words, const ChildSetup& setup) {
    std::vector<char*> argv;
    for (const std::string& word : words) argv.push_back(const_cast<char*>(word.c_str()));
    argv.push_back(nullptr);
    return spawn(argv.data(), setup);
}

pid_t spawn_shell(const std::string& command, const ChildSetup& setup) {
    return spawn(std::array<std::string, 3>{"/bin/sh", "-c", command}, setup);
}

int wait_for(pid_t child) {
    int status = 0;
    return uninterrupted([&] { return waitpid(child, &status, 0); }) < 0 ? -errno : status;
}

}  // namespace ac
