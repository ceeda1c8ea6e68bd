#include "utils/tarx/select/words.h"

#include <cerrno>
#include <charconv>

namespace ac::tarx {
namespace {

// Takes a character's code, in at most DIGITS digits, from the start of TEXT.
std::optional<char> take_code(std::string_view& text, size_t digits, int base) {
    const std::string_view field = text.substr(0, digits);
    unsigned code = 0;
    const auto [end, error] = std::from_chars(field.begin(), field.end(), code, base);
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(end - text.begin());
    return static_cast<char>(code);
}

char take(std::string_view& text) {
    const char first = text.front();
    text.remove_prefix(1);
    return first;
}

// TEXT follows a backslash in a word, and is not empty.
char take_escape(std::string_view& text) {
    if (const auto code = take_code(text, 3, 8)) return *code;
    const char letter = take(text);
    if (letter == 'x' || letter == 'X') return take_code(text, 2, 16).value_or(letter);
    return escaped_character(letter).value_or(letter);
}

}  // namespace

std::optional<char> escaped_character(char letter) {
    const size_t index = std::string_view("abfnrtv\\").find(letter);
    if (index == std::string_view::npos) return std::nullopt;
    return "\a\b\f\n\r\t\v\\"[index];
}

std::string unquote(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    while (!text.empty()) {
        char next = take(text);
        if (next == '\\' && !text.empty()) {
            if (const auto code = take_code(text, 3, 8)) {
                next = *code;
            } else if (const auto named = text[0] == '?' ? '\177' : escaped_character(text[0])) {
                next = *named;
                text.remove_prefix(1);
            }
        }
        if (next == '\0') break;
        plain += next;
    }
    return plain;
}

std::optional<std::vector<std::string>> split_words(std::string_view text) {
    std::vector<std::string> words;
    bool in_word = false;
    char open_quote = '\0';
    while (!text.empty()) {
        const char next = take(text);
        if (open_quote == '\0' && (next == ' ' || next == '\t' || next == '\n')) {
            in_word = false;
            continue;
        }
        if (!in_word) words.emplace_back();
        in_word = true;
        if (open_quote == '\0' && (next == '\'' || next == '"')) {
            open_quote = next;
        } else if (next == open_quote) {
            open_quote = '\0';
        } else if (next == '\\' && open_quote != '\'' && !text.empty()) {
            words.back() += take_escape(text);
        } else {
            words.back() += next;
        }
    }
    if (open_quote != '\0') return std::nullopt;
    return words;
}

std::vector<char*> as_arguments(std::vector<std::string>& words) {
    std::vector<char*> arguments = {program_invocation_name};
    for (std::string& word : words) arguments.push_back(word.data());
    return arguments;
}

}  // namespace ac::tarx
