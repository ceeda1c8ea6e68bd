// What the keywords of a pax extended header mean.
#pragma once

#include <optional>
#include <string_view>

#include "utils/tarx/archive/member.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

// The values of one header. They point into its text.
struct PaxValues {
    using Text = std::optional<std::string_view>;
    using Number = std::optional<uint64_t>;

    Text name, sparse_name, link, user, group;
    Text access_acl, default_acl, security_context, volume_label;
    Number uid, gid, size, sparse_size, sparse_version;
    std::optional<timespec> modified, accessed, changed;
    bool has_long_name = false;  // one that is past the limit, and has been cut

    // Overrides what MEMBER has, except for its sizes.
    void apply(Member& member) const;
};

// Whether the value of this keyword makes any difference to us.
bool uses_value(std::string_view key);

// A member's own header. Its extended attributes and sparse map go straight to MEMBER.
PaxValues parse_extended_header(std::string_view text, Member& member, Messages& messages);

// A global header, which has no use for those, and draws no warning for an unknown keyword.
PaxValues parse_global_header(std::string_view text, Messages& messages);

}  // namespace ac::tarx
