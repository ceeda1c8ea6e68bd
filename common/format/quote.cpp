// There are two families of styles: the shell's and C's. Each first looks at the whole text to
// choose its quotes, and only then writes. Most names need neither step, and one table look-up a
// byte finds that out.
#include "common/format/quote.h"

#include <algorithm>

#include "common/format/character.h"

namespace ac {
namespace {

// Characters that mean nothing in any style, at any position.
constexpr AsciiSet inert(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789%+,-./:@]_");
constexpr AsciiSet shell_syntax(" !\"$&'()*;<=>?[\\^`|\t\n\r");
// A shell that reads bytes would see these even as the tail of a GBK or Shift JIS character.
constexpr AsciiSet shell_syntax_in_tail("[\\^`|");

struct Marks {
    std::string_view open;
    std::string_view close;
};

constexpr Marks double_quotes{"\"", "\""};

Marks locale_marks(Marks fallback) {
    return locale_is_utf8() ? Marks{"\xe2\x80\x98", "\xe2\x80\x99"} : fallback;
}

void append_escapes(std::string& out, std::string_view bytes) {
    for (const char c : bytes) {
        const auto byte = static_cast<unsigned char>(c);
        out += '\\';
        if (c >= '\a' && c <= '\r') {
            out += "abtnvfr"[c - '\a'];
        } else {
            for (const int shift : {6, 3, 0}) out += static_cast<char>('0' + ((byte >> shift) & 7));
        }
    }
}

// Calls visit(bytes, printable) for each character.
template <typename Visit>
void for_each_character(std::string_view text, Visit visit) {
    while (!text.empty()) {
        if (is_ascii(text[0])) {
            visit(text.substr(0, 1), is_printable_ascii(text[0]));
            text.remove_prefix(1);
        } else {
            const Character character = first_character(text);
            visit(text.substr(0, character.size), character.printable);
            text.remove_prefix(character.size);
        }
    }
}

void append_c(std::string& out, std::string_view text, Marks marks, AsciiSet extra) {
    out += marks.open;
    for_each_character(text, [&](std::string_view bytes, bool printable) {
        if (!printable) {
            append_escapes(out, bytes);
            return;
        }
        if (bytes == "\\" || bytes == marks.close || extra.contains(bytes[0])) out += '\\';
        out += bytes;
    });
    out += marks.close;
}

void append_c_maybe(std::string& out, std::string_view text, AsciiSet extra) {
    bool needed = false;
    for_each_character(text, [&](std::string_view bytes, bool printable) {
        needed |= !printable || bytes == "\"" || extra.contains(bytes[0]);
    });
    if (needed) {
        append_c(out, text, double_quotes, {});
    } else {
        out += text;
    }
}

struct ShellSurvey {
    bool special = false;  // a shell would not read the bare text as one literal word
    bool unprintable = false;
    bool apostrophe = false;
    bool fits_double_quotes = true;
};

ShellSurvey survey_for_shell(std::string_view text, AsciiSet extra) {
    ShellSurvey survey;
    survey.special = text.empty();
    for_each_character(text, [&](std::string_view bytes, bool printable) {
        const char c = bytes[0];
        const bool special_here = ((c == '#' || c == '~') && bytes.data() == text.data()) ||
                                  ((c == '{' || c == '}') && text.size() == 1);
        survey.special |= special_here || shell_syntax.contains(c) || extra.contains(c);
        if (printable) {
            for (const char tail : bytes.substr(1)) {
                survey.special |= shell_syntax_in_tail.contains(tail);
            }
        }
        survey.unprintable |= !printable;
        survey.apostrophe |= c == '\'';
        survey.fits_double_quotes &=
            is_ascii(c) ? inert.contains(c) || c == ' ' || c == '\'' || special_here : printable;
    });
    return survey;
}

// Writes 'text', leaving the quotes for each \' and, if `escapes`, for each run in $'...'.
void append_single_quoted(std::string& out, std::string_view text, bool escapes) {
    bool in_escapes = false;
    out += '\'';
    for_each_character(text, [&](std::string_view bytes, bool printable) {
        const bool escaped = escapes && !printable;
        if (escaped) {
            if (!in_escapes) out += "'$'";
            append_escapes(out, bytes);
        } else if (bytes == "'") {
            out += "'\\''";
        } else {
            if (in_escapes) out += "''";
            out += bytes;
        }
        in_escapes = escaped;
    });
    out += '\'';
}

void append_shell(std::string& out, std::string_view text, QuotingStyle style, AsciiSet extra) {
    using enum QuotingStyle;
    const bool always = style == shell_always || style == shell_escape_always;
    const bool escapes = style == shell_escape || style == shell_escape_always;
    const ShellSurvey survey = survey_for_shell(text, extra);
    if (!always && !survey.special && !(escapes && survey.unprintable)) {
        out += text;
    } else if (survey.apostrophe && survey.fits_double_quotes) {
        append_c(out, text, double_quotes, always ? extra : AsciiSet());
    } else {
        append_single_quoted(out, text, escapes);
    }
}

bool needs_nothing(std::string_view text, QuotingStyle style, AsciiSet extra) {
    using enum QuotingStyle;
    if (style != shell && style != shell_escape && style != c_maybe && style != escape) {
        return false;
    }
    return !text.empty() && std::ranges::all_of(text, [&](char byte) {
        return inert.contains(byte) && !extra.contains(byte);
    });
}

}  // namespace

bool append_quoted(std::string& out, std::string_view text, QuotingStyle style, AsciiSet extra) {
    using enum QuotingStyle;
    if (needs_nothing(text, style, extra)) style = literal;
    const size_t start = out.size();
    switch (style) {
        case literal: out += text; break;
        case shell:
        case shell_always:
        case shell_escape:
        case shell_escape_always: append_shell(out, text, style, extra); break;
        case c: append_c(out, text, double_quotes, extra); break;
        case c_maybe: append_c_maybe(out, text, extra); break;
        case escape: append_c(out, text, {}, extra); break;
        case locale: append_c(out, text, locale_marks({"'", "'"}), extra); break;
        case clocale: append_c(out, text, locale_marks(double_quotes), extra); break;
    }
    // Quoting only ever adds bytes.
    return out.size() - start != text.size();
}

std::string quote(std::string_view text, QuotingStyle style, AsciiSet extra) {
    std::string out;
    append_quoted(out, text, style, extra);
    return out;
}

std::string quote_name(std::string_view name) {
    return quote(name, QuotingStyle::shell_escape_always);
}

std::string quote_if_needed(std::string_view name) {
    return quote(name, QuotingStyle::shell_escape, AsciiSet(":"));
}

std::string quote_value(std::string_view value) { return quote(value, QuotingStyle::locale); }

}  // namespace ac
