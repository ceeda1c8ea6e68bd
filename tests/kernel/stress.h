// The stress test: several processes each repeat their acts, in a seeded order, all at once.
#pragma once

#include <functional>
#include <vector>

#include "tests/kernel/fixture.h"
#include "tests/support/random_tree.h"

namespace ac::test {

struct Act {
    std::string name;
    // Runs as root. Returns false if it came to nothing, as when the module was not there.
    std::function<bool(Random&)> perform;
};

inline void become_some_user(size_t which) {
    constexpr std::array<uid_t, 3> users = {1001, 1002, nobody};
    become_user(users[which % users.size()], users[which % users.size()]);
}

// Callers of /dev/anycall that do what no tool would.
std::vector<Act> unruly_acts();
// None, unless the kernel can inject faults.
std::vector<Act> failing_acts();

}  // namespace ac::test
