// Trees to copy, and all that can be said of one afterwards.
#pragma once

#include "tests/support/random_tree.h"

namespace ac::test {

// A line for each file: its type, mode, owner, data, holes, time unless that is recent, extended
// attributes, and the first name of its inode.
Strings manifest(const std::string& directory);

struct TreeKind {
    size_t size = 12;
    // And ACLs. It then has no set-ID bits and no written zeros, on which releases of cp differ.
    bool attributes = false;
};

// Makes the directory ROOT, from so few names that two such trees collide in every way. A symbolic
// link leads at most two levels up. Returns the paths below ROOT.
Strings make_colliding_tree(const std::string& root, Random& random, const TreeKind& kind);

// Any mix of GNU's options.
Strings random_cp_options(Random& random);

// The lines that only one of them has.
std::string difference(const Strings& expected, const Strings& got);

}  // namespace ac::test
