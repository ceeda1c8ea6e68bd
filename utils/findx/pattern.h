// Shell patterns and regular expressions. Set the locale first.
#pragma once

#include <regex.h>

#include <string>
#include <string_view>

namespace ac::findx {

// Wildcards match '/' and a leading '.'. What is invalid in the locale's encoding matches as bytes.
class Glob {
  public:
    Glob(std::string pattern, bool ignores_case);

    bool matches(std::string_view text) const;

    // The bytes that every match starts and ends with, unless case is ignored.
    const std::string& head() const { return head_; }
    const std::string& tail() const { return tail_; }
    bool ignores_case() const { return ignores_case_; }
    // What lies between those two.
    enum class Middle { nothing, star, text_between_stars, other };
    Middle middle() const { return middle_; }

  private:
    std::string pattern_;
    std::string head_;
    std::string tail_;
    std::string inner_;
    Middle middle_ = Middle::other;
    bool ignores_case_;
    bool is_valid_;
};

// The syntax that -regextype names. Throws Error.
reg_syntax_t regex_syntax(std::string_view name);

// For one thread at a time: glibc locks it while it matches.
class Regex {
  public:
    // Throws Error.
    Regex(const std::string& pattern, reg_syntax_t syntax);
    ~Regex() { regfree(&buffer_); }
    Regex(const Regex&) = delete;
    Regex& operator=(const Regex&) = delete;

    // Whether it matches all of TEXT.
    bool matches(std::string_view text);

  private:
    re_pattern_buffer buffer_{};
};

}  // namespace ac::findx
