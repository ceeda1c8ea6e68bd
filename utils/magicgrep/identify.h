// --identify: what each selected file is.
#pragma once

#include "common/magic/matcher.h"
#include "utils/magicgrep/chunk.h"
#include "utils/magicgrep/settings.h"

namespace ac::magicgrep {

// For one thread.
class Identifier {
  public:
    explicit Identifier(const Settings& settings);

    // Scans the chunk's SELECTED paths for every type, which replaces their results.
    void scan(Chunk& chunk, std::span<const unsigned> selected) const;
    // For one of those that has no error. Appends its line, without the end.
    void append_line(Chunk& chunk, unsigned index, std::string& text);

  private:
    bool json_;
    std::vector<std::string_view> type_of_word_;
    std::unique_ptr<magic_rules> rules_ = std::make_unique_for_overwrite<magic_rules>();
    // The program has no room for names, so a script's first line is read again.
    magic::Matcher any_interpreter_{{.interpreters = {"*"}}};
};

}  // namespace ac::magicgrep
