// A list of names or shell patterns, each with its own rules for matching.
//
// Plain names are looked up by the parts of a member's name, so that their number costs nothing.
// GlobSet will not do: it has one set of rules, and does not say which pattern matched.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ac::tarx {

struct MatchRules {
    bool anchored = false;  // or else a match may start after any slash
    bool recursive = true;  // a match may end before any slash
    bool ignore_case = false;
    bool wildcards = false;
    bool wildcards_match_slash = true;
};

class Patterns {
  public:
    void add(std::string_view pattern, MatchRules rules);
    bool empty() const { return size_ == 0; }

    // The first pattern that matches, counted from 0 in the order of add().
    std::optional<size_t> find(std::string_view name) const;

  private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };
    // The plain names that share their rules.
    struct Literals {
        MatchRules rules;
        std::unordered_map<std::string, size_t, Hash, std::equal_to<>> indexes;
        size_t longest = 0;
        size_t max_slashes = 0;

        size_t find(std::string_view name) const;
        size_t find_at_start(std::string_view name) const;
    };
    struct Wildcard {
        std::string pattern;
        std::string needle;  // text that is in every match, which spares most calls of fnmatch
        MatchRules rules;
        size_t index;

        bool matches(std::string_view name) const;
    };

    std::vector<Literals> literals_;
    std::vector<Wildcard> wildcards_;
    size_t size_ = 0;
};

}  // namespace ac::tarx
