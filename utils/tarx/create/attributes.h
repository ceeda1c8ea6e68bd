// A file's extended attributes, and the ACLs and the security context among them.
#pragma once

#include "utils/tarx/create/item.h"

namespace ac::tarx {

// Those that --xattrs, --acls and --selinux ask for. Any thread may call this.
void read_attributes(Item& item, const Settings& settings);

// Puts them in MEMBER, in the forms that an archive has.
void store_attributes(const Item& item, const ExtractSettings& settings, Member& member);

}  // namespace ac::tarx
