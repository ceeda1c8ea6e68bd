#include "common/cli/main.h"
#include "utils/du/measure.h"

int main(int argc, char** argv) {
    return ac::run_main(argc, argv, 1, [](std::span<char*> arguments) {
        return ac::du::measure(ac::du::parse_settings(arguments)) ? 0 : 1;
    });
}
