// A variable is read only if the listing will use it, so a bad one draws a warning only then.
#include "utils/lsx/settings.h"

#include <cstdlib>

#include "utils/lsx/command_line.h"

namespace ac::lsx {
namespace {

std::string_view variable(const char* name) {
    const char* value = getenv(name);
    return value != nullptr ? value : "";
}

void warn_of_variable(std::string_view what, const char* name) {
    warn(std::string("ignoring invalid ").append(what) + " environment variable " + name + ": " +
         quote_value(variable(name)));
}

void choose_units(const CommandLine& line, Settings& settings) {
    if (line.unit) {
        settings.block_unit = settings.size_unit = *line.unit;
        return;
    }
    const BlockSize unit = block_size_from_environment("LS_BLOCK_SIZE");
    if (!line.kibibytes) settings.block_unit = unit;
    if (getenv("LS_BLOCK_SIZE") != nullptr || getenv("BLOCK_SIZE") != nullptr) {
        settings.size_unit = unit;
    }
}

size_t default_line_width(std::optional<Terminal> terminal) {
    if (terminal && terminal->columns > 0) return terminal->columns;
    if (const std::string_view columns = variable("COLUMNS"); !columns.empty()) {
        if (const auto width = parse_line_width(columns)) return *width;
        warn_of_variable("width in", "COLUMNS");
    }
    return 80;
}

size_t default_tab_size() {
    if (const char* text = getenv("TABSIZE")) {
        const Parsed<uint64_t> size = parse_unsigned(text);
        if (size.ok()) return size.value;
        warn_of_variable("tab size in", "TABSIZE");
    }
    return 8;
}

QuotingStyle default_quoting(bool terminal) {
    if (const char* word = getenv("QUOTING_STYLE")) {
        if (const auto style = choose("", word, quoting_styles).value) return *style;
        warn_of_variable("value of", "QUOTING_STYLE");
    }
    return terminal ? QuotingStyle::shell_escape : QuotingStyle::literal;
}

Follow default_follow(const Settings& settings) {
    const bool shows_links = settings.directories_as_files || settings.is_detailed() ||
                             settings.indicators == Indicators::classify;
    return shows_links ? Follow::never : Follow::operands_to_directories;
}

std::optional<Palette> palette_from_environment() {
    const std::string_view colors = variable("LS_COLORS");
    if (colors.empty() && variable("COLORTERM").empty() && !shows_color(getenv("TERM"))) {
        return std::nullopt;
    }
    Palette palette;
    const std::vector<std::string> complaints = palette.read(colors);
    for (const std::string& complaint : complaints) warn(complaint);
    if (!complaints.empty()) return std::nullopt;
    return palette;
}

// JSON has one form, whatever an alias adds for people's eyes.
void make_plain_for_json(CommandLine& line) {
    line.format = Format::json;
    line.color = false;
    line.settings.hyperlinks = false;
    line.settings.indicators = Indicators::none;
}

}  // namespace

Settings parse_settings(std::span<char*> arguments, std::optional<Terminal> terminal) {
    CommandLine line = parse_command_line(arguments, terminal.has_value());
    if (line.json) make_plain_for_json(line);
    Settings& settings = line.settings;

    choose_units(line, settings);
    settings.format = line.format.value_or(terminal ? Format::vertical : Format::single_column);
    const bool fills_lines = settings.in_columns() || settings.format == Format::commas;
    if (line.line_width) {
        settings.line_width = *line.line_width;
    } else if (fills_lines || line.color) {
        settings.line_width = default_line_width(terminal);
    }
    if (fills_lines) settings.tab_size = line.tab_size ? *line.tab_size : default_tab_size();

    settings.hide_control_characters = line.hide_control_characters.value_or(settings.terminal);
    settings.quoting = line.quoting ? *line.quoting : default_quoting(settings.terminal);
    settings.dired &= settings.is_long() && !settings.hyperlinks;
    if (settings.dired && settings.line_end == '\0') {
        throw Error("--dired and --zero are incompatible");
    }

    settings.time = line.time.value_or(TimeKind::modification);
    const bool time_only_sorts = line.time && !settings.is_detailed();
    settings.order.key = line.sort.value_or(time_only_sorts ? SortKey::time : SortKey::name);
    if (settings.is_long()) {
        settings.time_style =
            parse_time_style(line.time_style != nullptr ? line.time_style : getenv("TIME_STYLE"));
    }

    if (line.color) settings.palette = palette_from_environment();
    // Some terminals paint the background of a tab.
    if (settings.palette) settings.tab_size = 0;

    settings.follow = line.follow.value_or(default_follow(settings));
    settings.directory_sizes &=
        settings.is_detailed() || settings.blocks || settings.order.key == SortKey::size;
    settings.recursive &= !settings.directories_as_files;
    if (settings.hidden == Hidden::omitted) {
        settings.ignored.insert(settings.ignored.end(), line.hide.begin(), line.hide.end());
    }
    return std::move(settings);
}

std::string_view name_of(QuotingStyle style) {
    return quoting_styles[static_cast<size_t>(style)].word;
}

}  // namespace ac::lsx
