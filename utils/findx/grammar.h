// The operators of an expression.
#pragma once

#include <string_view>

#include "utils/findx/expression.h"

namespace ac::findx {

// How deep parentheses may nest, in the expression and in a regular expression.
constexpr size_t max_nesting = 256;

struct Token {
    // The binary operators come first, from the loosest.
    enum Kind { comma, either, both, negation, open, close, operand } kind;
    std::string_view word;
    Primary primary;
};

// Adds DEFAULT_ACTION unless there is an action. Throws Error.
Expression compile(std::vector<Token> tokens, Primary default_action);

}  // namespace ac::findx
