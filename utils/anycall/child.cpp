#include "utils/anycall/child.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <vector>

#include "common/format/quote.h"
#include "common/io/diagnostics.h"

namespace ac::admin {

HeldChild::HeldChild(std::span<const std::string_view> command) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw Error(with_cause("cannot make a pipe", errno));
    const UniqueFd held(ends[0]);
    gate_.reset(ends[1]);
    pid_ = fork();
    if (pid_ < 0) throw Error(with_cause("cannot fork", errno));
    if (pid_ > 0) return;

    gate_.reset();
    if (char byte = 0; read_some(held.get(), &byte, 1) != 1) _exit(1);
    std::vector<std::string> words(command.begin(), command.end());
    std::vector<char*> argv(words.size() + 1);
    for (size_t index = 0; index < words.size(); index++) argv[index] = words[index].data();
    execvp(argv[0], argv.data());
    const int error = errno;
    warn(with_cause("cannot run " + quote_name(words[0]), error));
    _exit(error == ENOENT ? 127 : 126);
}

void HeldChild::release() {
    signal(SIGINT, SIG_IGN);
    signal(SIGQUIT, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    write_all(gate_.get(), "+");
}

int exit_status_of(int wait_status) {
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

UniqueFd create_report(const std::string& name) {
    if (name.empty()) return {};
    UniqueFd file(open(name.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (!file) throw Error(with_cause("cannot create " + quote_name(name), errno));
    return file;
}

}  // namespace ac::admin
