#include "utils/tarx/create/attributes.h"

#include <endian.h>
#include <linux/limits.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>

#include <algorithm>
#include <cstring>

#include "bpf/calls.h"
#include "common/fs/accounts.h"
#include "common/fs/glob.h"
#include "common/run/host_run.h"
#include "utils/tarx/archive/header.h"
#include "utils/tarx/extract/acl.h"

namespace ac::tarx {
namespace {

constexpr std::string_view context_name = "security.selinux";

bool is_stored_as_it_is(const std::string& name, const ExtractSettings& settings) {
    const auto matches = [&](const std::string& one) {
        return fs::glob_matches(one.c_str(), name);
    };
    return settings.xattrs && std::ranges::none_of(settings.xattrs_exclude, matches) &&
           (settings.xattrs_include.empty() ||
            std::ranges::any_of(settings.xattrs_include, matches));
}

bool is_wanted_attribute(const std::string& name, const ExtractSettings& settings) {
    return (settings.acls && (name == access_acl_name || name == default_acl_name)) ||
           (settings.selinux && name == context_name) || is_stored_as_it_is(name, settings);
}

std::string acl_line(unsigned tag, uint32_t id, unsigned permissions) {
    std::string line = tag == ACL_USER || tag == ACL_USER_OBJ     ? "user:"
                       : tag == ACL_GROUP || tag == ACL_GROUP_OBJ ? "group:"
                       : tag == ACL_MASK                          ? "mask:"
                                                                  : "other:";
    if (tag == ACL_USER || tag == ACL_GROUP) {
        const auto name = tag == ACL_USER ? fs::user_name(id) : fs::group_name(id);
        // A name that the text form would have to escape goes by its number.
        const bool is_plain = name && name->find_first_of(":, \t\n\r\\#") == std::string::npos;
        line += is_plain ? *name : std::to_string(id);
    }
    line += ':';
    for (unsigned bit = 0; bit < 3; bit++) line += (permissions & 4U >> bit) ? "rwx"[bit] : '-';
    return line + '\n';
}

std::string acl_text(std::string_view value) {
    std::string text;
    posix_acl_xattr_entry entry{};
    for (size_t at = sizeof(posix_acl_xattr_header); at + sizeof entry <= value.size();
         at += sizeof entry) {
        memcpy(&entry, &value[at], sizeof entry);
        text += acl_line(le16toh(entry.e_tag), le32toh(entry.e_id), le16toh(entry.e_perm));
    }
    return text;
}

}  // namespace

void read_attributes(Item& item, const Settings& settings) {
    const ExtractSettings& wanted = settings.extract;
    if (!wanted.xattrs && !wanted.acls && !wanted.selinux) return;
    Counts counts;
    HostRun run(nullptr, counts);
    const int flags = follow_flags(settings);
    const auto note = [&](long result) {
        if (result < 0 && result != -ENOTSUP && result != -ENODATA) {
            item.attribute_error = static_cast<int>(-result);
        }
        return result >= 0;
    };

    // The kernel allocates as much as it is offered, so the largest size is not tried first.
    std::string buffer;
    const auto fetch = [&](const auto& call) {
        buffer.resize(1024);
        long size = call();
        if (size == -ERANGE) {
            buffer.resize(XATTR_SIZE_MAX);
            size = call();
        }
        buffer.resize(std::max(size, 0L));
        return note(size);
    };
    fetch([&] {
        return ac_listxattrat(&run, item.parent, item.name(), flags, buffer.data(),
                              static_cast<__u32>(buffer.size()));
    });
    const std::string names = buffer;
    for (size_t at = 0; at < names.size(); at += strlen(&names[at]) + 1) {
        const std::string name = &names[at];
        const auto get = [&] {
            anycall_xattr_value scratch{};
            HostRun own(&scratch, counts);
            return ac_getxattrat(&own, item.parent, item.name(), flags, name.c_str(), buffer.data(),
                                 static_cast<__u32>(buffer.size()), &scratch);
        };
        if (is_wanted_attribute(name, wanted) && fetch(get))
            item.attributes.push_back({name, buffer});
    }
}

void store_attributes(const Item& item, const ExtractSettings& settings, Member& member) {
    for (const auto& [name, value] : item.attributes) {
        if (is_stored_as_it_is(name, settings)) member.attributes.push_back({name, value});
        if (settings.selinux && name == context_name) member.security_context = before_nul(value);
        if (settings.acls && name == access_acl_name) member.access_acl = acl_text(value);
        if (settings.acls && name == default_acl_name) member.default_acl = acl_text(value);
    }
    if (member.default_acl && !member.access_acl) {
        const mode_t mode = item.status.st_mode;
        member.access_acl = acl_line(ACL_USER_OBJ, 0, mode >> 6) +
                            acl_line(ACL_GROUP_OBJ, 0, mode >> 3) + acl_line(ACL_OTHER, 0, mode);
    }
}

}  // namespace ac::tarx
