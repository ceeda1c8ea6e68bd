#include "common/cli/manual.h"

#include <algorithm>

#include "common/cli/help.h"

namespace ac {
namespace {

// Hyphens and quotes stay ASCII, so that what is shown can be typed.
std::string roff(std::string_view text) {
    std::string out = text.starts_with('.') ? "\\&" : "";
    for (const char c : text) {
        switch (c) {
            case '\\': out += "\\e"; break;
            case '-': out += "\\-"; break;
            case '\'': out += "\\(aq"; break;
            case '`': out += "\\(ga"; break;
            case '~': out += "\\(ti"; break;
            case '^': out += "\\(ha"; break;
            default: out += c;
        }
    }
    return out;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

// Indented lines are examples, and keep their layout.
std::string roff_paragraphs(std::string_view text) {
    constexpr const char* end_example = ".EE\n.nh\n";  // .EE turns hyphenation back on
    std::string out;
    bool in_example = false;
    if (text.starts_with('\n')) text.remove_prefix(1);
    while (!text.empty()) {
        const std::string_view line = take_line(text);
        if (in_example != line.starts_with("  ")) out += in_example ? end_example : ".EX\n";
        in_example = line.starts_with("  ");
        out += line.empty() ? ".PP\n" : roff(line) + "\n";
    }
    return in_example ? out + end_example : out;
}

// Without a SECTION, those that are in none.
std::string roff_options(const std::vector<Option>& options, bool own,
                         std::string_view section = {}) {
    std::string out;
    for (const Option& option : options) {
        if (option.help.empty() || option.own != own || option.section != section) continue;
        std::string_view before = ".TP\n";
        for (const std::string_view name : split_at_commas(option.names)) {
            out.append(before).append("\\fB").append(roff(name)).append("\\fR");
            before = ", ";
        }
        out.append(roff(value_text(option))).append("\n").append(roff(option.help)).append("\n");
    }
    return out;
}

std::string roff_sections(const std::vector<Option>& options) {
    std::string out;
    std::string_view section;
    for (const Option& option : options) {
        if (option.section.empty() || option.section == section) continue;
        section = option.section;
        out.append(".SS ").append(section).append("\n").append(
            roff_options(options, false, section));
    }
    return out;
}

// Where there are commands, the summary lists them after its first paragraph. Each is indented by
// two spaces, and its help follows two or more.
std::string roff_commands(const About& about) {
    if (about.commands.empty()) return {};
    std::string out = ".SH COMMANDS\n";
    std::string_view text = about.summary.substr(about.summary.find("\n\n") + 2);
    while (!text.empty()) {
        const std::string_view line = take_line(text).substr(2);
        const size_t gap = line.find("  ");
        if (gap != 0) out += ".TP\n\\fB" + roff(line.substr(0, gap)) + "\\fR\n";
        if (gap != line.npos) out += roff(line.substr(line.find_first_not_of(' ', gap))) + "\n";
    }
    return out;
}

}  // namespace

std::string man_page(const About& about, const std::vector<Option>& options) {
    const std::string name = roff(about.name);
    std::string title(about.summary.substr(0, about.summary.find('.')));
    title[0] = static_cast<char>(tolower(title[0]));
    return ".TH " + std::string(about.name) + " 1 \"\" \"AnyCall utilities\"\n.nh\n.ad l\n" +
           ".SH NAME\n" + name + " \\- " + roff(title) + "\n.SH SYNOPSIS\n.B " + name + "\n" +
           roff(about.usage) + "\n.SH DESCRIPTION\n" + roff_paragraphs(about.manual.description) +
           roff_commands(about) + ".SH OPTIONS\n" + roff_options(options, false) +
           ".SS Options that must be spelled in full\n" + roff_options(options, true) +
           roff_sections(options) + ".SH NOTES\n" + roff_paragraphs(about.details) +
           ".SH EXAMPLES\n" + roff_paragraphs(about.manual.examples) +
           ".SH SEE ALSO\nThe manual in share/doc/anycall, under the same prefix as this page.\n";
}

}  // namespace ac
