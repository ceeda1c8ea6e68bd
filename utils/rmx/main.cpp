#include "common/cli/main.h"
#include "utils/rmx/removal.h"

int main(int argc, char** argv) {
    return ac::run_main(argc, argv, 1, [](std::span<char*> arguments) {
        return ac::rmx::remove_operands(ac::rmx::parse_settings(arguments)) ? 0 : 1;
    });
}
