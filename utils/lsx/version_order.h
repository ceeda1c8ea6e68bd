#pragma once

#include <string_view>

namespace ac::lsx {

// The order of `ls -v`, by the rules in the coreutils manual. Negative if A comes first. Different
// names can be equal, as a1 and a01 are.
int compare_versions(std::string_view a, std::string_view b);

}  // namespace ac::lsx
