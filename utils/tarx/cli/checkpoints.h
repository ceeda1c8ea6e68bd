// --checkpoint and --totals, which count the archive in records.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "utils/tarx/messages.h"

namespace ac::tarx {

struct CheckpointAction {
    enum class Type { dot, announce, echo, totals };
    Type type;
    std::string text;  // to echo
};

// The value of --checkpoint-action. Throws Error or UsageError.
CheckpointAction parse_checkpoint_action(std::string_view text);

struct CheckpointSettings {
    uint64_t interval = 0;  // in records; 0 for no checkpoints
    std::vector<CheckpointAction> actions;
    bool writes = false;  // or else the archive is read
};

class Checkpoints {
  public:
    Checkpoints(CheckpointSettings settings, size_t record_size, Messages& messages);

    // The archive has been read up to POSITION. Cheap unless a checkpoint is due.
    void reach(uint64_t position) {
        while (position > due_) act();
    }
    // The SIZE bytes of data at POSITION are not wanted, and the input can seek. GNU does not count
    // the records that it seeks over.
    void seek_over(uint64_t position, uint64_t size);
    // At the end of the archive, which is at POSITION.
    void finish(uint64_t position, bool totals);

  private:
    void act();
    void postpone(uint64_t records);
    std::string expand(std::string_view text) const;
    std::string amount(uint64_t bytes) const;
    void say_totals(uint64_t bytes);
    double seconds() const;

    CheckpointSettings settings_;
    size_t record_size_;
    Messages& messages_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    uint64_t number_ = 0;  // of the last checkpoint
    uint64_t due_;         // where the record starts that brings the next
};

}  // namespace ac::tarx
