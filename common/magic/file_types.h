// The kinds of file that --type knows.
#pragma once

#include "common/magic/patterns.h"

namespace ac::magic {

// Returns false if no kind has that name.
bool add_signatures(std::string_view type, std::vector<Signature>& signatures);

// Those of every kind, each with its type.
std::vector<Signature> all_signatures();

// "7z, ar, bzip2, ..."
std::string type_names();

}  // namespace ac::magic
