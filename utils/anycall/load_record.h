// What the last load found out: why the built-in programs failed, and whether the verifier is
// sound. At boot nobody is there to read that, so it is kept, until the next boot, for
// `anycall status`.
#pragma once

#include <string>

namespace ac::admin {

// None of these fails: a load must not depend on its record.
void record_load_failure(const std::string& cause);
void forget_load_failure();
void record_verifier(bool is_flawed);

// Empty if there is none.
std::string last_load_failure();
bool verifier_was_flawed();

constexpr const char* verifier_flaw =
    "this kernel's verifier accepts a loop that writes out of bounds, so only the built-in "
    "programs can be loaded; Linux 6.7 and later 6.6 releases have the fix";

}  // namespace ac::admin
