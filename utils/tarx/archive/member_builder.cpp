#include "utils/tarx/archive/member_builder.h"

#include <algorithm>

#include "utils/tarx/archive/extension_text.h"
#include "utils/tarx/archive/pax_records.h"
#include "utils/tarx/archive/pax_text.h"
#include "utils/tarx/archive/sparse.h"

namespace ac::tarx {
namespace {

Kind kind_of(char type, std::string_view name) {
    switch (type) {
        case '\0':
        case '0':
        case '7': return has_trailing_slash(name) ? Kind::directory : Kind::file;
        case '1': return Kind::hard_link;
        case '2': return Kind::symlink;
        case '3': return Kind::character_device;
        case '4': return Kind::block_device;
        case '5':
        case 'D': return Kind::directory;
        case '6': return Kind::fifo;
        case 'M': return Kind::continuation;
        case 'V': return Kind::volume_label;
        default: return Kind::file;
    }
}

std::string_view name_of(Format format) {
    switch (format) {
        case Format::v7: return "v7";
        case Format::gnu: return "gnu";
        case Format::star: return "star";
        default: return "ustar";
    }
}

class Silence : public Messages {
  public:
    Silence() : Messages({}, {}) {}
    void say(Type, std::string_view) override {}
};

}  // namespace

bool MemberBuilder::read_extension(const Header& header, uint64_t size) {
    const char type = header.type();
    if (type == 'L' || type == 'K') {
        Extension& name = type == 'L' ? long_name_ : long_link_;
        name.present = false;
        // The name ends at its NUL, even if that is in the padding.
        read_text(input_, std::min(round_up(size), name_limit.max + 1), round_up(size), name.text);
        name.text.resize(before_nul(name.text).size());
        name.is_whole = name.text.size() <= name_limit.max;
        name.present = true;
        name.blocks = 1 + round_up(size) / block_size;
    } else if (type == 'x' || type == 'X') {
        extended_.present = true;
        extended_.is_whole = read_pax_header(size, extended_header_limit, extended_.text);
    } else if (type == 'g') {
        volume_.modified.tv_sec = numbers_.read(header.bytes(field::modified), number_type::time);
        if (!read_pax_header(size, global_header_limit, global_text_)) {
            messages_.error(global_header_limit.complaint());
            global_text_.clear();
        }
        global_ = parse_global_header(global_text_, messages_);
        if (global_->volume_label) set_label(*global_->volume_label);
    } else {
        return false;
    }
    return true;
}

// Returns whether it is within the limit.
bool MemberBuilder::read_pax_header(uint64_t size, const Limit& limit, std::string& text) {
    bool is_whole = true;
    if (size <= limit.max) {
        read_text(input_, size, size, text);
    } else {
        is_whole = read_long_header(input_, size, limit, text);
    }
    if (!input_.skip(round_up(size) - size)) throw MemberError(cut_short);
    return is_whole;
}

void MemberBuilder::set_label(std::string_view label) {
    volume_.name = from_utf8(label);
    labelled_ = true;
}

std::string_view MemberBuilder::pending_name() const {
    std::string_view name = long_name_.present ? long_name_.text : std::string_view();
    std::string_view text = extended_.present ? extended_.text : std::string_view();
    Silence silence;
    while (const auto record = PaxRecord::take(text, silence)) {
        if (record->key == "path" || record->key == "GNU.sparse.name") name = record->value;
        if (record->key == "GNU.sparse.name") break;
    }
    return name.size() <= name_limit.max ? before_nul(name) : std::string_view();
}

void MemberBuilder::read_fields(const Header& header, Member& member) {
    const auto number = [&](Field field, const NumberType& type) {
        return numbers_.read(header.bytes(field), type);
    };
    const auto narrow = [&](Field field, const NumberType& type) {
        return static_cast<uint32_t>(number(field, type));
    };
    const char type = member.type_flag = header.type();
    const bool v7 = header.format() == Format::v7;
    const bool device = !v7 && (type == '3' || type == '4');

    if (long_name_.present) {
        member.name = long_name_.text;
    } else {
        header.copy_name(member.name);
    }
    member.link = long_link_.present ? long_link_.text : header.text(field::link);
    member.mode = narrow(field::mode, number_type::mode) & 07777;
    member.modified = {number(field::modified, number_type::time), 0};
    member.uid = narrow(field::uid, number_type::uid);
    member.gid = narrow(field::gid, number_type::gid);
    member.listed.user = member.user = v7 ? std::string_view() : header.text(field::user);
    member.listed.group = member.group = v7 ? std::string_view() : header.text(field::group);
    member.device_minor = device ? narrow(field::device_minor, number_type::device_minor) : 0;
    member.device_major = device ? narrow(field::device_major, number_type::device_major) : 0;
    member.listed.continued_at = type == 'M' ? number(field::continued_at, number_type::count) : 0;
}

void MemberBuilder::build(const Header& header, uint64_t size, Member& member) {
    member.exceeded = nullptr;
    member.accessed.reset();
    member.changed.reset();
    member.extents.clear();
    member.attributes.clear();
    member.access_acl.reset();
    member.default_acl.reset();
    member.security_context.reset();
    read_fields(header, member);
    member.listed.block = input_.position() / block_size - 1;
    for (const Extension* name : {&long_name_, &long_link_}) {
        if (name->present) member.listed.block -= name->blocks;
    }

    std::optional<uint64_t> sparse_size;
    bool map_in_data = false;
    const auto apply = [&](const PaxValues& values) {
        values.apply(member);
        size = values.size.value_or(size);
    };
    if (global_) apply(*global_);
    if (extended_.present) {
        Silence silence;
        const PaxValues own =
            parse_extended_header(extended_.text, member, extended_.is_whole ? messages_ : silence);
        apply(own);
        sparse_size = own.sparse_size;
        map_in_data = own.sparse_version.value_or(0) > 0;
        if (own.volume_label) set_label(*own.volume_label);
    }

    const Format format = header.format();
    const bool pax = extended_.present && format == Format::ustar;
    const bool map_in_header =
        member.type_flag == 'S' && (format == Format::gnu || format == Format::star);
    if (long_name_.is_cut() || long_link_.is_cut()) member.exceeded = &name_limit;
    if (extended_.is_cut() && member.exceeded == nullptr) member.exceeded = &extended_header_limit;
    forget_pending();

    member.kind = kind_of(member.type_flag, member.name);
    member.format = pax ? "posix" : name_of(format);
    member.listed.volume = pax && labelled_ ? &volume_ : nullptr;
    member.listed.size = member.size = sparse_size.value_or(size);
    member.sparse = map_in_header || (pax && (map_in_data || !member.extents.empty()));
    const bool may_be_sparse = member.sparse || member.exceeded != nullptr;
    member.stored = member.type_flag == '5' ? 0 : may_be_sparse ? size : member.size;
    if (member.sparse) {
        read_map(header, map_in_header, map_in_data, member);
    } else {
        member.extents.clear();
    }
}

// A member whose map is damaged becomes an empty file.
void MemberBuilder::read_map(const Header& header, bool in_header, bool in_data, Member& member) {
    std::string_view fault;
    if (in_header) {
        if (!read_header_map(header, input_, numbers_, member)) fault = "invalid";
    } else if (in_data && !read_data_map(input_, member)) {
        fault = "malformed";
    }
    if (member.exceeded != nullptr) return member.extents.clear();
    if (fault.empty() && !fit_extents(member)) fault = "invalid";
    if (fault.empty()) return;
    messages_.error(messages_.about(member.name, std::string(fault) + " sparse archive member"));
    member.extents.clear();
    member.size = 0;
}

}  // namespace ac::tarx
