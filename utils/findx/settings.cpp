#include "utils/findx/settings.h"

#include <algorithm>

#include "common/cli/run_options.h"
#include "common/format/character.h"
#include "common/format/quote.h"
#include "common/io/output.h"
#include "utils/findx/man_page.h"
#include "utils/findx/parser.h"

namespace ac::findx {
namespace {

constexpr std::string_view debug_flags = "exec opt rates search stat time tree all help";

constexpr std::string_view operators_help = R"(
Operators, from the tightest:
  ( EXPR )    ! EXPR    EXPR -a EXPR    EXPR -o EXPR    EXPR , EXPR
-not, -and and -or are the same, and -a may be left out. Without a PATH it searches the current
directory, and without an action it prints each file for which the expression is true. A number N
may be +N for more and -N for less.

In FORMAT, %p is the path, %P the same below the start point, %f the name, %h the directory, %l a
link's target, %y the type, %s the size, %m the mode, %u and %g the owners, %d the depth, and %Tk
the modification time as strftime's %k gives it, or %T@ in seconds.

The exit status is 0 if all went well, whether or not anything matched, and else 1.
)";

void check_debug_flags(const ParsedOption& given) {
    std::vector<std::string_view> flags = split_at_commas(given.value);
    std::erase(flags, "");
    if (flags.empty()) throw UsageError("Empty argument to the -D option.");
    const std::string known = " " + std::string(debug_flags) + " ";
    for (const std::string_view flag : flags) {
        if (flag.find(' ') != flag.npos ||
            known.find(" " + std::string(flag) + " ") == known.npos) {
            warn("Ignoring unrecognised debug flag " + quote_value(flag));
        }
    }
    if (std::ranges::count(flags, "help") == 0) return;
    Output output;
    output.write("Valid arguments for -D:" + known + "\nThey have no effect: see --stats.\n");
    output.flush();
    throw EarlyExit{};
}

void check_level(const ParsedOption& given) {
    const std::string text = given.value;
    if (!is_digit(text[0])) throw Error("Please specify a decimal number immediately after -O");
    char* end = nullptr;
    errno = 0;
    const unsigned long level = strtoul(text.c_str(), &end, 10);
    const std::string invalid = "Invalid optimisation level " + text;
    if (*end != '\0') throw Error(invalid);
    if (errno != 0) throw Error(with_cause(invalid, ERANGE));
    if (level > USHRT_MAX) {
        throw Error(
            "Optimisation level " + std::to_string(level) +
            " is too high.  If you want to find files very quickly, consider using GNU locate.");
    }
}

void apply_options(std::span<char*> arguments, Settings& settings) {
    Options options({
        .name = "findx",
        .usage = "[OPTION]... [PATH]... [EXPRESSION]",
        .summary =
            R"(Search directory trees for files, as GNU find does. Options come before the paths.

  findx src -name '*.c' -mtime -7
  findx -gitignore -interpreter sh -exec shellcheck {} +
  findx /var/log -size +100M -json)",
        .details = operators_help.substr(1),
        .manual = man_page_text,
    });
    options.flag("-P", "never follow symbolic links (the default)",
                 [&] { settings.follow = fs::Follow::never; });
    options.flag("-H", "follow symbolic links only on the command line",
                 [&] { settings.follow = fs::Follow::operands; });
    options.flag("-L", "follow all symbolic links", [&] { settings.follow = fs::Follow::always; });
    options.value("-D", "FLAGS", "accept GNU's debug flags, which have no effect",
                  check_debug_flags);
    options.offer(debug_flags);
    options.value("-O", "LEVEL", "accept GNU's optimisation level, as in -O2, which has no effect",
                  check_level);
    add_run_options(options, settings.run);
    describe_primaries(options);
    options.parse(arguments);
}

// How many words the option at the start of REST has. GNU takes no clusters or abbreviations here.
size_t option_length(std::span<char*> rest) {
    const std::string_view word = rest.empty() ? "" : rest[0];
    if (word == "-O")
        throw Error("The -O option must be immediately followed by a decimal integer");
    if (word == "-D" && rest.size() == 1) throw UsageError("Missing argument after the -D option.");
    if (word == "-H" || word == "-L" || word == "-P" || word.starts_with("-O") || word == "--stats")
        return 1;
    const std::string_view name = word.substr(0, word.find('='));
    if (word != "-D" && name != "--mode" && name != "--threads" && name != "--generate") return 0;
    return name == word && rest.size() > 1 ? 2 : 1;
}

bool starts_expression(std::string_view word) {
    return word == "!" || word == "(" || (word.size() > 1 && word[0] == '-');
}

}  // namespace

Settings parse_settings(std::span<char*> arguments, Sinks& sinks) {
    if (getenv("FIND_BLOCK_SIZE") != nullptr) {
        throw Error(
            "The environment variable FIND_BLOCK_SIZE is not supported, the only thing that "
            "affects the block size is the POSIXLY_CORRECT environment variable");
    }
    Settings settings;
    clock_gettime(CLOCK_REALTIME, &settings.now);
    size_t next = std::min<size_t>(1, arguments.size());
    while (const size_t length = option_length(arguments.subspan(next))) next += length;
    if (next > 1) apply_options(arguments.first(next), settings);

    if (next < arguments.size() && std::string_view(arguments[next]) == "--") next++;
    for (; next < arguments.size() && !starts_expression(arguments[next]); next++) {
        settings.start_points.emplace_back(arguments[next]);
    }
    try {
        parse_expression(arguments.subspan(next), settings, sinks);
    } catch (HelpWanted& wanted) {
        char* asking[] = {arguments[0], wanted.option.data()};
        apply_options(asking, settings);
    }
    apply_run_environment(settings.run);
    return settings;
}

}  // namespace ac::findx
