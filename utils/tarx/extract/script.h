// The operations of one job, gathered outside the window so that any thread can run them.
#pragma once

#include <forward_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bpf/unpack.h"
#include "common/run/job.h"
#include "utils/tarx/extract/place.h"

namespace ac::tarx {

// What a script passes to the one that goes on with its last member.
struct Handover {
    unpack_member member = {.fd = -1};
    // Copying by buffer leaves the file position behind, so no later script may go back to it.
    uint32_t copier = UNPACK_BY_RANGE;
};

class Script {
  public:
    bool has_room(size_t ops, size_t text) const {
        return ops_.size() + ops < UNPACK_MAX_OPS && text_.size() + text <= UNPACK_TEXT_BYTES;
    }

    // CODE is UNPACK_ENTER or UNPACK_ENTER_SOURCE. Adds nothing if the script is there already.
    void enter(unpack_code code, const Place& directory);
    // Returns the offset of a copy in the script's text.
    uint32_t keep(std::string_view text);
    void add(const unpack_op& op) { ops_.push_back(op); }
    // Keeps a copy of both.
    void set_attribute(std::string_view name, std::string_view value);
    size_t value_bytes() const { return value_bytes_; }

    // Leaves the results in ops().
    void run(Job& job, int archive, Handover& handover);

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
    Place entered_[2];
};

}  // namespace ac::tarx
