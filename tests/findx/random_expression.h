// Seeded expressions for the trees of make_random_tree.
#pragma once

#include "tests/support/random_tree.h"

namespace ac::test {

struct ExpressionChoices {
    Strings paths;             // of the tree
    std::string regular_file;  // GNU opens the file of -samefile, and would wait at a FIFO
    Strings extra_actions;     // each is split at spaces
    // Whether the tree is the very one that GNU has seen, with its inode numbers and change times.
    bool same_tree = true;
};

// Fills TREE with about SIZE entries.
ExpressionChoices choices_for(const TempDir& tree, Random& random, size_t size);

Strings random_expression(Random& random, const ExpressionChoices& choices);

}  // namespace ac::test
