#include "common/run/mode.h"

#include "libanycall/mode_names.h"

namespace ac {

std::string_view name_of(Mode mode) { return ac_mode_names[static_cast<size_t>(mode)].name; }

std::optional<Mode> mode_named(std::string_view name) {
    const int found = ac_find_mode(std::string(name).c_str());
    if (found < 0) return std::nullopt;
    return static_cast<Mode>(found);
}

Unavailable::Unavailable(Obstacle obstacle)
    : Error("mode " + std::string(name_of(obstacle.mode)) + " is not available: " + obstacle.cause +
            "; " + obstacle.remedy),
      obstacle_(std::move(obstacle)) {}

}  // namespace ac
