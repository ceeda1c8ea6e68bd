// Evaluates a batch on the thread that read it, as far as any thread may.
//
// An entry that is then done with is dropped, and what it printed goes with the next that stays. So
// the thread that prints sees little more than directories.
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

}  // namespace ac::findx
