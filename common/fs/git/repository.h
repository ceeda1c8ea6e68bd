// What a git repository says about ignoring. It is read here and not by running git, because a
// stranger's repository can make git run a program.
#pragma once

#include <memory>

#include "common/fs/git/ignore_rules.h"

namespace ac::fs {

// Empty unless PATH is a regular file that can be read. No other kind is opened.
std::string read_regular_file(int directory, const std::string& path, bool follow = true);

class GitRepository {
  public:
    // The one whose top is PREFIX, which is empty or ends with a slash, beneath DIRECTORY; or null.
    static std::shared_ptr<const GitRepository> at(int directory, const std::string& prefix);
    // One with only the user's settings.
    GitRepository();
    GitRepository(int directory, const std::string& top, const std::string& git_dir);

    bool ignores_case() const { return ignores_case_; }
    // info/exclude and core.excludesFile.
    const IgnoreRules& rules() const { return rules_; }
    bool tracks_any() const { return !tracked_.empty(); }
    // Whether the index has PATH, or anything beneath it.
    bool tracks(std::string_view path) const;

  private:
    void read_user_config();
    void read_config(int directory, const std::string& path, unsigned depth = 0);
    void read_index(int directory, const std::string& git_dir);

    bool ignores_case_ = false;
    size_t hash_bytes_ = 20;
    std::string excludes_file_;
    IgnoreRules rules_;
    std::vector<std::string> tracked_;  // sorted
};

}  // namespace ac::fs
