// A list of names and shell patterns, each with its own rules for matching a path.
//
// Plain names are looked up by the parts of the path, so that their number costs nothing.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ac::fs {

// Under all of them, wildcards match a leading '.'.
struct MatchRules {
    bool anchored = false;  // or else a match may start after any slash
    bool recursive = true;  // a match may end before any slash
    bool ignore_case = false;
    bool wildcards = false;
    bool wildcards_match_slash = true;
    bool only_characters = false;  // see glob_matches_characters
};

// Set the locale before adding patterns. Any number of threads may match at once.
class GlobSet {
  public:
    void add(std::string_view pattern, MatchRules rules);
    // These two take the rules of du's --exclude. Matching a leading directory is not enough: du
    // leaves out the contents of an excluded directory only because it does not enter it.
    void add(std::string_view pattern);
    void add_lines(std::string_view content);

    bool empty() const { return literals_.empty() && wildcards_.empty(); }
    size_t size() const { return size_; }

    // The first pattern that matches, counted from 0 in the order of add().
    std::optional<size_t> find(std::string_view path) const;
    bool matches(std::string_view path) const { return find(path).has_value(); }

  private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };
    // The plain names that share their rules. The functions return an index, or npos.
    struct Literals {
        MatchRules rules;
        std::unordered_map<std::string, size_t, Hash, std::equal_to<>> indexes;
        size_t max_size = 0;
        size_t max_slashes = 0;

        size_t find(std::string_view path) const;
        size_t find_at_start(std::string_view path) const;
        size_t find_at_end(std::string_view path) const;
        size_t index_of(std::string_view text) const;
    };
    struct Wildcard {
        Wildcard(std::string_view text, MatchRules its_rules, size_t its_index);
        bool matches(std::string_view path) const;
        bool matches_from_start(std::string_view path) const;

        std::string pattern;
        MatchRules rules;
        size_t index;
        // Plain text at the start, at the end and anywhere in every match, which rules out most
        // paths without a call to fnmatch.
        std::string head;
        std::string tail;
        std::string needle;
        bool ends_decide = false;  // the pattern is head*tail
    };

    void add_literal(std::string literal, MatchRules rules, size_t index);

    std::vector<Literals> literals_;
    std::vector<Wildcard> wildcards_;
    size_t size_ = 0;
};

}  // namespace ac::fs
