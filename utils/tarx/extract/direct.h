// The rare changes that the reading thread makes by itself, once the plan is drained. Like a
// script, they follow no symlink. Each returns 0 or an errno.
#pragma once

#include <sys/stat.h>

#include <functional>

#include "common/io/descriptors.h"
#include "utils/tarx/archive/member.h"
#include "utils/tarx/extract/place.h"

namespace ac::tarx {

// The leaf "." is only emptied, if RECURSIVE. Each directory goes to BEFORE_EMPTYING first.
int remove_now(const Place& directory, const std::string& leaf, bool recursive,
               const std::function<void(const Place&)>& before_emptying);

int change_mode_now(const Place& place, uint32_t mode);

// For a member that cannot be opened.
int set_attribute_now(const Place& directory, const std::string& leaf,
                      const ExtendedAttribute& attribute);

// These three return no errno.
UniqueFd open_to_read(const Place& directory);
bool is_directory_now(const Place& place);
// Empty if it has none.
std::string get_attribute_now(const Place& directory, const char* name);

}  // namespace ac::tarx
