// The patterns of du's --exclude and --exclude-from.
//
// A pattern matches if it matches the whole path, or all of the path after any slash. Wildcards
// match '/' and a leading '.'. Matching a leading directory is not enough: du leaves out the
// contents of an excluded directory only because it does not enter it. A pattern with wildcards
// never matches text that is invalid in the locale's encoding.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace ac {

// The match of ls -I, for a name without slashes. No wildcard matches a leading '.', and nothing
// matches text that is invalid in the locale's encoding.
bool matches_file_name(const std::string& pattern, std::string_view name);

// The one string that `pattern` matches, if it has no wildcards. A final backslash is itself.
std::optional<std::string> as_literal(std::string_view pattern);

// The patterns in a file with one a line. Trailing white space is dropped and blank lines are
// skipped. As in GNU, there are no comments, and a byte-order mark is part of the first pattern.
std::vector<std::string_view> pattern_lines(std::string_view content);

// Set the locale before adding patterns. Any number of threads may match at once.
class GlobSet {
  public:
    void add(std::string_view pattern);
    void add_lines(std::string_view content);

    bool empty() const { return literals_.empty() && wildcards_.empty(); }

    // `path` is the name as du would print it.
    bool matches(std::string_view path) const;

  private:
    struct Wildcard {
        std::string pattern;
        // The plain text at each end, which rules out most paths without a call to fnmatch.
        std::string head;
        std::string tail;
        bool ends_decide = false;  // the pattern is head*tail

        bool matches(std::string_view path) const;
        bool matches_whole(std::string_view name) const;
    };
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    bool matches_literal(std::string_view path) const;

    std::unordered_set<std::string, Hash, std::equal_to<>> literals_;
    size_t max_literal_size_ = 0;
    size_t max_slashes_ = 0;  // in any literal
    std::vector<Wildcard> wildcards_;
};

}  // namespace ac
