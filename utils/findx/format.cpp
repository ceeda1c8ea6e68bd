#include "utils/findx/format.h"

#include "common/format/character.h"
#include "common/io/diagnostics.h"

namespace ac::findx {
namespace {

bool is_among(char c, std::string_view letters) { return letters.find(c) != letters.npos; }

size_t take_width(std::string_view text, size_t& at) {
    size_t number = 0;
    for (; at < text.size() && is_digit(text[at]); at++) {
        number = number * 10 + (text[at] - '0');
        if (number > max_field_width) {
            throw Error("error: a width or precision in a format may be at most " +
                        std::to_string(max_field_width));
        }
    }
    return number;
}

}  // namespace

Format::Format(std::string_view text, bool masks) : masks_(masks) {
    while (!text.empty() && !flushes_) {
        if (text[0] == '\\') {
            take_escape(text);
        } else if (text[0] == '%') {
            take_directive(text);
        } else {
            literal() += text[0];
            text.remove_prefix(1);
        }
    }
}

void Format::take_escape(std::string_view& text) {
    size_t end = 1;
    unsigned code = 0;
    for (; end < 4 && end < text.size() && text[end] >= '0' && text[end] <= '7'; end++) {
        code = code * 8 + (text[end] - '0');
    }
    if (end > 1) {
        literal() += static_cast<char>(code);
    } else if (text.size() == 1) {
        warn("warning: escape `\\' followed by nothing at all");
        literal() += '\\';
    } else if (const size_t index = std::string_view("abfnrtv\\").find(text[end++]);
               index != text.npos) {
        literal() += "\a\b\f\n\r\t\v\\"[index];
    } else if (text[1] == 'c') {
        flushes_ = true;
    } else {
        warn(std::string("warning: unrecognized escape `\\") + text[1] + "'");
        literal() += text.substr(0, 2);
    }
    text.remove_prefix(end);
}

void Format::take_directive(std::string_view& text) {
    if (text.size() == 1) throw Error("error: % at end of format string");
    Directive directive;
    size_t at = std::min(text.find_first_not_of("-+ #", 1), text.size());
    directive.left_aligned = is_among('-', text.substr(0, at));
    directive.width = take_width(text, at);
    if (at < text.size() && text[at] == '.') directive.precision = take_width(text, ++at);
    directive.prefix = text.substr(0, at);
    const char letter = directive.letter = at < text.size() ? text[at++] : '\0';
    const std::string named = std::string("format directive `%") + letter + "'";

    const bool is_time = is_among(letter, "ABCT");
    if (letter == '\0' || is_among(letter, "([{")) {
        throw Error(letter == '\0' ? "error: " + directive.prefix + " at end of format string"
                                   : "error: the " + named + " is reserved for future use");
    }
    if (letter == '%') {
        literal() += directive.prefix;
    } else if (is_time ? at < text.size() : is_among(letter, "abcdDfFgGhHiklmMnpPsStuUyYZ")) {
        if (is_time) directive.time_letter = text[at++];
        fields_ |= fields_of(directive);
        directives_.push_back(std::move(directive));
    } else {
        warn(is_time ? "warning: " + named + " should be followed by another character"
                     : "warning: unrecognized " + named);
        literal() += text.substr(0, at);
    }
    text.remove_prefix(at);
}

}  // namespace ac::findx
