#include <sys/ioctl.h>
#include <unistd.h>

#include "common/cli/main.h"
#include "utils/lsx/lister.h"

namespace {

std::optional<ac::lsx::Terminal> terminal_on_stdout() {
    winsize size{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
    return ac::lsx::Terminal{size.ws_col};
}

}  // namespace

int main(int argc, char** argv) {
    return ac::run_main(argc, argv, ac::lsx::exit_serious, [](std::span<char*> arguments) {
        try {
            return ac::lsx::list(ac::lsx::parse_settings(arguments, terminal_on_stdout()));
        } catch (const ac::lsx::BadChoice&) {
            ac::report_exception();
            return ac::lsx::exit_minor;
        }
    });
}
