// File modes as chmod takes them: 644, u+x, go=u-w,+t.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string_view>

namespace ac {

// The permission bits that TEXT makes of those in MODE, or nothing if it is invalid. MODE's type
// matters for X, and because a directory keeps its set-id bits unless they are named. UMASK holds
// for clauses that name nobody.
std::optional<mode_t> changed_mode(std::string_view text, mode_t mode, mode_t umask);

}  // namespace ac
