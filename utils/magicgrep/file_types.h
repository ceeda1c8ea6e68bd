// The kinds of file that --type knows.
#pragma once

#include "utils/magicgrep/patterns.h"

namespace ac::magicgrep {

// Returns false if no kind has that name.
bool add_signatures(std::string_view type, std::vector<Signature>& signatures);

// "7z, ar, bzip2, ..."
std::string type_names();

}  // namespace ac::magicgrep
