#include "utils/anycall/advise.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>

#include "common/io/diagnostics.h"
#include "common/run/transition.h"
#include "utils/anycall/call_graph.h"
#include "utils/anycall/calls.h"
#include "utils/anycall/child.h"

namespace ac::admin {
namespace {

constexpr size_t max_loops_shown = 8;

// System calls, by strace's names, whose work a kernel call of another name does.
constexpr std::string_view served_by_others[] = {
    "accept",     "access",   "chmod",     "chown",      "creat",     "dup",        "epoll_create",
    "epoll_wait", "fchmodat", "fgetxattr", "flistxattr", "fstat",     "futimesat",  "getdents",
    "getxattr",   "lchown",   "lgetxattr", "link",       "listxattr", "llistxattr", "lstat",
    "mkdir",      "mknod",    "open",      "poll",       "readlink",  "rename",     "renameat",
    "rmdir",      "sendfile", "stat",      "symlink",    "unlink",    "utime",      "utimes"};

std::vector<std::string> lacking_calls(std::vector<std::string> calls) {
    std::erase_if(calls, [](const std::string& call) {
        return call_named(call) || std::ranges::count(served_by_others, call) > 0;
    });
    return calls;
}

// Fills the graph, and returns the command's exit status.
int watch(std::span<const std::string_view> command, CallGraph& graph) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) throw Error(with_cause("cannot make a pipe", errno));
    const UniqueFd lines(ends[0]);
    // strace opens this end by name, so the command inherits nothing of ours.
    const UniqueFd sink(ends[1]);
    const std::string name = fmt::format("/proc/{}/fd/{}", getpid(), sink.get());
    std::vector<std::string_view> words = {"strace", "-fq", "-e", "raw=all", "-o", name, "--"};
    words.insert(words.end(), command.begin(), command.end());
    HeldChild child(words);
    child.release();

    int status = 0;
    std::string text;
    for (bool ended = false;;) {
        pollfd wanted = {lines.get(), POLLIN, 0};
        if (poll(&wanted, 1, ended ? 0 : 20) <= 0) {
            if (ended) return exit_status_of(status);
            ended = waitpid(child.pid(), &status, WNOHANG) != 0;
            continue;
        }
        char bytes[64 * 1024];
        text.append(bytes, std::max<ssize_t>(read_some(lines.get(), bytes, sizeof bytes), 0));
        size_t start = 0;
        for (size_t end; (end = text.find('\n', start)) != text.npos; start = end + 1) {
            graph.read(std::string_view(text).substr(start, end - start));
        }
        text.erase(0, start);
    }
}

std::string advice(const CallGraph& graph) {
    const std::vector<double> times = time_a_transition();
    const double microseconds = std::max(times[0] - times[1], 0.0);
    const auto cost = [&](uint64_t calls) {
        return static_cast<double>(calls) * microseconds / 1000;
    };
    std::string text = fmt::format(
        "{} system calls. A transition takes {:.0f} ns here, so theirs take {:.2f} ms.\n",
        graph.total(), microseconds * 1000, cost(graph.total()));

    std::string rows;
    uint64_t in_loops = 0;
    bool any_is_served = false;
    const std::vector<CallGraph::Loop> loops = graph.loops();
    for (const auto& loop : std::span(loops).first(std::min(loops.size(), max_loops_shown))) {
        if (loop.turns < 10 || loop.weight() * 100 < graph.total()) continue;
        in_loops += loop.weight();
        rows += fmt::format("{:9} {:9} {:4}% {:9.2f}  {}\n", loop.turns, loop.weight(),
                            loop.weight() * 100 / graph.total(), cost(loop.weight()),
                            fmt::join(loop.calls, " "));
        if (const std::vector<std::string> lacking = lacking_calls(loop.calls); lacking.empty()) {
            any_is_served = true;
        } else {
            rows += fmt::format("{:37}(the kit lacks {})\n", "", fmt::join(lacking, ", "));
        }
    }
    if (rows.empty()) return text + "No loop of them is hot, so an AnyCall would not help.\n";
    return text + "\n    turns     calls share        ms  loop\n" + rows +
           fmt::format(
               "\nAs AnyCalls these loops would save up to {:.2f} ms. Set that beside the time "
               "that\nthe command takes without tracing.\n",
               cost(in_loops)) +
           (any_is_served ? "\nNext, put"
                          : "\nFirst move the calls that the kit lacks out of a loop.\nThen put") +
           " ANYCALL_REGION before the function that holds the loop, and build it\nwith "
           "anycall-cc. docs/regions.md says how.\n";
}

void save(int fd, std::string_view text) {
    if (const int error = write_all(fd, text)) throw Error(with_cause("cannot write", error));
}

}  // namespace

int advise(std::span<const std::string_view> command, const std::string& output,
           const std::string& graph) {
    const UniqueFd report = create_report(output);
    const UniqueFd drawing = create_report(graph);
    CallGraph calls;
    const int status = watch(command, calls);
    if (calls.total() == 0) {
        throw Error("nothing was traced; this needs the command, strace, and leave to use ptrace");
    }
    save(report ? report.get() : STDERR_FILENO, advice(calls));
    if (drawing) save(drawing.get(), calls.dot());
    return status;
}

}  // namespace ac::admin
