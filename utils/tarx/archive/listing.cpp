#include "utils/tarx/archive/listing.h"

#include <algorithm>

#include "common/format/number.h"
#include "common/format/permissions.h"

namespace ac::tarx {
namespace {

char type_letter(const Member& member) {
    switch (member.type_flag) {
        case '\0':
        case '0': return member.kind == Kind::directory ? 'd' : '-';
        case 'S': return has_trailing_slash(member.name) ? 'd' : '-';
        case '1': return 'h';
        case '2': return 'l';
        case '3': return 'c';
        case '4': return 'b';
        case '5':
        case 'D': return 'd';
        case '6': return 'p';
        case '7': return 'C';
        case 'M':
        case 'V': return member.type_flag;
        default: return '?';
    }
}

void append_fraction(std::string& out, long nanoseconds) {
    if (nanoseconds == 0) return;
    const size_t point = out.size();
    append_decimal(out, nanoseconds_per_second + nanoseconds);
    out[point] = '.';
    out.resize(out.find_last_not_of('0') + 1);
}

// An ACL's entries, as far as the first empty one, with commas between.
void append_acl(std::string& out, std::string_view text, std::string_view prefix) {
    for (std::string_view separator;; separator = ",") {
        const std::string_view entry = text.substr(0, text.find_first_of(",\n"));
        if (entry.empty()) return;
        out.append(separator).append(prefix).append(entry);
        text.remove_prefix(std::min(entry.size() + 1, text.size()));
    }
}

bool has_text(const std::optional<std::string>& text) { return text && !text->empty(); }
bool has_acl(const Member& member) {
    return has_text(member.access_acl) || has_text(member.default_acl);
}

}  // namespace

Listing::Listing(const ListingSettings& settings, Quoting quoting)
    : settings_(settings),
      quoting_(std::move(quoting)),
      timestamps_(settings.full_time ? "%-Y-%m-%d %H:%M:%S" : "%-Y-%m-%d %H:%M",
                  settings.utc ? TimestampFormatter::Zone::utc : TimestampFormatter::Zone::local) {}

void Listing::append(std::string& out, const Member& member, std::string_view name,
                     std::string_view suffix) {
    if (const Member* volume = member.listed.volume; volume != nullptr && !shown_label_) {
        append_line(out, *volume, volume->name, "");
    }
    append_line(out, member, name, suffix);
    if (settings_.verbosity >= 3) append_attributes(out, member);
}

void Listing::append_created_directory(std::string& out, uint32_t mode, std::string_view name,
                                       uint64_t block) {
    if (settings_.verbosity < 2) return;
    constexpr std::string_view label = "Creating directory: ";
    append_block(out, block);
    out += 'd';
    append_permissions(out, mode);
    out.append(owner_and_size_width_ + time_width_ + 3 - label.size(), ' ').append(label);
    quoting_.append(out, name);
    out += '\n';
}

void Listing::append_block(std::string& out, uint64_t block) const {
    if (settings_.block_numbers) out.append("block ").append(std::to_string(block)).append(": ");
}

void Listing::append_line(std::string& out, const Member& member, std::string_view name,
                          std::string_view suffix) {
    append_block(out, member.listed.block);
    shown_label_ = shown_label_ || member.kind == Kind::volume_label;
    if (settings_.verbosity < 2) {
        quoting_.append(out, name);
        out += suffix;
    } else {
        out += type_letter(member);
        append_permissions(out, member.mode);
        append_mark(out, member);
        out += ' ';
        append_owner_and_size(out, member);
        out += ' ';
        append_time(out, member.modified);
        out += ' ';
        quoting_.append(out, name);
        out += suffix;
        append_ending(out, member);
    }
    out += '\n';
}

void Listing::append_mark(std::string& out, const Member& member) const {
    if (settings_.acls && has_acl(member)) {
        out += '+';
    } else if (settings_.selinux && member.security_context) {
        out += '.';
    } else if (settings_.xattrs && !member.attributes.empty()) {
        out += '*';
    } else if (settings_.acls || settings_.selinux || settings_.xattrs) {
        out += ' ';
    }
}

void Listing::append_owner_and_size(std::string& out, const Member& member) {
    const auto append_owner = [&](const std::string& name, uint32_t id) {
        if (name.empty() || settings_.numeric_owner) {
            append_decimal(out, id);
        } else {
            out += name;
        }
    };
    const size_t start = out.size();
    append_owner(member.listed.user, member.uid);
    out += '/';
    append_owner(member.listed.group, member.gid);
    out += ' ';

    const size_t gap = out.size();
    if (member.kind == Kind::character_device || member.kind == Kind::block_device) {
        append_decimal(out, member.device_major);
        out += ',';
        append_decimal(out, member.device_minor);
    } else {
        append_decimal(out, member.listed.size);
    }
    const size_t width = out.size() - start;
    owner_and_size_width_ = std::max(owner_and_size_width_, width);
    out.insert(gap, owner_and_size_width_ - width, ' ');
}

void Listing::append_time(std::string& out, timespec time) {
    // GNU tar shows the fraction of a time before 1970 as a distance back from the second.
    if (time.tv_sec < 0 && time.tv_nsec != 0) {
        time = {time.tv_sec + 1, nanoseconds_per_second - time.tv_nsec};
    }
    const size_t start = out.size();
    timestamps_.append(out, time);
    if (settings_.full_time) append_fraction(out, time.tv_nsec);
    time_width_ = std::max(time_width_, out.size() - start);
    out.resize(start + time_width_, ' ');
}

void Listing::append_ending(std::string& out, const Member& member) const {
    if (member.kind == Kind::symlink || member.kind == Kind::hard_link) {
        out += member.kind == Kind::symlink ? " -> " : " link to ";
        quoting_.append(out, member.link);
    } else if (member.kind == Kind::volume_label) {
        out += "--Volume Header--";
    } else if (member.kind == Kind::continuation) {
        out += "--Continued at byte ";
        append_decimal(out, member.listed.continued_at);
        out += "--";
    } else if (type_letter(member) == '?') {
        out.append(" unknown file type ").append(quote_value({&member.type_flag, 1}));
    }
}

void Listing::append_attributes(std::string& out, const Member& member) const {
    if (settings_.selinux && member.security_context) {
        out.append("  s: ").append(*member.security_context) += '\n';
    }
    if (settings_.acls && has_acl(member)) {
        out += "  a: ";
        if (member.access_acl) append_acl(out, *member.access_acl, "");
        if (has_text(member.access_acl) && has_text(member.default_acl)) out += ',';
        if (member.default_acl) append_acl(out, *member.default_acl, "default:");
        out += '\n';
    }
    if (!settings_.xattrs) return;
    for (const auto& [name, value] : member.attributes) {
        out += "  x: ";
        append_decimal(out, value.size());
        out.append(" ").append(name) += '\n';
    }
}

}  // namespace ac::tarx
