#include "common/cli/main.h"
#include "utils/findx/search.h"

int main(int argc, char** argv) {
    return ac::run_main(argc, argv, 1, [](std::span<char*> arguments) {
        ac::findx::Sinks sinks;
        ac::findx::search(ac::findx::parse_settings(arguments, sinks), sinks);
        return sinks.failed() ? 1 : 0;
    });
}
