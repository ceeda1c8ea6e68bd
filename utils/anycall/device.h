#pragma once

#include <string_view>
#include <vector>

#include "common/io/descriptors.h"
#include "common/run/backends.h"
#include "common/run/mode.h"
#include "common/run/window.h"
#include "libanycall/device.h"

namespace ac {

anycall_program_id program_id(std::string_view name, uint64_t hash);

// An open device, for asking the module and for testing it. Whatever fails throws Unavailable.
class Device {
  public:
    Device();

    int fd() const { return fd_.get(); }
    anycall_info info() const;
    std::vector<anycall_program_id> programs() const;

    uint32_t pin(const Window& window, const ac_program* program) const;
    void unpin(uint32_t window) const { ac_device_unpin(fd(), window); }
    ac_status run(const ac_program& program, uint32_t window, Counts& counts) const;

  private:
    UniqueFd fd_;
};

}  // namespace ac
