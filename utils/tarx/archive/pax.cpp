#include "utils/tarx/archive/pax.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "utils/tarx/archive/bounds.h"
#include "utils/tarx/archive/pax_records.h"
#include "utils/tarx/archive/pax_text.h"
#include "utils/tarx/archive/sparse.h"

namespace ac::tarx {
namespace {

constexpr std::string_view attribute_prefix = "SCHILY.xattr.";

struct TextKeyword {
    std::string_view key;
    PaxValues::Text PaxValues::* value;  // null if we have no use for it
    bool is_name = false;
};

struct NumberKeyword {
    std::string_view key;
    PaxValues::Number PaxValues::* value;  // null if it is only checked
    NumberType type;
};

struct TimeKeyword {
    std::string_view key;
    std::optional<timespec> PaxValues::* value;
};

constexpr TimeKeyword time_keywords[] = {{"mtime", &PaxValues::modified},
                                         {"atime", &PaxValues::accessed},
                                         {"ctime", &PaxValues::changed}};

constexpr TextKeyword text_keywords[] = {
    {"path", &PaxValues::name, true},
    {"linkpath", &PaxValues::link, true},
    {"uname", &PaxValues::user, true},
    {"gname", &PaxValues::group, true},
    {"GNU.sparse.name", &PaxValues::sparse_name, true},
    {"GNU.volume.label", &PaxValues::volume_label, true},
    {"SCHILY.acl.access", &PaxValues::access_acl},
    {"SCHILY.acl.default", &PaxValues::default_acl},
    {"RHT.security.selinux", &PaxValues::security_context},
    {"charset", nullptr},
    {"comment", nullptr},
    {"GNU.dumpdir", nullptr},
    {"GNU.volume.filename", nullptr},
};

constexpr NumberType version_type{"unsigned", 0, UINT32_MAX};

constexpr NumberKeyword number_keywords[] = {
    {"uid", &PaxValues::uid, number_type::uid},
    {"gid", &PaxValues::gid, number_type::gid},
    {"size", &PaxValues::size, number_type::offset},
    {"GNU.sparse.size", &PaxValues::sparse_size, number_type::offset},
    {"GNU.sparse.realsize", &PaxValues::sparse_size, number_type::offset},
    {"GNU.sparse.major", &PaxValues::sparse_version, version_type},
    {"GNU.sparse.minor", nullptr, version_type},
    {"GNU.volume.size", nullptr, number_type::count},
    {"GNU.volume.offset", nullptr, number_type::count},
};

const auto* find_keyword(const auto& table, std::string_view key) {
    const auto* found = std::ranges::find(table, key, [](const auto& one) { return one.key; });
    return found == std::end(table) ? nullptr : found;
}

// Returns whether the keyword is one of the tables'. With KEEP_FIRST a repeat changes nothing.
bool store(const PaxRecord& record, PaxValues& values, bool keep_first, Messages& messages) {
    const auto find = [&](const auto& table) { return find_keyword(table, record.key); };
    const auto set = [&](auto field, const auto& value) {
        if (field && value && !(keep_first && values.*field)) values.*field = value;
        return true;
    };
    if (const auto* time = find(time_keywords)) return set(time->value, record.time(messages));
    if (const auto* text = find(text_keywords)) {
        std::string_view value = before_nul(record.value);
        if (text->is_name && value.size() > name_limit.max) {
            values.has_long_name = true;
            value = value.substr(0, name_limit.max);
        }
        return set(text->value, std::optional(value));
    }
    if (const auto* number = find(number_keywords)) {
        return set(number->value, record.number(number->type, messages));
    }
    return false;
}

// GNU tar writes '=' and '%' as %3D and %25, and decodes no other escape.
std::string attribute_name(std::string_view encoded) {
    std::string name;
    while (!encoded.empty()) {
        const bool equals = encoded.starts_with("%3D");
        name += equals ? '=' : encoded[0];
        encoded.remove_prefix(equals || encoded.starts_with("%25") ? 3 : 1);
    }
    return name;
}

// The maps of sparse formats 0.0 and 0.1, which first announce how many extents they have.
class MapRecords {
  public:
    MapRecords(Member& member, Messages& messages) : member_(member), messages_(messages) {}

