// The one file that includes CLI11, which is slow to compile. Its App is built only when help is
// wanted, so that an ordinary run does not pay for it.
#include "common/cli/help.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cerrno>
#include <utility>

namespace ac {
namespace {

constexpr size_t name_column = 30;
constexpr size_t line_width = 100;

std::string wrapped(std::string text) {
    constexpr size_t width = line_width - name_column;
    for (size_t start = 0; text.size() - start > width;) {
        const size_t space = text.rfind(' ', start + width);
        if (space == std::string::npos || space < start) break;
        text[space] = '\n';
        start = space + 1;
    }
    return text;
}

// CLI11 has no long names with one dash.
std::string sections_text(const std::vector<Option>& options) {
    std::ostringstream text;
    std::string_view section;
    for (const Option& option : options) {
        if (option.help.empty() || option.section.empty()) continue;
        if (std::exchange(section, option.section) != option.section)
            text << "\n" << section << ":\n";
        const std::string names = CLI::detail::join(split_at_commas(option.names), ", ");
        CLI::detail::format_help(text, names + value_text(option),
                                 wrapped(std::string(option.help)), name_column);
    }
    return text.str();
}

// Writes values as GNU does, --name=VALUE, and wraps descriptions.
class GnuFormatter : public CLI::Formatter {
  public:
    GnuFormatter() { column_width(name_column); }

    std::string make_option_name(const CLI::Option* option, bool /*positional*/) const override {
        std::vector<std::string> names;
        for (const std::string& letter : option->get_snames()) names.push_back("-" + letter);
        for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
        return (option->get_snames().empty() ? "    " : "") + CLI::detail::join(names, ", ");
    }

    std::string make_option_opts(const CLI::Option* option) const override {
        return option->get_option_text();
    }

    std::string make_option_desc(const CLI::Option* option) const override {
        return wrapped(option->get_description());
    }
};

}  // namespace

std::string value_text(const Option& option) {
    const std::string name(option.value_name);
    if (name.empty()) return "";
    if (option.argument == ArgKind::optional_value) return "[=" + name + "]";
    return (option.names.find("--") == std::string_view::npos ? " " : "=") + name;
}

std::string usage_text(const std::vector<Option>& options) {
    std::string text;
    std::string line = std::string("Usage: ") + program_invocation_short_name;
    for (const Option& option : options) {
        if (option.help.empty()) continue;
        std::string item = " [" + std::string(option.names) + value_text(option) + "]";
        std::ranges::replace(item, ',', '|');
        if (line.size() + item.size() > line_width) text += std::exchange(line, "      ") + "\n";
        line += item;
    }
    return text + line + "\n";
}

std::string help_text(const About& about, const std::vector<Option>& options) {
    CLI::App app;
    app.set_help_flag();
    for (const Option& option : options) {
        if (option.help.empty() || !option.section.empty()) continue;
        app.add_option(std::string(option.names))
            ->description(std::string(option.help))
            ->option_text(value_text(option))
            ->group(option.own ? "Options that must be spelled in full" : "Options");
    }

    std::string text = std::string("Usage: ") + program_invocation_short_name + " ";
    text.append(about.usage).append("\n").append(about.summary).append("\n");
    text += GnuFormatter().make_groups(&app, CLI::AppFormatMode::Normal) + sections_text(options);
    return text.append("\n").append(about.details);
}

}  // namespace ac
