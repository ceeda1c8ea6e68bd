// The search of the AnyCall paper: magicgrep, with the paper's plain open. That opens FIFOs and
// devices too, so give it only a list of regular files. The paper has no uring mode.
#include "common/cli/main.h"
#include "utils/magicgrep/search.h"

int main(int argc, char** argv) {
    using namespace ac::magicgrep;
    return ac::run_main(argc, argv, exit_trouble, [](std::span<char*> arguments) {
        Settings settings = parse_settings(arguments);
        settings.opens = MAGIC_ANY_FILE;
        return search(settings);
    });
}
