// The options as they were given, before the environment and the defaults have their say.
#pragma once

#include "common/format/choice.h"
#include "utils/lsx/settings.h"

namespace ac::lsx {

struct CommandLine {
    Settings settings;  // what needs no default

    std::optional<Format> format;
    std::optional<SortKey> sort;
    std::optional<TimeKind> time;
    std::optional<Follow> follow;
    std::optional<QuotingStyle> quoting;
    std::optional<bool> hide_control_characters;
    std::optional<BlockSize> unit;
    std::optional<size_t> line_width;
    std::optional<size_t> tab_size;
    std::vector<std::string> hide;  // patterns
    const char* time_style = nullptr;
    bool color = false;
    bool kibibytes = false;
    bool json = false;
};

CommandLine parse_command_line(std::span<char*> arguments, bool terminal);

// A width too large to mean anything is 0, for no limit.
std::optional<size_t> parse_line_width(std::string_view text);

inline constexpr Choice<QuotingStyle> quoting_styles[] = {
    {"literal", QuotingStyle::literal},
    {"shell", QuotingStyle::shell},
    {"shell-always", QuotingStyle::shell_always},
    {"shell-escape", QuotingStyle::shell_escape},
    {"shell-escape-always", QuotingStyle::shell_escape_always},
    {"c", QuotingStyle::c},
    {"c-maybe", QuotingStyle::c_maybe},
    {"escape", QuotingStyle::escape},
    {"locale", QuotingStyle::locale},
    {"clocale", QuotingStyle::clocale},
};

}  // namespace ac::lsx
