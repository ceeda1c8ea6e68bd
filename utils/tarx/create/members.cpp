#include "utils/tarx/create/members.h"

#include <sys/sysmacros.h>

#include "common/format/mode_change.h"
#include "common/fs/accounts.h"
#include "utils/tarx/create/attributes.h"

namespace ac::tarx {
namespace {

char type_flag_of(Kind kind) {
    switch (kind) {
        case Kind::hard_link: return '1';
        case Kind::symlink: return '2';
        case Kind::character_device: return '3';
        case Kind::block_device: return '4';
        case Kind::directory: return '5';
        case Kind::fifo: return '6';
        default: return '0';
    }
}

}  // namespace

std::optional<Kind> kind_of(mode_t mode, OutputFormat format) {
    if (S_ISREG(mode)) return Kind::file;
    if (S_ISDIR(mode)) return Kind::directory;
    if (S_ISLNK(mode)) return Kind::symlink;
    if (format == OutputFormat::v7) return std::nullopt;
    if (S_ISCHR(mode)) return Kind::character_device;
    if (S_ISBLK(mode)) return Kind::block_device;
    if (S_ISFIFO(mode)) return Kind::fifo;
    return std::nullopt;
}

MemberMaker::MemberMaker(const Settings& settings, Messages& messages)
    : settings_(settings), renamer_(settings.rename, messages), umask_(umask(0)) {
    umask(umask_);
}

std::string MemberMaker::safe_name(std::string path) {
    renamer_.make_safe(path, Transform::member_name);
    return path;
}

std::string MemberMaker::link_name(std::string path) {
    path = safe_link_name(std::move(path));
    settings_.rename.transform.apply(path, Transform::hard_link_target);
    return path;
}

std::string MemberMaker::safe_link_name(std::string name) {
    renamer_.make_safe(name, Transform::hard_link_target);
    return name;
}

NewMember MemberMaker::member_for(const Item& item, Kind kind, const std::string& source) {
    const CreateSettings& create = settings_.create;
    const struct stat& status = item.status;
    NewMember member;
    member.kind = kind;
    member.type_flag = type_flag_of(kind);
    member.source = {item.path, source};
    member.name = source;
    settings_.rename.transform.apply(member.name, Transform::member_name);
    if (kind == Kind::directory) {
        while (member.name.ends_with('/')) member.name.pop_back();
        member.name += '/';
    }
    if (kind == Kind::symlink) {
        member.link = item.link_target;
        settings_.rename.transform.apply(member.link, Transform::symlink_target);
    }
    if (kind == Kind::file) member.listed.size = member.size = member.stored = status.st_size;
    if (kind == Kind::character_device || kind == Kind::block_device) {
        member.device_major = major(status.st_rdev);
        member.device_minor = minor(status.st_rdev);
    }

    member.mode = status.st_mode & ALLPERMS;
    if (!create.mode.empty()) {
        member.mode = changed_mode(create.mode, status.st_mode, umask_).value_or(member.mode);
    }
    member.modified = create.mtime.value_or(status.st_mtim);
    if (create.clamp_mtime && status.st_mtim < member.modified) member.modified = status.st_mtim;
    member.accessed = status.st_atim;
    member.changed = status.st_ctim;
    set_owners(member, status);
    if (kind != Kind::hard_link) store_attributes(item, settings_.extract, member);
    return member;
}

void MemberMaker::set_owners(Member& member, const struct stat& status) {
    const CreateSettings& create = settings_.create;
    member.uid = create.user.id.value_or(status.st_uid);
    member.gid = create.group.id.value_or(status.st_gid);
    if (settings_.extract.numeric_owner || create.format == OutputFormat::v7) return;
    const auto name_of = [](const Owner& given, uint32_t id, KnownName& known, auto look_up) {
        if (known.id != id) known = {id, given.name ? *given.name : look_up(id).value_or("")};
        return known.name;
    };
    member.user = name_of(create.user, member.uid, user_, fs::user_name);
    member.group = name_of(create.group, member.gid, group_, fs::group_name);
}

}  // namespace ac::tarx
