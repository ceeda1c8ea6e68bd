// until_shown TEXT COMMAND...: runs a full-screen command on an 80 by 24 terminal, and kills it as
// soon as TEXT is on the screen. Prints its peak resident size in bytes.
#include <fmt/core.h>
#include <pty.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vterm.h>

#include <array>
#include <csignal>
#include <memory>

#include "common/cli/main.h"
#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"

namespace {

constexpr int rows = 24;
constexpr int columns = 80;
constexpr int max_silence_ms = 60'000;

bool comes_to_show(int master, std::string_view wanted) {
    const std::unique_ptr<VTerm, void (*)(VTerm*)> terminal(vterm_new(rows, columns), vterm_free);
    vterm_set_utf8(terminal.get(), 1);
    VTermScreen* screen = vterm_obtain_screen(terminal.get());
    vterm_screen_reset(screen, 1);
    std::array<char, 1 << 16> bytes{};
    while (ac::is_readable(master, max_silence_ms)) {
        const ssize_t count = ac::read_some(master, bytes.data(), bytes.size());
        if (count <= 0) break;
        vterm_input_write(terminal.get(), bytes.data(), count);
        const size_t length =
            vterm_screen_get_text(screen, bytes.data(), bytes.size(), {0, rows, 0, columns});
        if (std::string_view(bytes.data(), length).find(wanted) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

int run_until_shown(std::span<char*> arguments) {
    if (arguments.size() < 3) throw ac::Error("usage: until_shown TEXT COMMAND...");
    setenv("TERM", "screen", 1);
    const winsize size = {rows, columns};
    int master = -1;
    const pid_t child = forkpty(&master, nullptr, nullptr, &size);
    if (child < 0) throw ac::Error(ac::with_cause("cannot make a terminal", errno));
    if (child == 0) {
        execvp(arguments[2], &arguments[2]);
        _exit(127);
    }
    const bool was_shown = comes_to_show(master, arguments[1]);
    kill(child, SIGKILL);
    rusage usage{};
    wait4(child, nullptr, 0, &usage);
    if (!was_shown) throw ac::Error(fmt::format("'{}' was never shown", arguments[1]));
    fmt::print("{}\n", usage.ru_maxrss * 1024);
    return 0;
}

}  // namespace

int main(int argc, char** argv) { return ac::run_main(argc, argv, 1, run_until_shown); }
