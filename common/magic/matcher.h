#pragma once

#include <memory>

#include "common/magic/patterns.h"

namespace ac::magic {

// Tries one file at a time, with plain system calls, for one thread. Like the program, it opens
// only regular files, and follows links.
class Matcher {
  public:
    // Throws as compile() does.
    explicit Matcher(const Patterns& patterns);

    // MAGIC_MATCH, MAGIC_MISS or a negative errno.
    int match(int directory, std::string_view path);
    // After a match of one of Patterns::interpreters: the name that the #! line has.
    std::string_view interpreter() const;

  private:
    std::unique_ptr<magic_window> window_;
};

}  // namespace ac::magic
