// The lines of -t and -v.
#pragma once

#include "utils/tarx/archive/member.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

struct ListingSettings {
    unsigned verbosity = 0;  // 1 for names, 2 for long lines, 3 for attributes too
    bool numeric_owner = false;
    bool full_time = false;
    bool utc = false;
    bool xattrs = false;
    bool acls = false;
    bool selinux = false;
};

class Listing {
  public:
    Listing(const ListingSettings& settings, Quoting quoting);

    // Appends MEMBER's lines, with NAME in place of its own.
    void append(std::string& out, const Member& member, std::string_view name);
};

}  // namespace ac::tarx
