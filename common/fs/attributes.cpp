#include "common/fs/attributes.h"

#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>

#include "bpf/walk_attributes.h"
#include "libanycall/host.h"

namespace ac::fs {
namespace {

// Makes a list of only the names that matter, and returns its length.
long list_by_asking(const char* path, int flags, char* list) {
    char* end = list;
    for (const char* name : {"system.posix_acl_access", "system.posix_acl_default",
                             "system.nfs4_acl", "security.capability", "security.selinux"}) {
        if (ac_native_xattr(AT_FDCWD, path, flags, name, nullptr, 0) > 0)
            end = stpcpy(end, name) + 1;
    }
    return end - list;
}

}  // namespace

Attributes read_attributes(const std::string& path, bool follow,
                           std::forward_list<std::string>& strings) {
    thread_local const auto window = std::make_unique<walk_window>();
    ac_run run = {window.get(), reinterpret_cast<__u64>(window.get())};
    // Calls take their arguments from the window.
    char* name = window->names;
    name[path.copy(name, PATH_MAX)] = '\0';
    const int flags = follow ? 0 : AT_SYMLINK_NOFOLLOW;

    walk_entry entry{};
    for (bool done = false; !done;) {
        window->text_bytes = 0;
        long listed = walk_list_attributes(&run, AT_FDCWD, name, flags);
        if (listed == -E2BIG) listed = list_by_asking(name, flags, window->attribute_list.names);
        done = walk_read_attributes(&run, AT_FDCWD, name, flags, listed, &entry);
    }
    Attributes attributes = {entry.attributes, entry.attribute_error};
    if ((entry.attributes & WALK_HAS_CONTEXT) != 0) {
        attributes.context = strings.emplace_front(window->text).c_str();
    }
    return attributes;
}

}  // namespace ac::fs
