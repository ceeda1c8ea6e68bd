// Reading one directory outside a walk.
#pragma once

#include <functional>
#include <string_view>

#include "common/io/descriptors.h"

namespace ac {

// Gives TAKE the directory's descriptor and each name but . and .., until it returns an errno.
// Returns that, or 0, or the errno of the reading. If FD did not open, that is the present errno.
int for_each_name(UniqueFd fd, const std::function<int(int, std::string_view)>& take);

// 0 if the directory is empty, ENOTEMPTY, or the errno that hides the answer.
inline int check_empty(UniqueFd fd) {
    return for_each_name(std::move(fd), [](int, std::string_view) { return ENOTEMPTY; });
}

}  // namespace ac
