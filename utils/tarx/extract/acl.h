// POSIX ACLs as the extended attributes that the kernel takes. libacl keeps that form to itself,
// and a script needs it.
#pragma once

#include "utils/tarx/extract/accounts.h"

namespace ac::tarx {

constexpr const char* access_acl_name = "system.posix_acl_access";
constexpr const char* default_acl_name = "system.posix_acl_default";

// From the text in a pax header. Nothing if it is malformed or names an unknown account. An empty
// text gives the value that removes an ACL.
std::optional<std::string> encode_acl(std::string_view text, Accounts& accounts);

}  // namespace ac::tarx
