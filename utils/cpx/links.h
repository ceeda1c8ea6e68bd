// Making links, and remembering the files that later ones may have to be linked to.
#pragma once

#include <unordered_map>

#include "utils/cpx/report.h"

namespace ac::cpx {

// These two return 0 or an errno. With REPLACE, a name that is taken is replaced in one step.
int make_symlink(const std::string& text, const Location& to, bool replace);
int read_symlink(const Location& location, std::string& text);

bool make_hard_link(Report& report, const Location& from, const Location& to, bool follow,
                    bool replace, bool says_removed);

// Where a source was first copied to.
class FirstCopies {
  public:
    struct First {
        std::string path;
        std::optional<FileId> directory;  // unless it is an operand's
    };

    const First* find(FileId source) const;
    // Returns the first, unless this is it. DIRECTORY holds TO.
    const First* add(FileId source, const Location& to, std::optional<FileId> directory);
    void forget(FileId source) { firsts_.erase(source); }

  private:
    std::unordered_map<FileId, First, FileIdHash> firsts_;
};

// Replaces whatever TO is. It fails if the path to FIRST leads somewhere else by now.
bool link_to_first(Report& report, const FirstCopies::First& first, const Location& to,
                   bool follow);

}  // namespace ac::cpx
