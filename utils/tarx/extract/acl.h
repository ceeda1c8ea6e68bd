// POSIX ACLs as the extended attributes that the kernel takes. libacl keeps that form to itself,
// and a script needs it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ac::tarx {

constexpr const char* access_acl_name = "system.posix_acl_access";
constexpr const char* default_acl_name = "system.posix_acl_default";

// The value that removes an ACL. Linux 6.1 refuses one of no bytes.
std::string empty_acl();

// From the text in a pax header. Nothing if it is malformed or names an unknown account. An empty
// text gives empty_acl().
std::optional<std::string> encode_acl(std::string_view text);

}  // namespace ac::tarx
