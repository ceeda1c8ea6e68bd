// Some file systems take several spellings for one name.
#pragma once

#include <string_view>

#include "common/fs/ops/anchored_path.h"

namespace ac::tarx {

constexpr char fold_ascii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }

// Whether fold_ascii gives every spelling of PATH the same bytes. It does not for Unicode's cases
// and normal forms, nor for FAT's short names and the dots and blanks that it drops.
bool is_simply_spelled(std::string_view path);

// Whether the file system may be such a one in DIRECTORY. When in doubt, yes.
bool may_fold_names(const fs::AnchoredPath& directory);

}  // namespace ac::tarx
