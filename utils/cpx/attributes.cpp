#include "utils/cpx/attributes.h"

#include <fmt/core.h>
#include <fnmatch.h>
#include <sys/xattr.h>

#include <algorithm>
#include <cstring>

#include "common/format/quote.h"
#include "common/io/descriptors.h"
#include "libanycall/host.h"
#include "utils/cpx/selinux.h"

namespace ac::cpx {
namespace {

constexpr const char* access_acl = "system.posix_acl_access";
constexpr const char* default_acl = "system.posix_acl_default";

bool is_acl(const std::string& name) {
    return name == access_acl || name == default_acl || name == "system.nfs4_acl" ||
           name == "system.nfs4acl";
}

bool is_unsupported(int error) { return error == ENOTSUP || error == ENOSYS; }

// Each line of that file has a pattern, and why such attributes are not copied with the rest.
std::vector<std::string> read_exempt_patterns() {
    std::string text;
    read_named("/etc/xattr.conf", text);
    std::vector<std::string> patterns;
    char* rest = text.data();
    while (const char* line = strsep(&rest, "\n")) {
        line += strspn(line, " \t");
        if (const size_t length = strcspn(line, " \t#")) patterns.emplace_back(line, length);
    }
    return patterns;
}

bool is_exempt(const std::string& name) {
    static const std::vector<std::string> patterns = read_exempt_patterns();
    return std::ranges::any_of(patterns, [&](const std::string& one) {
        return fnmatch(one.c_str(), name.c_str(), 0) == 0;
    });
}

// The value of NAME, or the list of names if that is null. Returns 0 or an errno.
int get_attribute(const Node& node, const char* name, std::string& into) {
    for (into.resize(256);; into.resize(into.size() * 16)) {
        const long size = node.fd < 0
                              ? ac_native_xattr(node.location.directory, node.location.c_name(),
                                                node.follow ? 0 : AT_SYMLINK_NOFOLLOW, name,
                                                into.data(), static_cast<__u32>(into.size()))
                          : name != nullptr ? fgetxattr(node.fd, name, into.data(), into.size())
                                            : flistxattr(node.fd, into.data(), into.size());
        if (size < 0 && errno == ERANGE && into.size() < XATTR_SIZE_MAX) continue;
        if (size < 0) return errno;
        into.resize(size);
        return 0;
    }
}

// For the calls that take no directory.
std::string path_through_proc(const Location& location) {
    if (location.directory == AT_FDCWD) return location.name;
    return fmt::format("/proc/self/fd/{}/{}", location.directory, location.name);
}

int set_attribute(const Node& node, const char* name, const std::string& value) {
    const int result = node.fd >= 0 ? fsetxattr(node.fd, name, value.data(), value.size(), 0)
                                    : lsetxattr(path_through_proc(node.location).c_str(), name,
                                                value.data(), value.size(), 0);
    return result == 0 ? 0 : errno;
}

int remove_attribute(const Node& node, const char* name) {
    std::string value;
    if (node.fd < 0 && get_attribute(node, name, value) != 0) return 0;
    const int result = node.fd >= 0 ? fremovexattr(node.fd, name)
                                    : lremovexattr(path_through_proc(node.location).c_str(), name);
    return result == 0 || errno == ENODATA || is_unsupported(errno) ? 0 : errno;
}

void complain(const Settings& settings, Report& report, bool is_needed, const std::string& what,
              int error) {
    if (is_needed || settings.attributes_only ||
        (!settings.preserve.quietly && error != ENOTSUP && error != ENODATA)) {
        report.warn(with_cause(what, error));
    }
}

}  // namespace

Attributes::Attributes(const Settings& settings, const Node& source) {
    const Preserve& preserve = settings.preserve;
    if (!preserve.mode && !preserve.xattr && !preserve.context) return;
    std::string list;
    if (const int error = get_attribute(source, nullptr, list); error != 0) {
        if (!is_unsupported(error) && error != ENOENT) error_ = error;
        return;
    }
    for (size_t at = 0; at < list.size(); at += names_.back().size() + 1) {
        names_.emplace_back(&list[at]);
    }
}

bool Attributes::has_acl() const { return std::ranges::any_of(names_, is_acl); }

bool Attributes::copy_context(const Settings& settings, Report& report, const Node& from,
                              const Node& to) const {
    const bool is_needed = settings.preserve.needs_context;
    std::string what;
    int error = 0;
    if (settings.default_context) {
        error = set_default_context(to.location.path());
    } else if (std::string context; settings.preserve.context) {
        error = get_attribute(from, context_attribute, context);
        if (error != 0) what = "failed to get security context of " + from.location.quoted();
        if (error == 0) error = set_attribute(to, context_attribute, context);
    }
    if (error == 0) return true;
    if (what.empty()) what = "failed to set the security context of " + to.location.quoted();
    complain(settings, report, is_needed, what, error);
    return !is_needed || report.fail_silently();
}

bool Attributes::copy_ordinary(const Settings& settings, Report& report, const Node& from,
                               const Node& to) const {
    const bool is_needed = settings.preserve.needs_xattr;
    bool ok = true;
    const auto fail = [&](const std::string& what, const Node& node, int error) {
        complain(settings, report, is_needed, what + node.location.quoted(), error);
        ok = false;
    };
    if (error_ != 0) fail("listing attributes of ", from, error_);
    bool is_refused = false;
    for (const std::string& name : names_) {
        if (is_acl(name) || is_exempt(name)) continue;
        if (name == context_attribute && (settings.preserve.context || settings.sets_context)) {
            continue;
        }
        std::string value;
        if (const int unread = get_attribute(from, name.c_str(), value); unread != 0) {
            fail("getting attribute " + quote_name(name) + " of ", from, unread);
        } else if (const int error = set_attribute(to, name.c_str(), value); error == ENOTSUP) {
            is_refused = true;
        } else if (error != 0) {
            fail("setting attribute " + quote_name(name) + " for ", to, error);
        }
    }
    if (is_refused) fail("setting attributes for ", to, ENOTSUP);
    return ok || !is_needed || report.fail_silently();
}

int Attributes::copy_acls(const Node& from, const Node& to) const {
    for (const std::string& name : names_) {
        if (!is_acl(name)) continue;
        std::string value;
        int error = get_attribute(from, name.c_str(), value);
        if (error == 0) error = set_attribute(to, name.c_str(), value);
        // NFS gives every file an ACL, which mostly says no more than its mode.
        if (error == ENOTSUP && name.starts_with("system.nfs4")) continue;
        if (error != 0) return error;
    }
    return error_;
}

int remove_acls(const Node& node, bool with_default) {
    const int error = remove_attribute(node, access_acl);
    return error == 0 && with_default ? remove_attribute(node, default_acl) : error;
}

bool has_default_acl(const Node& directory) {
    std::string value;
    const int error = get_attribute(directory, default_acl, value);
    return error != ENODATA && error != ENOTSUP;
}

}  // namespace ac::cpx
