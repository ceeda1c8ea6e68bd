#include "utils/tarx/select/transform.h"

#include <regex.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "common/format/character.h"
#include "common/format/quote.h"
#include "common/io/diagnostics.h"
#include "utils/tarx/select/words.h"

namespace ac::tarx {
namespace {

constexpr const char* invalid = "Invalid transform expression";

// A part of a replacement.
struct Piece {
    std::string text;
    size_t group = std::string::npos;  // in place of the text
    char conversion = '\0';            // in place of both: one of "ULulE"
};

// Follows \U and its kin. As in GNU tar, \u and \l suspend \U and \L for the whole of a piece.
class CaseConverter {
  public:
    void set(char conversion) {
        if (conversion == 'u' || conversion == 'l') suspended_ = current_;
        current_ = conversion;
    }

    void append(std::string& out, std::string_view text) {
        const size_t start = out.size();
        out += text;
        if (current_ == 'E' || text.empty()) return;
        const bool once = current_ == 'u' || current_ == 'l';
        const bool upper = current_ == 'u' || current_ == 'U';
        for (size_t at = start; at < (once ? start + 1 : out.size()); at++) {
            const auto byte = static_cast<unsigned char>(out[at]);
            out[at] = static_cast<char>(upper ? toupper(byte) : tolower(byte));
        }
        if (once) current_ = std::exchange(suspended_, 'E');
    }

  private:
    char current_ = 'E';
    char suspended_ = 'E';
};

// Takes TEXT up to and with the first DELIMITER that no backslash guards.
std::string_view take_field(std::string_view& text, char delimiter) {
    size_t end = 0;
    while (end < text.size() && text[end] != delimiter) end += text[end] == '\\' ? 2 : 1;
    if (end >= text.size()) throw UsageError(invalid);
    const std::string_view field = text.substr(0, end);
    text.remove_prefix(end + 1);
    return field;
}

// Takes TEXT up to and with the next semicolon.
std::string_view take_flags(std::string_view& text) {
    const std::string_view flags = text.substr(0, text.find(';'));
    text.remove_prefix(std::min(flags.size() + 1, text.size()));
    return flags;
}

// TEXT starts with a digit.
size_t take_number(std::string_view& text) {
    size_t number = std::string::npos;
    text.remove_prefix(std::from_chars(text.begin(), text.end(), number).ptr - text.begin());
    return number;
}

bool set_scope(unsigned& scopes, char flag) {
    const size_t index = std::string_view("rshRSH").find(flag);
    if (index == std::string::npos) return false;
    const unsigned scope = 1U << (index % 3);
    scopes = index < 3 ? scopes | scope : scopes & ~scope;
    return true;
}

std::string shown(char flag) { return quote({&flag, 1}, QuotingStyle::escape); }

std::vector<Piece> parse_replacement(std::string_view text, char delimiter) {
    std::vector<Piece> pieces;
    while (!text.empty()) {
        Piece& piece = pieces.emplace_back();
        size_t size = 2;
        if (text[0] == '&') {
            piece.group = 0;
            size = 1;
        } else if (text[0] != '\\' || text.size() == 1) {
            piece.text = text.substr(0, text.find_first_of("&\\", 1));
            size = piece.text.size();
        } else if (is_digit(text[1])) {
            text.remove_prefix(1);
            piece.group = std::min(take_number(text), std::string::npos - 1);
            size = 0;
        } else if (const auto character = escaped_character(text[1])) {
            piece.text = *character;
        } else if (std::string_view("ULulE").find(text[1]) != std::string::npos) {
            piece.conversion = text[1];
        } else {
            piece.text =
                text[1] == '&' || text[1] == delimiter ? text.substr(1, 1) : text.substr(0, 2);
        }
        text.remove_prefix(size);
    }
    return pieces;
}

}  // namespace

class Transform::Substitution {
  public:
    // Takes one "s/regex/replacement/flags" from the start of TEXT.
    Substitution(std::string_view& text, unsigned scopes);
    Substitution(const Substitution&) = delete;
    Substitution& operator=(const Substitution&) = delete;
    ~Substitution() { regfree(&regex_); }

