#include "common/cli/main.h"
#include "utils/du/browse/browse.h"
#include "utils/du/measure.h"

int main(int argc, char** argv) {
    return ac::run_main(argc, argv, 1, [](std::span<char*> arguments) {
        const ac::du::Settings settings = ac::du::parse_settings(arguments);
        if (!settings.browse) return ac::du::measure(settings) ? 0 : 1;
        ac::du::Tree tree(settings.count_links);
        return ac::du::browse(settings, tree) ? 0 : 1;
    });
}
