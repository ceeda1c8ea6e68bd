#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ac::fs {

// The patterns of one file in the format of gitignore(5). They match bytes, in any locale.
class IgnoreRules {
  public:
    IgnoreRules() = default;
    IgnoreRules(std::string_view content, bool ignores_case) : ignores_case_(ignores_case) {
        add_file(content);
    }
    // Its rules win over those so far.
    void add_file(std::string_view content);

    bool empty() const { return rules_.empty(); }
    // Whether any of them looks at more of a path than its last name.
    bool needs_path() const { return needs_path_; }

    // Whether the last rule that matches ignores it; nothing if none matches. PATH starts in the
    // file's directory.
    std::optional<bool> verdict(std::string_view path, bool is_directory) const;

  private:
    // What one name must be.
    struct Component {
        std::string pattern;
        // Bytes without a meaning at each end, which rule most names out.
        size_t head = 0;
        size_t tail = 0;
        bool is_any_depth = false;  // **
    };
    struct Rule {
        std::vector<Component> components;
        bool is_anchored = false;
        bool is_negated = false;
        bool only_directories = false;
    };

    void add(std::string_view line);
    bool matches(const Component& component, std::string_view name) const;
    bool matches(const Rule& rule, std::string_view path) const;

    std::vector<Rule> rules_;
    bool ignores_case_ = false;
    bool needs_path_ = false;
};

}  // namespace ac::fs
