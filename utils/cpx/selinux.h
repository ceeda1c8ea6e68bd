#pragma once

#include <string>

namespace ac::cpx {

constexpr const char* context_attribute = "security.selinux";

// Whether it is enabled.
bool has_selinux();

// For this thread, and those that it starts. Throws Error.
void create_files_with_context(const char* context);

// Gives a file the type that the policy has for its path. Returns 0 or an errno.
int set_default_context(const std::string& path);

}  // namespace ac::cpx
