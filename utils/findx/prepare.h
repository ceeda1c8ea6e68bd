// Evaluates a batch on the thread that read it, as far as any thread may.
//
// An entry that is then done with is dropped, and what it printed goes with the next that stays. If
// none of a directory's stays, the text goes with the visit that leaves the directory. So
// the thread that prints sees little more than directories, and of those only the ones that could
// not be merged into their parents.
#pragma once

#include "utils/findx/settings.h"

namespace ac::findx {

struct PreparedBatch : fs::Prepared {
    // For each entry that stays. Its own text follows that of the dropped entries before it.
    struct Mark {
        uint32_t start;
        uint32_t own_start;
        uint32_t end;
        uint32_t next_step;
    };

    size_t bytes() const override { return text.capacity() + marks.capacity() * sizeof(Mark); }

    std::string text;
    std::vector<Mark> marks;
};

void prepare(fs::DirBatch& batch, const Settings& settings, const fs::WalkOptions& walk);
// Drops each subdirectory that leaves nothing to do but print, and keeps its text in its place.
void merge_subdirectories(fs::DirBatch& batch, const Settings& settings);

}  // namespace ac::findx
