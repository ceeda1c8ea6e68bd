#include "common/run/mode.h"

#include <algorithm>
#include <array>

namespace ac {
namespace {

constexpr std::array<std::string_view, 6> names = {"auto",  "anycall", "uring",
                                                   "burst", "sys",     "libc"};

}  // namespace

std::string_view name_of(Mode mode) { return names.at(static_cast<size_t>(mode)); }

std::optional<Mode> mode_named(std::string_view name) {
    if (name == "sys-burst") return Mode::burst;
    const auto* found = std::ranges::find(names, name);
    if (found == names.end()) return std::nullopt;
    return static_cast<Mode>(found - names.begin());
}

Unavailable::Unavailable(Obstacle obstacle)
    : Error("mode " + std::string(name_of(obstacle.mode)) + " is not available: " + obstacle.cause +
            "; " + obstacle.remedy),
      obstacle_(std::move(obstacle)) {}

}  // namespace ac
