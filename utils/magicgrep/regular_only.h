// OPENAT2_REGULAR and its errno, EFTYPE, which are newer than most systems' headers.
#pragma once

#include <cstdint>

namespace ac::magicgrep {

constexpr uint64_t regular_only = uint64_t{1} << 32;
constexpr int wrong_file_type = 134;

}  // namespace ac::magicgrep
