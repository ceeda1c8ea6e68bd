#include "common/fs/git/config.h"

#include <algorithm>

namespace ac::fs {
namespace {

constexpr std::string_view blanks = " \t\r";

// Takes TEXT up to the first of STOPS, in small letters.
std::string take_word(std::string_view& text, std::string_view stops) {
    std::string word(text.substr(0, text.find_first_of(stops)));
    text.remove_prefix(word.size());
    for (char& c : word) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
    return word;
}

// Takes the rest of a line, and those that a backslash joins to it.
std::string take_value(std::string_view& text) {
    std::string value;
    size_t size = 0;  // without the blanks at its end
    for (bool quoted = false; !text.empty() && text[0] != '\n';) {
        const char c = text[0];
        if (!quoted && (c == '#' || c == ';')) break;
        text.remove_prefix(1);
        if (!quoted && blanks.find(c) != std::string_view::npos) {
            if (!value.empty()) value += c;
            continue;
        }
        if (c == '"') {
            quoted = !quoted;
        } else if (c != '\\') {
            value += c;
        } else if (!text.empty()) {
            if (text[0] != '\n') value += text[0] == 't' ? '\t' : text[0] == 'n' ? '\n' : text[0];
            text.remove_prefix(1);
        }
        size = value.size();
    }
    return value.substr(0, size);
}

}  // namespace

std::vector<GitSetting> parse_git_config(std::string_view text) {
    std::vector<GitSetting> settings;
    std::string section;
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    while (!text.empty()) {
        const char c = text[0];
        if (c == '#' || c == ';') {
            take_word(text, "\n");
        } else if (c == '[') {
            text.remove_prefix(1);
            section = take_word(text, "]\n");
        } else if (const std::string name = take_word(text, " \t\r\n=#;]"); name.empty()) {
            text.remove_prefix(1);
        } else {
            text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
            const bool has_value = text.starts_with('=');
            if (has_value) text.remove_prefix(1);
            settings.push_back({std::string(section).append(".").append(name),
                                has_value ? take_value(text) : "true"});
        }
    }
    return settings;
}

}  // namespace ac::fs
