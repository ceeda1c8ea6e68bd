// --checkpoint and --totals, which count the archive in records.
#pragma once

#include <cstdint>

#include "utils/tarx/messages.h"

namespace ac::tarx {

struct CheckpointSettings {};

class Checkpoints {
  public:
    Checkpoints(const CheckpointSettings& settings, size_t record_size, Messages& messages);

    // The archive has been read up to POSITION. Cheap unless a checkpoint is due.
    void reach(uint64_t position);
    // At the end of the archive, which is at POSITION.
    void finish(uint64_t position, bool totals);
};

}  // namespace ac::tarx
