#pragma once

#include "common/io/record_reader.h"
#include "utils/magicgrep/chunk.h"
#include "utils/magicgrep/exclusions.h"

namespace ac::magicgrep {

// The list of paths on standard input.
class PathList {
  public:
    PathList(char delimiter, const Exclusions& exclusions);

    // Adds paths until the chunk is full or no more have arrived; it waits only while the chunk is
    // empty. Returns false when the list is over.
    bool fill(Chunk& chunk);

  private:
    void add_line(Chunk& chunk, std::string_view line);
    Problem bad_line(std::string_view fault) const;

    char delimiter_;
    const Exclusions& exclusions_;
    RecordReader reader_;
    bool abandoned_ = false;
};

}  // namespace ac::magicgrep
