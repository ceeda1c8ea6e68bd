#include "common/cli/main.h"
#include "utils/du/browse/browse.h"
#include "utils/du/measure.h"
#include "utils/du/saved/run.h"

int main(int argc, char** argv) {
    return ac::run_main(argc, argv, 1, [](std::span<char*> arguments) {
        const ac::du::Settings settings = ac::du::parse_settings(arguments);
        const auto run = settings.browse               ? ac::du::browse
                         : settings.uses_saved_scans() ? ac::du::run_with_saved_scans
                                                       : ac::du::measure;
        return run(settings) ? 0 : 1;
    });
}
