#include "utils/tarx/extract/metadata.h"

#include <fmt/core.h>
#include <linux/limits.h>

#include <algorithm>

#include "common/format/timestamp.h"
#include "common/fs/accounts.h"
#include "common/fs/glob.h"
#include "utils/tarx/extract/acl.h"
#include "utils/tarx/extract/outcome.h"

namespace ac::tarx {
namespace {

constexpr uint32_t special_bits = S_ISUID | S_ISGID | S_ISVTX;

std::string with_fraction(std::string text, long nanoseconds) {
    if (nanoseconds == 0) return text;
    text += fmt::format(".{:09}", nanoseconds);
    return text.substr(0, text.find_last_not_of('0') + 1);
}

std::string stamp(timespec time) {
    std::string text;
    TimestampFormatter("%Y-%m-%d %H:%M:%S").append(text, time);
    return with_fraction(text, time.tv_nsec);
}

}  // namespace

void check_time(const fs::Metadata& metadata, std::string_view name, Messages& messages) {
    if (!metadata.time || !messages.wants(Warning::timestamp)) return;
    const timespec time = *metadata.time;
    if (time.tv_sec < 0) {
        return messages.notice(messages.about(name, "implausibly old time stamp " + stamp(time)));
    }
    static timespec now;
    const auto is_ahead = [&] {
        return std::pair(time.tv_sec, time.tv_nsec) > std::pair(now.tv_sec, now.tv_nsec);
    };
    if (is_ahead()) clock_gettime(CLOCK_REALTIME, &now);
    if (!is_ahead()) return;
    const long borrow = time.tv_nsec < now.tv_nsec ? 1 : 0;
    const std::string seconds =
        with_fraction(std::to_string(time.tv_sec - now.tv_sec - borrow),
                      time.tv_nsec - now.tv_nsec + borrow * nanoseconds_per_second);
    messages.notice(messages.about(
        name, fmt::format("time stamp {} is {} s in the future", stamp(time), seconds)));
}

void drop_unwanted_attributes(Member& member, const ExtractSettings& settings) {
    std::erase_if(member.attributes, [&](const fs::ExtendedAttribute& attribute) {
        const auto matches = [&](const std::string& pattern) {
            return fs::glob_matches(pattern.c_str(), attribute.name);
        };
        const bool is_included = settings.xattrs_include.empty()
                                     ? attribute.name.starts_with("user.")
                                     : std::ranges::any_of(settings.xattrs_include, matches);
        return !settings.xattrs || !is_included ||
               std::ranges::any_of(settings.xattrs_exclude, matches);
    });
}

MetadataRules::MetadataRules(const ExtractSettings& settings, Messages& messages)
    : settings_(settings), messages_(messages), umask_(umask(0)), self_{geteuid(), getegid()} {
    umask(umask_in_force());
}

uint32_t MetadataRules::final_mode(const Member& member) const {
    return settings_.same_permissions ? member.mode : member.mode & ACCESSPERMS & ~umask_;
}

// Nobody else gets in before the directory has its owner and its mode.
uint32_t MetadataRules::directory_mode(const Member& member) const {
    if (settings_.same_owner || settings_.same_permissions) return S_IRWXU;
    return S_IRWXU | (member.mode & ACCESSPERMS);
}

// A member without an ACL loses the one that it has inherited.
void MetadataRules::add_acl(fs::Metadata& metadata, const Member& member, const char* attribute,
                            const std::optional<std::string>& text, bool plain) {
    if (!text && plain) return;
    if (auto value = encode_acl(text.value_or(""))) {
        metadata.attributes.push_back({attribute, std::move(*value)});
    } else {
        messages_.error(messages_.about(member.name, with_cause("Cannot read its ACL", EINVAL)));
    }
}

fs::Metadata MetadataRules::all_but_mode(const Member& member, bool plain) {
    fs::Metadata metadata;
    if (!settings_.touch) metadata.time = member.modified;
    if (settings_.same_owner) {
        unpack_owner owner = {member.uid, member.gid};
        if (!settings_.numeric_owner) {
            owner = {fs::user_id(member.user).value_or(member.uid),
                     fs::group_id(member.group).value_or(member.gid)};
        }
        if (!plain || owner.user != self_.user || owner.group != self_.group)
            metadata.owner = owner;
    }
    for (const fs::ExtendedAttribute& attribute : member.attributes) {
        if (attribute.name.size() > XATTR_NAME_MAX) {
            report_attribute(messages_, member.name, attribute.name, ERANGE);
        } else {
            metadata.attributes.push_back(attribute);
        }
    }
    if (settings_.acls && member.kind != Kind::symlink) {
        add_acl(metadata, member, access_acl_name, member.access_acl, plain);
    }
    if (settings_.acls && member.kind == Kind::directory) {
        add_acl(metadata, member, default_acl_name, member.default_acl, plain);
    }
    if (settings_.selinux && member.security_context) {
        metadata.attributes.push_back({"security.selinux", *member.security_context + '\0'});
    }
    return metadata;
}

MetadataRules::Creation MetadataRules::for_new(const Member& member, bool plain) {
    fs::Metadata metadata = all_but_mode(member, plain);
    uint32_t mode = member.mode & (metadata.owner ? S_IRWXU : ACCESSPERMS);
    if (!metadata.attributes.empty()) mode |= S_IWUSR;
    const bool loses_acl = settings_.acls && !plain;
    if (member.kind != Kind::symlink &&
        (loses_acl || (mode & ~umask_in_force()) != final_mode(member))) {
        metadata.mode = final_mode(member);
    }
    return {mode, std::move(metadata)};
}

fs::Metadata MetadataRules::for_existing(const Member& member, uint32_t mode, bool plain,
                                         bool keeps_mode) {
    fs::Metadata metadata = all_but_mode(member, plain);
    const bool is_directory = member.kind == Kind::directory;
    uint32_t wanted = final_mode(member);
    if (is_directory && !settings_.same_permissions) wanted |= mode & special_bits;
    // Writing to a file may have dropped its special bits.
    if (wanted != (mode & ALLPERMS) || !keeps_mode ||
        (!is_directory && (mode & special_bits) != 0) || (settings_.acls && !plain)) {
        metadata.mode = wanted;
    }
    return metadata;
}

}  // namespace ac::tarx
