// A copy's times, owner and permissions, in an order that never opens it to the wrong people.
#pragma once

#include "utils/cpx/attributes.h"

namespace ac::cpx {

// One source and its destination.
struct Copy {
    Location from;
    Location to;
    Stat source{};
    Stat dest{};  // once it exists
    Attributes attributes;

    bool is_new = true;
    bool may_have_acl = true;  // the destination, of its own or by inheritance
    mode_t withheld = 0;       // permissions that it was made without
    bool widened = false;      // its owner has more permissions than it is to keep
    std::optional<Location> backup;
};

// What others must not have until the owner and the ACL are right.
mode_t permissions_to_withhold(const Settings& settings, const Copy& copy);

// Before anything goes into a destination that exists: takes from others the right to read, if
// they will lose it anyway. Returns whether it did.
bool restrict_early(const Settings& settings, const Copy& copy, int fd);

// Each returns 0 or an errno, and follows no symbolic link.
int change_times(const Node& node, const Stat& source);
int change_mode(const Node& node, mode_t mode);
// If it may not give the file away, it tries the group alone.
int change_owner(const Node& node, const Stat& source);

// The source's ACLs, and MODE.
bool copy_permissions(Report& report, const Copy& copy, const Node& from, const Node& to,
                      mode_t mode);

// Only root is expected to succeed.
bool is_excused_from_owning(const Settings& settings, int error);

// All that the settings ask for. A descriptor is -1 unless the file is open.
bool set_metadata(const Settings& settings, Report& report, const Copy& copy, int from_fd,
                  int to_fd);

}  // namespace ac::cpx
