#include "tests/support/command.h"

#include <fcntl.h>
#include <grp.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <system_error>

namespace ac::test {
namespace {

constexpr unsigned deadline_seconds = 120;

int checked(int result, const std::string& what) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), what);
    return result;
}

int memory_file(const std::string& content) {
    const int fd = checked(memfd_create("test", MFD_CLOEXEC), "memfd_create");
    checked(static_cast<int>(pwrite(fd, content.data(), content.size(), 0)), "write");
    return fd;
}

std::string take_content(int fd) {
    lseek(fd, 0, SEEK_SET);
    std::string content = read_all(fd);
    close(fd);
    return content;
}

void set_environment(const Strings& settings) {
    Strings all = {"LC_ALL=C", "LANGUAGE=en", "TZ=UTC0"};
    for (const char* name :
         {"PATH", "TMPDIR", "LOCPATH", "MODPROBE_OPTIONS", "ASAN_OPTIONS", "TSAN_OPTIONS"}) {
        if (const char* value = getenv(name)) all.push_back(std::string(name) + "=" + value);
    }
    clearenv();
    for (const std::string& setting : all + settings) {
        const size_t equals = setting.find('=');
        setenv(setting.substr(0, equals).c_str(), setting.substr(equals + 1).c_str(), 1);
    }
}

[[noreturn]] void become(const Command& command) {
    set_environment(command.environment);
    // Opened first, because `nobody` may be unable to reach the build directory.
    const std::string& path = command.argv.at(0);
    const int program = command.unprivileged ? open(path.c_str(), O_PATH | O_CLOEXEC) : -1;
    if (!command.directory.empty() && chdir(command.directory.c_str()) != 0) _exit(126);
    if (command.unprivileged) drop_privileges();
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    alarm(deadline_seconds);

    Strings words = command.argv;
    if (!command.called_as.empty()) words[0] = command.called_as;
    std::vector<char*> argv;
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    if (command.prepare) command.prepare();
    if (program >= 0) fexecve(program, argv.data(), environ);
    execvp(path.c_str(), argv.data());
    perror(path.c_str());
    _exit(127);
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Result& result) {
    constexpr size_t max = 2000;
    return stream << "status " << result.status << "\n  out "
                  << testing::PrintToString(result.out.substr(0, max)) << "\n  err "
                  << testing::PrintToString(result.err.substr(0, max));
}

pid_t spawn(const Command& command, int in, int out, int err) {
    const pid_t child = checked(fork(), "fork");
    if (child > 0) return child;
    dup2(in, STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    become(command);
}

int finish(pid_t child) {
    int status = 0;
    checked(waitpid(child, &status, 0), "waitpid");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Result run(const Command& command) {
    const int in = memory_file(command.input);
    const int out = memory_file("");
    const int err = memory_file("");
    const int status = finish(spawn(command, in, out, err));
    close(in);
    return {status, take_content(out), take_content(err)};
}

void drop_privileges() {
    if (geteuid() != 0) return;
    if (setgroups(0, nullptr) != 0 || setgid(nobody) != 0 || setuid(nobody) != 0) _exit(126);
}

std::string read_all(int fd) {
    std::string content;
    std::array<char, 65536> block{};
    for (ssize_t got = 0; (got = read(fd, block.data(), block.size())) > 0;) {
        content.append(block.data(), got);
    }
    return content;
}

std::string read_file(const std::string& path) {
    return take_content(checked(open(path.c_str(), O_RDONLY | O_CLOEXEC), path));
}

std::string tool(const std::string& name) {
    // The module's tests load programs of their own, which the real command refuses on this kernel.
    static const bool is_flawed = access("/run/anycall.verifier", F_OK) == 0;
    if (name == "anycall" && is_flawed) return ANYCALL_BUILD_DIR "/unguarded/anycall";
    const char* sanitized = getenv("ANYCALL_TEST_SANITIZED");
    return std::string(sanitized != nullptr ? sanitized : ANYCALL_BUILD_DIR) + "/bin/" + name;
}

bool tools_are_sanitized() {
    return sizeof ANYCALL_SANITIZERS > 1 || getenv("ANYCALL_TEST_SANITIZED") != nullptr;
}

Strings operator+(Strings head, const Strings& tail) {
    head.insert(head.end(), tail.begin(), tail.end());
    return head;
}

}  // namespace ac::test