    void apply(std::string& name, Scope scope) const;

  private:
    int parse_flags(std::string_view flags);

    regex_t regex_{};
    std::vector<Piece> replacement_;
    unsigned scopes_;
    size_t first_match_ = 1;
    bool global_ = false;
};

Transform::Substitution::Substitution(std::string_view& text, unsigned scopes) : scopes_(scopes) {
    if (text.size() < 2 || text[0] != 's') throw UsageError(invalid);
    const char delimiter = text[1];
    text.remove_prefix(2);
    const std::string pattern(take_field(text, delimiter));
    replacement_ = parse_replacement(take_field(text, delimiter), delimiter);

    if (const int error = regcomp(&regex_, pattern.c_str(), parse_flags(take_flags(text)))) {
        char cause[200];
        regerror(error, &regex_, cause, sizeof cause);
        throw UsageError(std::string(invalid) + ": " + cause);
    }
    if (pattern.starts_with('^') || pattern.ends_with('$')) global_ = false;
    for (const Piece& piece : replacement_) {
        if (piece.group == std::string::npos || piece.group <= regex_.re_nsub) continue;
        regfree(&regex_);
        throw UsageError("Invalid transform replacement: back reference out of range");
    }
}

// Returns the flags for regcomp.
int Transform::Substitution::parse_flags(std::string_view flags) {
    int syntax = 0;
    while (!flags.empty()) {
        const char flag = flags[0];
        if (is_digit(flag)) {
            first_match_ = take_number(flags);
            continue;
        }
        if (flag == 'g') {
            global_ = true;
        } else if (flag == 'i' || flag == 'x') {
            syntax |= flag == 'i' ? REG_ICASE : REG_EXTENDED;
        } else if (!set_scope(scopes_, flag)) {
            throw UsageError("Unknown flag in transform expression: " + shown(flag));
        }
        flags.remove_prefix(1);
    }
    return syntax;
}

void Transform::Substitution::apply(std::string& name, Scope scope) const {
    if ((scopes_ & scope) == 0) return;
    std::vector<regmatch_t> groups(regex_.re_nsub + 1);
    std::string out;
    CaseConverter converter;
    std::string_view rest = name;
    // Each search takes the rest for a whole name, as GNU's does: ^ can match again.
    for (size_t count = 1; !rest.empty(); count++) {
        const char* terminated = name.c_str() + (name.size() - rest.size());
        if (regexec(&regex_, terminated, groups.size(), groups.data(), 0) != 0) break;
        const size_t end = groups[0].rm_eo;
        const bool replace = count >= first_match_;
        out += rest.substr(0, replace ? groups[0].rm_so : end);
        if (replace) {
            for (const Piece& piece : replacement_) {
                if (piece.conversion != '\0') {
                    converter.set(piece.conversion);
                } else if (piece.group == std::string::npos) {
                    converter.append(out, piece.text);
                } else if (const auto [from, to] = groups[piece.group]; from >= 0) {
                    converter.append(out, rest.substr(from, to - from));
                }
            }
        }
        rest.remove_prefix(end);
        if (replace && !global_) break;
        // GNU would find the same empty match for ever.
        if (end == 0 && (global_ || first_match_ > name.size())) {
            const size_t size = first_character(rest).size;
            out += rest.substr(0, size);
            rest.remove_prefix(size);
        }
    }
    out += rest;
    name = std::move(out);
}

void Transform::add(std::string_view expressions) {
    constexpr std::string_view defaults = "flags=";
    while (!expressions.empty()) {
        if (!expressions.starts_with(defaults)) {
            substitutions_.push_back(std::make_shared<Substitution>(expressions, scopes_));
            continue;
        }
        scopes_ = 0;
        for (const char flag : take_flags(expressions).substr(defaults.size())) {
            if (!set_scope(scopes_, flag))
                throw UsageError("Unknown transform flag: " + shown(flag));
        }
    }
}

void Transform::apply(std::string& name, Scope scope) const {
    for (const auto& substitution : substitutions_) substitution->apply(name, scope);
}

}  // namespace ac::tarx
