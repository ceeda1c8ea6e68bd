#include "common/cli/main.h"
#include "utils/cpx/operands.h"

int main(int argc, char** argv) {
    return ac::run_main(argc, argv, 1, [](std::span<char*> arguments) {
        return ac::cpx::copy_operands(ac::cpx::parse_settings(arguments)) ? 0 : 1;
    });
}
