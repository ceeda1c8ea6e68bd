// The GNU tools that ours are compared with.
#pragma once

#include <string>

namespace ac::test {

// The path of NAME from GNU coreutils 9.11 or findutils 4.10, or empty if that is not installed. It
// is looked for in $ANYCALL_REFERENCE, then in the build's reference/bin, where scripts/test puts
// it.
std::string reference(const std::string& name);

}  // namespace ac::test

#define REQUIRE_REFERENCE(name)            \
    if (ac::test::reference(name).empty()) \
    GTEST_SKIP() << "GNU " << (name) << " is not installed; see docs/testing.md"
