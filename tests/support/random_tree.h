// Seeded trees with everything that is awkward in them.
#pragma once

#include <random>

#include "tests/support/command.h"
#include "tests/support/temp_dir.h"

namespace ac::test {

class Random {
  public:
    // $ANYCALL_TEST_SEED gives each SEED other numbers.
    explicit Random(unsigned seed);

    size_t below(size_t limit) { return engine_() % limit; }
    bool one_in(size_t n) { return below(n) == 0; }
    const auto& pick(const auto& choices) { return choices[below(std::size(choices))]; }

  private:
    std::mt19937_64 engine_;
};

// How many rounds a seeded comparison makes: USUAL, fewer in the VM, or $ANYCALL_TEST_ROUNDS.
unsigned rounds(unsigned usual);

// Fills DIR with about SIZE entries: files of many sizes, sparse ones, hard links, FIFOs, symbolic
// links that dangle or loop, odd names, times and modes, and directories that `nobody` cannot
// read or search. Returns their paths. Access times lie in the future, so reading changes none.
Strings make_random_tree(const TempDir& dir, Random& random, size_t size);

// Makes NAME/PART/PART/... with LEVELS parts, and calls EACH with every level's descriptor.
void make_deep_tree(const TempDir& dir, const std::string& name, const std::string& part,
                    size_t levels, const std::function<void(int)>& each);

}  // namespace ac::test
