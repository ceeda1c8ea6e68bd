// The steps that any thread may take: those that change nothing but the File and a string.
#pragma once

#include "utils/findx/expression.h"

namespace ac::findx {

// The others act on the world, or depend on what came before them.
bool runs_on_any_thread(const Primary& primary);

// Appends to OUT what it has for standard output.
bool evaluate(const Primary& primary, File& file, std::string& out);

}  // namespace ac::findx
