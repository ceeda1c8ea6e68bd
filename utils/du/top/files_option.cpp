#include "utils/du/top/files_option.h"

#include <sys/stat.h>

#include <algorithm>

namespace ac::du {

void add_files_option(Options& options, Settings& settings, std::span<char*> arguments) {
    const auto end = std::ranges::find(arguments, std::string_view("--"));
    const bool ranks = std::any_of(arguments.begin(), end, [](std::string_view word) {
        const std::string_view name = word.substr(0, word.find('='));
        return name == "--top" || name == "--since";
    });
    options.flag("--files", "with --top, rank only files", settings.only_files);
    options.yield_to_gnu(ranks ? Yield::with_value : Yield::always);
}

void settle_files_option(Settings& settings, std::span<char*> arguments) {
    if (!settings.only_files || settings.operands.size() != 1) return;
    const std::string_view operand = settings.operands[0];
    const auto word = std::ranges::find(arguments, operand.data());
    if (word[-1] != std::string_view("--files")) return;
    struct stat status{};
    if (operand != "-" && (stat(*word, &status) != 0 || S_ISDIR(status.st_mode))) return;
    settings.only_files = false;
    settings.files_from = operand;
    settings.operands.clear();
}

}  // namespace ac::du
