#include "common/cli/main.h"
#include "utils/magicgrep/search.h"

int main(int argc, char** argv) {
    return ac::run_main(argc, argv, ac::magicgrep::exit_trouble, [](std::span<char*> arguments) {
        ac::die_quietly_on_closed_pipe();
        return ac::magicgrep::search(ac::magicgrep::parse_settings(arguments));
    });
}
