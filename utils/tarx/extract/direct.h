// The rare changes that the reading thread makes by itself, once the plan is drained. Like a
// script, they follow no symlink. Each returns 0 or an errno.
#pragma once

#include <sys/stat.h>

#include <functional>

#include "common/fs/ops/anchored_path.h"
#include "common/io/descriptors.h"
#include "utils/tarx/archive/member.h"

namespace ac::tarx {

// The leaf "." is only emptied, if RECURSIVE. Each directory goes to BEFORE_EMPTYING first.
int remove_now(const fs::AnchoredPath& directory, const std::string& leaf, bool recursive,
               const std::function<void(const fs::AnchoredPath&)>& before_emptying);

int rename_now(const fs::AnchoredPath& directory, const std::string& from, const std::string& to);

// All but "." and "..".
int for_each_name_now(const fs::AnchoredPath& directory,
                      const std::function<void(std::string_view)>& take);

int change_mode_now(const fs::AnchoredPath& at, uint32_t mode);

// For a member that cannot be opened.
int set_attribute_now(const fs::AnchoredPath& directory, const std::string& leaf,
                      const fs::ExtendedAttribute& attribute);

// These three return no errno.
UniqueFd open_to_read(const fs::AnchoredPath& directory);
bool is_directory_now(const fs::AnchoredPath& at);
// Empty if it has none.
std::string get_attribute_now(const fs::AnchoredPath& directory, const char* name);

}  // namespace ac::tarx
