#pragma once

#include <cstdint>

namespace ac {

// For a value that is not negative. With lround, a tool would load libm at every start.
constexpr uint64_t rounded(double value) { return (static_cast<uint64_t>(2 * value) + 1) / 2; }

static_assert(rounded(0.49) == 0 && rounded(0.5) == 1 && rounded(2.49) == 2 && rounded(2.5) == 3);

}  // namespace ac
