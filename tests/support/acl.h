#pragma once

#include <cstdint>

namespace ac::test {

// A value for system.posix_acl_access: read for user 5, beside the three entries that every ACL
// has, and the mask.
inline constexpr uint32_t posix_acl[] = {2,   0x60001, ~0U, 0x40002, 5,  0x40004,
                                         ~0U, 0x40010, ~0U, 0x40020, ~0U};

}  // namespace ac::test
