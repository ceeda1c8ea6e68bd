#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ac::fs {

// Appends the paths in an index of gitformat-index(5), as far as it is whole. If it is split,
// returns the name of the file with the rest.
std::string append_index_paths(std::string_view index, size_t hash_bytes,
                               std::vector<std::string>& paths);

}  // namespace ac::fs
