// Why the last load of the built-in programs failed. At boot nobody is there to read the error, so
// it is kept, until the next boot, for `anycall status`.
#pragma once

#include <string>

namespace ac::admin {

// Neither of these fails: a load must not depend on its record.
void record_load_failure(const std::string& cause);
void forget_load_failure();

// Empty if there is none.
std::string last_load_failure();

}  // namespace ac::admin
