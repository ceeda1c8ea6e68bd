#include "utils/findx/pattern.h"

#include <algorithm>
#include <cwctype>
#include <mutex>

#include "common/format/character.h"
#include "common/format/quote.h"
#include "common/fs/glob.h"
#include "common/io/diagnostics.h"
#include "utils/findx/grammar.h"

namespace ac::findx {
namespace {

struct NamedSyntax {
    char name[20];
    reg_syntax_t syntax;
};

// GNU find's Emacs has neither classes nor intervals, which glibc's has from 2.42 on.
constexpr NamedSyntax syntaxes[] = {
    {"findutils-default", RE_DOT_NEWLINE},
    {"ed", RE_SYNTAX_ED},
    {"emacs", 0},
    {"gnu-awk", RE_SYNTAX_GNU_AWK},
    {"grep", RE_SYNTAX_GREP},
    {"posix-awk", RE_SYNTAX_POSIX_AWK},
    {"awk", RE_SYNTAX_AWK},
    {"posix-basic", RE_SYNTAX_POSIX_BASIC},
    {"posix-egrep", RE_SYNTAX_POSIX_EGREP},
    {"egrep", RE_SYNTAX_EGREP},
    {"posix-extended", RE_SYNTAX_POSIX_EXTENDED},
    {"posix-minimal-basic", RE_SYNTAX_POSIX_MINIMAL_BASIC},
    {"sed", RE_SYNTAX_SED},
};

constexpr char ascii_lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
}

// Whether comparing bytes gives what comparing characters would. In Turkish, I is not a capital i.
bool bytes_compare_plainly(std::string_view pattern, bool ignores_case) {
    if (MB_CUR_MAX > 1 && !locale_is_utf8()) return false;
    return !ignores_case || (std::ranges::all_of(pattern, is_ascii) && towlower('I') == 'i');
}

// glibc recurses for each group. It is safe to count a parenthesis that opens none, but not one
// that closes none, so a closing one counts only outside brackets and if spelled as a group's.
void check_group_nesting(std::string_view pattern, reg_syntax_t syntax) {
    const bool plain_groups = (syntax & RE_NO_BK_PARENS) != 0;
    size_t depth = 0;
    size_t brackets_until = 0;
    for (size_t at = 0; at < pattern.size(); at++) {
        const bool escaped = pattern[at] == '\\' && at + 1 < pattern.size();
        const char c = pattern[escaped ? ++at : at];
        if (c == '[' && !escaped) brackets_until = pattern.find(']', at + 2);
        if (escaped == plain_groups) continue;
        if (c == ')' && depth > 0 && at >= brackets_until) depth--;
        if (c == '(' && ++depth > max_nesting) {
            throw Error("groups in a regular expression may nest at most " +
                        std::to_string(max_nesting) + " deep");
        }
    }
}

}  // namespace

Glob::Glob(std::string pattern, bool ignores_case)
    : pattern_(std::move(pattern)),
      ignores_case_(ignores_case),
      is_valid_(fs::is_valid_text(pattern_)) {
    if (!bytes_compare_plainly(pattern_, ignores_case)) return;
    const size_t first = pattern_.find_first_of("*?[\\");
    head_ = pattern_.substr(0, first);
    if (first == std::string::npos) {
        middle_ = Middle::nothing;
        return;
    }
    const size_t last = pattern_.find_last_of("*?[]\\");
    tail_ = pattern_.substr(last + 1);
    if (pattern_[first] != '*' || pattern_[last] != '*') return;
    if (first == last) {
        middle_ = Middle::star;
    } else if (pattern_.find_first_of("*?[\\", first + 1) == last) {
        middle_ = Middle::text_between_stars;
        inner_ = pattern_.substr(first + 1, last - first - 1);
    }
}

bool Glob::matches(std::string_view text) const {
    if (!ignores_case_ || std::ranges::all_of(text, is_ascii)) {
        const auto same = [this](std::string_view one, std::string_view other) {
            return ignores_case_ ? std::ranges::equal(one, other, {}, ascii_lower, ascii_lower)
                                 : one == other;
        };
        if (text.size() < head_.size() + tail_.size() ||
            !same(text.substr(0, head_.size()), head_) ||
            !same(text.substr(text.size() - tail_.size()), tail_)) {
            return false;
        }
        const std::string_view rest =
            text.substr(head_.size(), text.size() - head_.size() - tail_.size());
        if (middle_ == Middle::nothing) return rest.empty();
        if (middle_ != Middle::other && (inner_.empty() || !ignores_case_))
            return rest.find(inner_) != rest.npos;
        if (middle_ != Middle::other)
            return !std::ranges::search(rest, inner_, {}, ascii_lower, ascii_lower).empty();
    }
    const int flags = ignores_case_ ? FNM_CASEFOLD : 0;
    return is_valid_ && fs::is_valid_text(text) ? fs::glob_matches_characters(pattern_, text, flags)
                                                : fs::glob_matches(pattern_.c_str(), text, flags);
}

reg_syntax_t regex_syntax(std::string_view name) {
    std::string valid;
    for (const NamedSyntax& one : syntaxes) {
        if (name == one.name) return one.syntax;
        valid.append(valid.empty() ? "" : ", ").append(quote_value(one.name));
    }
    throw Error("Unknown regular expression type " + quote_value(name) + "; valid types are " +
                valid + ".");
}

Regex::Regex(const std::string& pattern, reg_syntax_t syntax) {
    check_group_nesting(pattern, syntax);
    static std::mutex for_global_syntax;
    const std::scoped_lock lock(for_global_syntax);
    re_set_syntax(syntax);
    if (const char* error = re_compile_pattern(pattern.data(), pattern.size(), &buffer_)) {
        throw Error("failed to compile regular expression '" + pattern + "': " + error);
    }
}

bool Regex::matches(std::string_view text) {
    const auto size = static_cast<regoff_t>(text.size());
    return re_match(&buffer_, text.begin(), size, 0, nullptr) == size;
}

}  // namespace ac::findx
