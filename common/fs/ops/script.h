// The operations of one run of `unpack`, gathered outside the window so that any thread can run
// them.
#pragma once

#include <forward_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bpf/unpack.h"
#include "common/fs/ops/anchored_path.h"
#include "common/io/descriptors.h"
#include "common/run/job.h"

namespace ac::fs {

// What a script passes to the one that goes on with its last file.
struct ResumeState {
    UniqueFd fd;  // stands for the one in `file`, so that a script that never runs leaks nothing
    unpack_file file{};
    // Copying by buffer leaves the file position behind, so no later script may go back to it.
    uint32_t copier = UNPACK_BY_RANGE;
};

class Script {
  public:
    bool has_room(size_t ops, size_t text) const {
        return ops_.size() + ops < UNPACK_MAX_OPS && text_.size() + text <= UNPACK_TEXT_BYTES;
    }

    // CODE is UNPACK_ENTER or UNPACK_ENTER_SOURCE. Adds nothing if the script is there already.
    void enter(unpack_code code, const AnchoredPath& directory);
    // Returns the offset of a copy in the script's text.
    uint32_t keep(std::string_view text);
    void add(const unpack_op& op) { ops_.push_back(op); }
    // Keeps a copy of both.
    void set_attribute(std::string_view name, std::string_view value);
    size_t value_bytes() const { return value_bytes_; }

    // Leaves the results in ops().
    void run(Job& job, ResumeState& state);

    std::span<const unpack_op> ops() const { return ops_; }
    // Empty unless OP sets one.
    std::string_view attribute_of(const unpack_op& op) const {
        return op.code == UNPACK_ATTRIBUTE ? &text_[op.name] : "";
    }

  private:
    std::vector<unpack_op> ops_;
    std::string text_;
    std::forward_list<std::string> values_;
    size_t value_bytes_ = 0;
    AnchoredPath entered_[2];
};

}  // namespace ac::fs
