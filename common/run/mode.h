// The ways to run a job, and what the user asked for.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/io/diagnostics.h"
#include "libanycall/device.h"

namespace ac {

enum class Mode { automatic, anycall, uring, burst, sys, libc, bytecode };

std::string_view name_of(Mode mode);
std::optional<Mode> mode_named(std::string_view name);

struct RunOptions {
    std::optional<Mode> mode;
    bool mode_from_environment = false;
    std::optional<unsigned> threads;
    bool stats = false;
    // The work is often too little to repay opening the device and pinning a window, so auto
    // starts in burst, and looks for a better mode only once the work has proved to be more.
    bool may_be_small = false;
};

// What stands in the way of a mode, and how to clear it.
struct Obstacle {
    Mode mode;
    std::string cause;
    std::string remedy;
};

inline Obstacle kernel_obstacle(const ac_obstacle& obstacle) {
    return {Mode::anycall, obstacle.cause, obstacle.remedy};
}

// An obstacle as the error that it is when its mode was asked for.
class Unavailable : public Error {
  public:
    explicit Unavailable(Obstacle obstacle);
    const Obstacle& obstacle() const { return obstacle_; }

  private:
    Obstacle obstacle_;
};

}  // namespace ac
