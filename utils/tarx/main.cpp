#include "common/cli/main.h"
#include "utils/tarx/console.h"
#include "utils/tarx/run.h"

int main(int argc, char** argv) {
    return ac::run_main(argc, argv, ac::tarx::failure_status, [](std::span<char*> arguments) {
        return ac::tarx::run(ac::tarx::parse_settings(arguments));
    });
}
