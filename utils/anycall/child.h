// The command that trace or advise watches.
#pragma once

#include <span>

#include "common/io/descriptors.h"

namespace ac::admin {

// A child that runs the command once it is released, and gives up if this object ends first.
class HeldChild {
  public:
    // Throws Error.
    explicit HeldChild(std::span<const std::string_view> command);

    pid_t pid() const { return pid_; }
    // From here on this process outlasts the terminal's signals, which the command gets too.
    void release();

  private:
    UniqueFd gate_;
    pid_t pid_;
};

// As a shell would give it.
int exit_status_of(int wait_status);

// Nothing if NAME is empty. Throws Error.
UniqueFd create_report(const std::string& name);

}  // namespace ac::admin
