// Sets the metadata of directories on the planning thread, many in one script.
#pragma once

#include "common/fs/ops/metadata.h"
#include "common/fs/ops/plan.h"

namespace ac::fs {

class MetadataScript {
  public:
    // Gets each operation that failed, with the attribute's name if it has one.
    using OnFailure = std::function<void(const unpack_op& op, std::string_view attribute)>;

    explicit MetadataScript(Plan& plan) : plan_(plan) {}

    // Attributes are set only if it CAN_OPEN. Any part of the work may be left for run().
    void change(const AnchoredPath& at, bool can_open, const Metadata& metadata,
                OnFailure on_failure);
    void run();

    // For add_metadata().
    void add(const unpack_op& op);
    void set_attribute(std::string_view name, std::string_view value);

  private:
    struct Change {
        size_t first_op;
        OnFailure on_failure;
    };

    void continue_in_next();

    Plan& plan_;
    Script script_;
    ResumeState state_;
    std::vector<Change> changes_;
};

}  // namespace ac::fs
