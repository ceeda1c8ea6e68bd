#include "utils/tarx/create/archiver.h"

#include <fmt/core.h>

#include "common/io/diagnostics.h"
#include "utils/tarx/create/sparse_map.h"

namespace ac::tarx {
namespace {

std::string shown_path(const Item& item) {
    const bool needs_slash = item.type != Item::Type::file && !item.path.ends_with('/');
    return needs_slash ? item.path + '/' : item.path;
}

}  // namespace

Archiver::Archiver(const Settings& settings, bool many_names, ArchiveOutput& output,
                   Messages& messages)
    : settings_(settings),
      create_(settings.create),
      output_(output),
      messages_(messages),
      maker_(settings, messages),
      headers_(settings.create, settings.extract.numeric_owner, messages),
      listing_(settings.listing, settings.quoting),
      min_links_(many_names || settings.extract.dereference ? 1 : 2) {
    output_.append(headers_.global_header());
}

void Archiver::take(Item& item) {
    if (skipped_directories_ > 0) {
        if (item.type == Item::Type::directory) skipped_directories_++;
        if (item.type == Item::Type::directory_end) skipped_directories_--;
        return;
    }
    switch (item.type) {
        case Item::Type::file: return take_file(item);
        case Item::Type::directory: return take_directory(item);
        case Item::Type::directory_end: return end_directory(item);
    }
}

void Archiver::take_directory(const Item& item) {
    const std::string source = maker_.safe_name(item.path);
    skipped_directories_ = 1;
    if (item.failure != nullptr) return report_failure(item, item.failure, item.error);
    if (item.is_left_out) {
        restore_atime(item);
    } else {
        NewMember member = maker_.member_for(item, Kind::directory, source);
        if (!write_header(item, member)) return;
        skipped_directories_ = 0;
    }
    report_note(item);
}

void Archiver::end_directory(const Item& item) {
    if (item.failure != nullptr) return report_failure(item, item.failure, item.error);
    struct stat now{};
    if (fstatat(item.parent, item.name(), &now, follow_flags(settings_)) != 0) {
        return report_failure(item, "Cannot stat", errno);
    }
    // Entering it may have mounted another file system there.
    if (now.st_ctim != item.status.st_ctim && now.st_dev == item.status.st_dev) {
        report_difference(item, Warning::file_changed, "file changed as we read it");
    }
    if (now.st_atim != item.status.st_atim) restore_atime(item);
    if (create_.remove_files) follow_up_.removals.push_back({item.path, FileVersion(item.status)});
}

void Archiver::take_file(Item& item) {
    const std::string source = maker_.safe_name(item.path);
    if (item.failure != nullptr) return report_failure(item, item.failure, item.error);
    if (item.is_left_out) {
        // GNU opens it first, so one that cannot be read is an error all the same.
        const mode_t mode = item.status.st_mode;
        if (!S_ISREG(mode) || (mode & 0444) == 0444 || open_file(item)) report_note(item);
        return;
    }

    if (item.data && create_.sparse && has_holes(item.status)) item.data.reset();
    UniqueFd fd;
    if (item.must_open && !item.data) {
        fd = open_file(item);
        if (!fd) return;
    }
    if (output_.is_archive(item.status)) {
        return messages_.warn(Warning::ignore_archive,
                              messages_.about(item.path, "file is the archive; not dumped"));
    }
    if (write_as_link(item, source)) return;

    const std::optional<Kind> kind = kind_of(item.status.st_mode, create_.format);
    if (!kind) {
        const bool is_socket = S_ISSOCK(item.status.st_mode);
        const std::string text = messages_.about(
            item.path, is_socket ? "socket ignored" : "Unknown file type; file ignored");
        if (!is_socket && !create_.ignore_failed_read) return messages_.error(text);
        return messages_.warn(Warning::file_ignored, text);
    }

    NewMember member = maker_.member_for(item, *kind, source);
    if (fd && create_.sparse && has_holes(item.status)) {
        member.sparse = true;
        member.extents = find_extents(fd.get(), member.size, create_.seeks_holes);
        member.stored = 0;
        for (const Extent& extent : member.extents) member.stored += extent.size;
    } else if (fd) {
        member.extents = {{0, member.size}};
    }
    if (!write_header(item, member)) return;

    bool is_whole = !headers_.cuts_link(member) && item.attribute_error == 0;
    if (item.data) output_.append(*item.data);
    if (fd) {
        is_whole &= copy_data(item, member, fd.get()) && is_unchanged(item, fd.get());
        if (member.size > 0) restore_atime(item);
    }
    output_.pad_block();
    remember(item, *kind, is_whole);
}

UniqueFd Archiver::open_file(Item& item) {
    UniqueFd fd(
        uninterrupted([&] { return openat(item.parent, item.name(), open_flags(settings_)); }));
    if (!fd) {
        const int error = errno;
        if (fstatat(item.parent, item.name(), &item.status, follow_flags(settings_)) == 0) {
            report_failure(item, "Cannot open", error);
        } else {
            report_failure(item, "Cannot stat", errno);
        }
    } else if (fstat(fd.get(), &item.status) != 0) {
        report_failure(item, "Cannot stat", errno);
    } else if (!S_ISREG(item.status.st_mode)) {
        report_difference(item, Warning::file_removed, "File removed before we read it");
    } else {
        return fd;
    }
    return {};
}

// Returns whether it has written a link to an earlier name of the file.
bool Archiver::write_as_link(const Item& item, const std::string& source) {
    if (item.status.st_nlink < min_links_) return false;
    const auto found = link_targets_.find({item.status.st_dev, item.status.st_ino});
    if (found == link_targets_.end()) return false;
    LinkTarget& target = found->second;
    // It may be a new file that has a removed one's inode.
    if (item.status.st_nlink == 1 && target.archived != FileVersion(item.status)) return false;
    target.links_left--;
    NewMember member = maker_.member_for(item, Kind::hard_link, source);
    member.link = maker_.safe_link_name(target.name);
    if (!write_header(item, member)) return false;
    if (create_.remove_files && target.is_whole && !headers_.cuts_link(member)) {
        follow_up_.removals.push_back({item.path, target.archived});
    }
    return true;
}

void Archiver::remember(const Item& item, Kind kind, bool is_whole) {
    const struct stat& status = item.status;
    const FileVersion archived(status);
    if (create_.remove_files && is_whole) follow_up_.removals.push_back({item.path, archived});
    if (create_.hard_dereference || status.st_nlink < min_links_) return;
    if (kind != Kind::file && kind != Kind::symlink) return;
    link_targets_.try_emplace({status.st_dev, status.st_ino}, maker_.link_name(item.path),
                              static_cast<int64_t>(status.st_nlink) - 1, archived, is_whole);
}

void Archiver::report_missing_links() {
    for (const auto& [id, target] : link_targets_) {
        if (target.links_left <= 0) continue;
        messages_.notice("Missing links to " + quote_value(target.name) + ".");
    }
}

// Returns false, after an error, if the format cannot hold the member.
bool Archiver::write_header(const Item& item, NewMember& member) {
    if (item.attribute_error != 0 && member.kind != Kind::hard_link) {
        messages_.notice(messages_.about(
            item.path, with_cause("Warning: Cannot read attributes", item.attribute_error)));
    }
    const std::optional<std::string_view> blocks = headers_.headers_of(member);
    if (!blocks) return false;
    if (settings_.listing.verbosity > 0) {
        // As in GNU's listing, this is the file's own time, whatever --mtime says.
        member.modified = item.status.st_mtim;
        // It shows only the attributes that would be extracted.
        std::erase_if(member.attributes, [&](const fs::ExtendedAttribute& one) {
            return settings_.extract.xattrs_include.empty() && !one.name.starts_with("user.");
        });
        member.listed.user = member.user;
        member.listed.group = member.group;
        member.listed.block = output_.position() / block_size;
        std::string line;
        listing_.append(line, member,
                        settings_.show_transformed_names ? member.name : shown_path(item));
        messages_.say(Messages::Type::listing, line);
    }
    output_.append(*blocks);
    members_++;
    if (const struct stat& status = item.status; create_.verify) {
        const std::string& link = member.kind == Kind::hard_link ? member.link : item.link_target;
        follow_up_.origins.push_back(
            {item.path, link, status.st_uid, status.st_gid, status.st_mode, status.st_mtim});
    }
    return true;
}

// Returns false if zeros had to stand for some of it.
bool Archiver::copy_data(const Item& item, const Member& member, int fd) {
    uint64_t left = member.stored;
    for (const Extent& extent : member.extents) {
        const auto [size, error] = output_.append_from(fd, extent);
        left -= size;
        if (size == extent.size) continue;
        if (error != 0) {
            const std::string what = fmt::format("Read error at byte {}, while reading {} bytes",
                                                 extent.offset + size, extent.size - size);
            report_unreadable(item, with_cause(what, error));
        } else {
            const std::string text = fmt::format("File shrank by {} byte{}; padding with zeros",
                                                 left, left == 1 ? "" : "s");
            messages_.warn(Warning::file_shrank, messages_.about(item.path, text));
            if (!create_.ignore_failed_read) messages_.say(Messages::Type::difference, "");
        }
        output_.append_zeros(left);
        return false;
    }
    return true;
}

bool Archiver::is_unchanged(const Item& item, int fd) {
    struct stat now{};
    if (fstat(fd, &now) != 0) {
        report_failure(item, "Cannot stat", errno);
        return false;
    }
    if (now.st_ctim == item.status.st_ctim && now.st_size == item.status.st_size) return true;
    report_difference(item, Warning::file_changed, "file changed as we read it");
    return false;
}

void Archiver::restore_atime(const Item& item) {
    if (create_.atime != AtimePreserve::replace) return;
    const timespec times[] = {item.status.st_atim, {0, UTIME_OMIT}};
    if (utimensat(item.parent, item.name(), times, follow_flags(settings_)) != 0) {
        messages_.error(messages_.about(item.path, with_cause("Cannot utime", errno)));
    }
}

void Archiver::report_failure(const Item& item, std::string_view what, int error) {
    if (error == ENOENT && item.name_start > 0) {
        return report_difference(item, Warning::file_removed, "File removed before we read it");
    }
    report_unreadable(item, with_cause(what, error));
}

void Archiver::report_unreadable(const Item& item, std::string_view text) {
    if (!create_.ignore_failed_read) return messages_.error(messages_.about(item.path, text));
    messages_.warn(Warning::failed_read,
                   messages_.about(item.path, "Warning: " + std::string(text)));
}

void Archiver::report_difference(const Item& item, Warning warning, std::string_view text) {
    messages_.warn(warning, messages_.about(item.path, text));
    messages_.say(Messages::Type::difference, "");
}

void Archiver::report_note(const Item& item) {
    if (item.note.empty() || settings_.listing.verbosity == 0) return;
    messages_.warn(item.note_type, messages_.about(shown_path(item), item.note));
}

}  // namespace ac::tarx
