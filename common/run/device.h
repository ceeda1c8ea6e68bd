#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/io/descriptors.h"
#include "common/run/backends.h"
#include "common/run/mode.h"
#include "common/run/window.h"
#include "libanycall/device.h"

namespace ac {

anycall_program_id program_id(std::string_view name, uint64_t hash);

// libanycall's device, which all of a process's threads share. Whatever fails throws Unavailable.
class Device {
  public:
    Device();
    // Adds to OBSTACLES and returns null instead: a first exception costs a small job 0.1 ms.
    static std::shared_ptr<const Device> open_if_possible(std::vector<Obstacle>& obstacles);

    int fd() const { return fd_.get(); }
    anycall_info info() const;
    std::vector<anycall_program_id> programs() const;

    void check_caller(bool demanded) const;
    void check_program(const ac_program& program) const;

    uint32_t pin(const Window& window, const ac_program* program) const;
    void unpin(uint32_t window) const { ac_device_unpin(fd(), window); }
    ac_status run(const ac_program& program, uint32_t window, Counts& counts) const;

  private:
    explicit Device(UniqueFd fd) : fd_(std::move(fd)) {}

    UniqueFd fd_;
};

}  // namespace ac
