// Shell patterns, one at a time. glob_set.h has lists of them.
#pragma once

#include <fnmatch.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ac::fs {

// The match of tar and find, which is libc's: what does not match as characters of the locale may
// still match as bytes. FLAGS are fnmatch's.
bool glob_matches(const char* pattern, std::string_view text, int flags = 0);

// The match of du and ls: only as characters, so never of text that is invalid in the locale's
// encoding. PATTERN must be valid.
bool glob_matches_characters(const std::string& pattern, std::string_view text, int flags = 0);
bool is_valid_text(std::string_view text);

// The match of ls -I, for a name without slashes. No wildcard matches a leading '.'.
bool matches_file_name(const std::string& pattern, std::string_view name);

// The one string that `pattern` matches, if it has no wildcards. A final backslash is itself.
std::optional<std::string> as_literal(std::string_view pattern);

// The patterns in a file with one a line. Trailing white space is dropped and blank lines are
// skipped. As in GNU, there are no comments, and a byte-order mark is part of the first pattern.
std::vector<std::string_view> pattern_lines(std::string_view content);

}  // namespace ac::fs
