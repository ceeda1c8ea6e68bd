#pragma once

#include <string>
#include <vector>

#include "common/io/descriptors.h"
#include "common/run/job.h"
#include "common/run/window.h"
#include "kernel/uapi.h"

namespace ac {

std::string kernel_release();
// Empty if the running kernel is new enough for the module.
std::string why_kernel_is_too_old();
bool module_is_loaded();

anycall_program_id program_id(std::string_view name, uint64_t hash);

// /dev/anycall, which all of a process's threads share. Whatever fails throws Unavailable, with
// the cause and the remedy.
class Device {
  public:
    Device();

    int fd() const { return fd_.get(); }
    anycall_info info() const;
    std::vector<anycall_program_id> programs() const;

    // That the module would run programs for this thread. Returns its ANYCALL_CALLER_* flags.
    uint32_t check_caller() const;
    // That this very build of the program is registered, and granted to this user.
    void check_program(const ac_program& program) const;

    uint32_t pin(const Window& window) const;
    // Counts it against the program's grant at once, so that a run cannot fail for that.
    uint32_t pin(const Window& window, const ac_program& program) const;
    void unpin(uint32_t window) const;
    // One transition.
    ac_status run(const ac_program& program, uint32_t window, Counts& counts) const;

  private:
    UniqueFd fd_;
};

}  // namespace ac
