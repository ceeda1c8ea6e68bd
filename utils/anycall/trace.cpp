#include "utils/anycall/trace.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "common/format/quote.h"
#include "common/io/diagnostics.h"
#include "common/run/device.h"
#include "utils/anycall/call_text.h"
#include "utils/anycall/events.h"

namespace ac::admin {
namespace {

// A child that runs the command once a byte comes through GATE, and gives up if it closes instead.
pid_t start_held(std::span<const std::string_view> command, UniqueFd& gate) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error(with_cause("cannot make a pipe", errno));
    const UniqueFd held(ends[0]);
    gate.reset(ends[1]);
    const pid_t child = fork();
    if (child < 0) throw Error(with_cause("cannot fork", errno));
    if (child > 0) return child;

    gate.reset();
    if (char byte = 0; read_some(held.get(), &byte, 1) != 1) _exit(1);
    std::vector<std::string> words(command.begin(), command.end());
    std::vector<char*> argv(words.size() + 1);
    for (size_t index = 0; index < words.size(); index++) argv[index] = words[index].data();
    execvp(argv[0], argv.data());
    const int error = errno;
    warn(with_cause("cannot run " + quote_name(words[0]), error));
    _exit(error == ENOENT ? 127 : 126);
}

std::string lines_for(const std::vector<KernelCall>& calls, uint32_t first_task) {
    std::string lines;
    for (const KernelCall& call : calls) {
        if (call.task != first_task) lines += "[pid " + std::to_string(call.task) + "] ";
        lines += call_text(call) + "\n";
    }
    return lines;
}

}  // namespace

int trace(std::span<const std::string_view> command, const std::string& output) {
    if (!module_is_loaded()) throw Error("the module is not loaded");
    UniqueFd file;
    if (!output.empty()) {
        file.reset(open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
        if (!file) throw Error(with_cause("cannot create " + quote_name(output), errno));
    }
    UniqueFd gate;
    const pid_t child = start_held(command, gate);
    CallEvents events(child);
    // The terminal sends these to the command too, and its last calls are still to be shown.
    signal(SIGINT, SIG_IGN);
    signal(SIGQUIT, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    write_all(gate.get(), "+");

    int status = 0;
    int error = 0;
    for (bool ended = false; !ended;) {
        events.wait();
        ended = waitpid(child, &status, WNOHANG) != 0;
        const std::string lines = lines_for(events.take(), child);
        if (error == 0) error = write_all(file ? file.get() : STDERR_FILENO, lines);
    }
    if (error != 0) throw Error(with_cause("cannot write the trace", error));
    if (const uint64_t lost = events.lost(); lost > 0) {
        warn(std::to_string(lost) + " kernel calls came too fast, and are not shown");
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace ac::admin