    // Returns whether the keyword is one of a map's.
    bool store(const PaxRecord& record) {
        if (record.key == "GNU.sparse.numblocks") {
            if (const auto count = record.number(number_type::count, messages_)) {
                if (*count > extent_limit.max) member_.exceeded = &extent_limit;
                announced_ = *count;
                offset_ = 0;
                member_.extents.clear();
            }
        } else if (record.key == "GNU.sparse.offset") {
            const auto offset = record.number(number_type::offset, messages_);
            if (offset && check_room(record)) offset_ = *offset;
        } else if (record.key == "GNU.sparse.numbytes") {
            const auto size = record.number(number_type::offset, messages_);
            if (size && check_room(record)) add_extent(member_, {std::exchange(offset_, 0), *size});
        } else if (record.key == "GNU.sparse.map") {
            store_list(record.key, before_nul(record.value));
        } else {
            return false;
        }
        return true;
    }

  private:
    bool check_room(const PaxRecord& record) {
        if (member_.extents.size() < announced_) return true;
        record.reject("excess", messages_);
        return false;
    }

    // "OFFSET,SIZE,OFFSET,SIZE"
    void store_list(std::string_view key, std::string_view list) {
        const auto invalid = [&](std::string_view fault) {
            messages_.error(fmt::format("Malformed extended header: invalid {}: {}", key, fault));
        };
        member_.extents.clear();
        uint64_t offset = 0;
        for (bool is_size = false;; is_size = !is_size) {
            const PaxRecord item{key, list.substr(0, list.find_first_not_of("0123456789"))};
            if (item.value.empty()) return PaxRecord{key, list}.reject("invalid", messages_);
            const auto number = item.number(number_type::offset, messages_);
            if (!number || (is_size && !check_room(item))) return;
            if (is_size) add_extent(member_, {offset, *number});
            offset = *number;

            list.remove_prefix(item.value.size());
            if (list.empty()) return is_size ? void() : invalid("odd number of values");
            if (list[0] != ',')
                return invalid("unexpected delimiter " + excerpt(list.substr(0, 1)));
            list.remove_prefix(1);
        }
    }

    Member& member_;
    Messages& messages_;
    uint64_t announced_ = 0;
    uint64_t offset_ = 0;
};

}  // namespace

void PaxValues::apply(Member& member) const {
    const auto set = [](auto& field, const auto& value) {
        if (value) field = *value;
    };
    const auto set_name = [](std::string& field, const Text& value) {
        if (value) field = from_utf8(*value);
    };
    if (has_long_name) member.exceeded = &name_limit;
    set_name(member.name, sparse_name ? sparse_name : name);
    set_name(member.link, link);
    set_name(member.listed.user, user);
    set_name(member.listed.group, group);
    set(member.modified, modified);
    set(member.accessed, accessed);
    set(member.changed, changed);
    set(member.access_acl, access_acl);
    set(member.default_acl, default_acl);
    set(member.security_context, security_context);
    if (uid) {
        member.uid = static_cast<uint32_t>(*uid);
        member.user.clear();
    }
    if (gid) {
        member.gid = static_cast<uint32_t>(*gid);
        member.group.clear();
    }
}

bool uses_value(std::string_view key) {
    if (const auto* text = find_keyword(text_keywords, key)) return text->value != nullptr;
    return find_keyword(time_keywords, key) != nullptr ||
           find_keyword(number_keywords, key) != nullptr || key.starts_with("GNU.sparse.") ||
           key.starts_with(attribute_prefix);
}

PaxValues parse_extended_header(std::string_view text, Member& member, Messages& messages) {
    PaxValues values;
    MapRecords map(member, messages);
    while (const auto record = PaxRecord::take(text, messages)) {
        if (store(*record, values, false, messages) || map.store(*record)) continue;
        const bool is_attribute = record->key.starts_with(attribute_prefix);
        if (is_attribute && member.attributes.size() == attribute_limit.max) {
            member.exceeded = &attribute_limit;
        } else if (is_attribute) {
            member.attributes.push_back(
                {attribute_name(record->key.substr(attribute_prefix.size())),
                 std::string(record->value)});
        } else if (messages.wants(Warning::unknown_keyword)) {
            messages.notice(
                fmt::format("Ignoring unknown extended header keyword '{}'", excerpt(record->key)));
        }
    }
    return values;
}

PaxValues parse_global_header(std::string_view text, Messages& messages) {
    PaxValues values;
    while (const auto record = PaxRecord::take(text, messages)) {
        store(*record, values, true, messages);
    }
    return values;
}

}  // namespace ac::tarx
