// What a directory's own files say to leave out: tags, and lists of patterns such as .gitignore.
#pragma once

#include <regex.h>

#include <memory>

#include "utils/tarx/select/name_list.h"

namespace ac::tarx {

// Of the OPTIONS, the last whose tag the directory FD has, or null.
const NameArgument* find_tag(int fd, std::span<const NameArgument> options);
std::string tag_name(const NameArgument& option);

// The patterns of one directory. They hold for all that is beneath it.
class IgnoreRules {
  public:
    // Reads the files that OPTIONS name, in the directory FD.
    IgnoreRules(int fd, std::span<const NameArgument> options);

    bool empty() const { return files_.empty(); }
    bool excludes(std::string_view path) const;

  private:
    struct Rule {
        fs::GlobSet glob;
        std::shared_ptr<regex_t> regex;
        bool keeps = false;
    };
    using Rules = std::vector<Rule>;

    void read(int fd, const std::string& file);
    static void add(Rules& rules, std::string_view pattern, bool is_regex, bool keeps);

    std::vector<Rules> files_;
};

}  // namespace ac::tarx
