#include "utils/rmx/settings.h"

#include <fmt/core.h>
#include <getopt.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/cli/run_options.h"
#include "common/format/choice.h"
#include "common/format/quote.h"
#include "common/fs/path.h"
#include "common/io/descriptors.h"
#include "utils/rmx/man_page.h"

namespace ac::rmx {
namespace {

constexpr About about = {
    .name = "rmx",
    .usage = "[OPTION]... [FILE]...",
    .summary = R"(Remove each FILE, as GNU rm does.

  rmx -rf node_modules
  rmx -r --progress build
  rmx -- -name-with-a-dash)",
    .details = R"(A directory needs -r, or -d if it is empty. One that is named . or .. is refused.
Exit status is 0, or 1 if anything could not be removed.
)",
    .manual = man_page_text,
};

enum class When { never, once, always };
constexpr Choice<When> whens[] = {{"never", When::never},   {"no", When::never},
                                  {"none", When::never},    {"once", When::once},
                                  {"always", When::always}, {"yes", When::always}};

void prompt(Settings& settings, When when) {
    constexpr Prompt prompts[] = {Prompt::never, Prompt::if_write_protected, Prompt::always};
    settings.prompt = prompts[static_cast<size_t>(when)];
    settings.prompt_once = when == When::once;
    if (when != When::never) settings.ignore_missing = false;
}

// In the order in which GNU lists them when an abbreviation is ambiguous.
void add_gnu_options(Options& o, Settings& s, std::span<char*> arguments, bool& input_is_terminal) {
    o.flag("-f,--force", "say nothing of missing files, and never ask", [&s] {
        prompt(s, When::never);
        s.ignore_missing = true;
    });
    o.flag("-i", "ask before each removal", [&s] { prompt(s, When::always); });
    o.flag("-I", "ask once, for -r or for more than three files", [&s] { prompt(s, When::once); });
    o.optional_value("--interactive", "WHEN", "ask never, once or always (the default)",
                     [&s](const ParsedOption& given) {
                         const auto when =
                             choose(given.option, given.value ? given.value : "yes", whens);
                         if (!when.value) throw UsageError(when.error);
                         prompt(s, *when.value);
                     });
    o.offer("never once always");
    o.flag("--one-file-system", "skip directories on another file system than their operand's",
           s.one_file_system);
    o.flag("--no-preserve-root", "allow -r on /", [&s, arguments] {
        if (std::string_view(arguments[optind - 1]) != "--no-preserve-root") {
            throw Error("you may not abbreviate the --no-preserve-root option");
        }
        s.preserve_root = false;
    });
    o.optional_value(
        "--preserve-root", "all",
        "refuse -r on / (the default); with all, on any operand that is a mount point",
        [&s](const ParsedOption& given) {
            s.preserve_root = true;
            if (given.value == nullptr) return;
            if (std::string_view(given.value) != "all") {
                throw Error("unrecognized --preserve-root argument: " + quote_name(given.value));
            }
            s.preserve_mount_points = true;
        });
    o.offer("all");
    o.flag("---presume-input-tty", "", input_is_terminal);
    o.flag("-r,-R,--recursive", "remove directories with all that they hold", s.recursive);
    o.flag("-d,--dir", "remove empty directories", s.empty_directories);
    o.flag("-v,--verbose", "name each file that is removed", s.verbose);
}

void suggest_dot_slash(std::span<char*> arguments) {
    for (const char* word : arguments.subspan(1)) {
        struct stat status{};
        if (word[0] != '-' || word[1] == '\0' || lstat(word, &status) != 0) continue;
        write_all(STDERR_FILENO,
                  fmt::format("Try '{} ./{}' to remove the file {}.\n", arguments[0],
                              quote(word, QuotingStyle::shell_escape), quote_name(word)));
        return;
    }
}

}  // namespace

Settings parse_settings(std::span<char*> arguments) {
    Settings settings;
    bool input_is_terminal = false;
    Options options(about);
    add_gnu_options(options, settings, arguments, input_is_terminal);
    options.own_options();
    options.flag("--progress", "show the count so far on stderr", settings.progress);
    add_run_options(options, settings.run);
    try {
        settings.operands = options.parse(arguments);
    } catch (const UsageError& error) {
        // getopt has spoken, of an option that may be meant as a file.
        if (*error.what() == '\0') suggest_dot_slash(arguments);
        throw;
    }
    for (std::string_view& operand : settings.operands) operand = fs::trim_slashes(operand);
    if (settings.operands.empty() && !settings.ignore_missing) throw UsageError("missing operand");
    if (settings.prompt == Prompt::if_write_protected && !input_is_terminal &&
        isatty(STDIN_FILENO) == 0) {
        settings.prompt = Prompt::never;
    }
    apply_run_environment(settings.run);
    settings.run.may_be_small = true;
    return settings;
}

}  // namespace ac::rmx
