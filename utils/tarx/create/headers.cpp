#include "utils/tarx/create/headers.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "common/fs/accounts.h"

namespace ac::tarx {
namespace {

// Of the gnu format's sparse files.
constexpr size_t map_in_header = 386, extents_in_header = 4, extents_in_block = 21;
constexpr size_t map_number_size = 12;
constexpr Field real_size{483, 12};

constexpr int64_t max_octal(Field field) { return (int64_t{1} << 3 * (field.size - 1)) - 1; }

void put_text(std::span<char> block, Field field, std::string_view text) {
    text.copy(&block[field.offset], field.size);
}

// In octal if it fits, and otherwise in base 256.
void put_digits(std::span<char> block, Field field, int64_t value) {
    const bool is_octal = value >= 0 && value <= max_octal(field);
    for (size_t at = field.size - (is_octal ? 1 : 0); at-- > 0; value >>= is_octal ? 3 : 8) {
        block[field.offset + at] = static_cast<char>(is_octal ? '0' + (value & 7) : value);
    }
    if (!is_octal) block[field.offset] |= '\x80';
}

// Takes as many as fit, and says after them whether there are more.
void put_extents(std::span<char> block, size_t at, size_t room, std::span<const Extent>& extents) {
    for (; room > 0 && !extents.empty(); room--, extents = extents.subspan(1)) {
        for (const uint64_t number : {extents[0].offset, extents[0].size}) {
            put_digits(block, {at, map_number_size}, static_cast<int64_t>(number));
            at += map_number_size;
        }
    }
    if (!extents.empty()) block[at] = 1;
}

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

}  // namespace

HeaderWriter::HeaderWriter(const CreateSettings& settings, bool numeric_owner, Messages& messages)
    : settings_(settings),
      format_(settings.format),
      numeric_owner_(numeric_owner),
      messages_(messages),
      records_(settings.pax) {}

std::string_view HeaderWriter::global_header() {
    const PaxOptions& pax = settings_.pax;
    if (pax.global.empty()) return {};
    records_.add_all(pax.global);
    records_.add_all(pax.forced);
    append_extension('g', header_name(pax.global_header_name, {}),
                     pax.global_header_time.value_or(time(nullptr)), records_.text());
    return out_;
}

std::optional<std::string_view> HeaderWriter::headers_of(const NewMember& member) {
    out_.clear();
    records_.clear();
    Block block{};
    const bool is_pax = format_ == OutputFormat::pax;
    std::string map;
    const std::string stand_in = member.sparse && is_pax ? add_pax_sparse_records(member, map) : "";

    put_link(block, member);
    if (stand_in.size() > max_name() && !map.empty()) {
        put_text(block, field::name, stand_in);
    } else if (!put_name(block, stand_in.empty() ? member.name : stand_in)) {
        return std::nullopt;
    }
    if (!put_numbers(block, member, member.stored + map.size())) return std::nullopt;
    if (is_pax) {
        records_.add_time("atime", member.accessed.value_or(timespec{}));
        records_.add_time("ctime", member.changed);
    }
    put_owners(block, member);
    add_attributes(member);

    if (!records_.text().empty()) {
        const PaxOptions& pax = settings_.pax;
        records_.add_all(pax.forced);
        append_extension('x', header_name(pax.header_name, member.source),
                         pax.header_time.value_or(settings_.mtime.value_or(member.modified).tv_sec),
                         records_.text());
    }
    if (member.sparse && !is_pax) {
        append_with_gnu_map(block, member);
    } else {
        const bool is_old_file = format_ == OutputFormat::v7 && member.type_flag == '0';
        append_header(block, is_old_file ? '\0' : member.type_flag);
    }
    return out_ += map;
}

bool HeaderWriter::cuts_link(const Member& member) const {
    return member.link.size() > max_name() && !is_gnu() && format_ != OutputFormat::pax;
}

void HeaderWriter::put_link(Block& block, const Member& member) {
    const std::string& link = member.link;
    put_text(block, field::link, link);
    if (link.size() <= max_name()) return;
    if (cuts_link(member)) {
        messages_.error(messages_.about(link, "link name is too long; not dumped"));
    } else if (is_gnu()) {
        append_extension('K', "././@LongLink", 0, {link.c_str(), link.size() + 1});
    } else {
        records_.add_text("linkpath", link);
    }
}

bool HeaderWriter::put_name(Block& block, const std::string& name) {
    const auto refuse = [&](const std::string& why) {
        messages_.error(messages_.about(name, "file name is too long (" + why + "); not dumped"));
        return false;
    };
    const bool is_long = name.size() > max_name();
    size_t start = 0;
    if (format_ == OutputFormat::pax) {
        if (is_long || !is_ascii(name)) records_.add_text("path", name);
    } else if (is_long && is_gnu()) {
        append_extension('L', "././@LongLink", 0, {name.c_str(), name.size() + 1});
    } else if (is_long) {
        if (format_ == OutputFormat::v7) return refuse("max 99");
        if (name.size() > field::prefix.size + 1 + field::name.size) return refuse("max 256");
        start = name.rfind('/', std::min(field::prefix.size, name.size() - 2)) + 1;
        if (start <= 1 || name.size() - start > field::name.size) return refuse("cannot be split");
        put_text(block, {field::prefix.offset, start - 1}, name);
    }
    put_text(block, {field::name.offset, max_name()}, std::string_view(name).substr(start));
    return true;
}

bool HeaderWriter::put_number(Block& block, Field field, int64_t value, const char* keyword,
                              const NumberType& type) {
    const bool fits = is_gnu() || (value >= 0 && value <= max_octal(field));
    put_digits(block, field, fits ? value : 0);
    if (fits) return true;
    if (format_ == OutputFormat::pax) {
        if (keyword != nullptr) records_.add_number(keyword, value);
        return true;
    }
    messages_.error(
        fmt::format("value {} out of {} range 0..{}", value, type.name, max_octal(field)));
    return false;
}

bool HeaderWriter::put_numbers(Block& block, const Member& member, uint64_t stored) {
    namespace type = number_type;
    put_digits(block, field::mode, member.mode);
    const auto [seconds, nanoseconds] = member.modified;
    if (!put_number(block, field::uid, member.uid, "uid", type::uid) ||
        !put_number(block, field::gid, member.gid, "gid", type::gid) ||
        !put_number(block, field::size, static_cast<int64_t>(stored), "size", type::offset) ||
        !put_number(block, field::modified, seconds, nullptr, type::time)) {
        return false;
    }
    if (format_ == OutputFormat::pax &&
        (nanoseconds != 0 || seconds < 0 || seconds > max_octal(field::modified))) {
        records_.add_time("mtime", member.modified);
    }
    // Linux has no device number that is too large.
    if (!is_gnu() || member.kind == Kind::character_device || member.kind == Kind::block_device) {
        put_digits(block, field::device_major, member.device_major);
        put_digits(block, field::device_minor, member.device_minor);
    }
    return true;
}

void HeaderWriter::put_owners(Block& block, const Member& member) {
    if (format_ == OutputFormat::v7) return;
    const auto put = [&](Field field, const std::string& name, std::string_view keyword) {
        put_text(block, {field.offset, field.size - 1}, name);
        if (format_ == OutputFormat::pax && (name.size() > field.size || !is_ascii(name))) {
            records_.add_text(keyword, name);
        }
    };
    put(field::user, member.user, "uname");
    put(field::group, member.group, "gname");
}

void HeaderWriter::add_attributes(const Member& member) {
    if (member.access_acl) records_.add("SCHILY.acl.access", *member.access_acl);
    if (member.default_acl) records_.add("SCHILY.acl.default", *member.default_acl);
    if (member.security_context) records_.add("RHT.security.selinux", *member.security_context);
    for (const auto& [name, value] : member.attributes) records_.add_attribute(name, value);
}

// Returns the name that a reader without sparse files is to see, if it is another. MAP is what
// starts the member's data.
std::string HeaderWriter::add_pax_sparse_records(const NewMember& member, std::string& map) {
    const SparseVersion version = settings_.sparse_version;
    if (version == SparseVersion::v1_0) {
        records_.add_number("GNU.sparse.major", 1);
        records_.add_number("GNU.sparse.minor", 0);
        records_.add_text("GNU.sparse.name", member.name);
        records_.add_number("GNU.sparse.realsize", member.size);
        map = fmt::format("{}\n", member.extents.size());
        for (const auto& [offset, size] : member.extents)
            map += fmt::format("{}\n{}\n", offset, size);
        map.resize(round_up(map.size()));
    } else {
        records_.add_number("GNU.sparse.size", member.size);
        records_.add_number("GNU.sparse.numblocks", member.extents.size());
    }
    if (version == SparseVersion::v0_0) {
        for (const auto& [offset, size] : member.extents) {
            records_.add_number("GNU.sparse.offset", offset);
            records_.add_number("GNU.sparse.numbytes", size);
        }
        return "";
    }
    if (version == SparseVersion::v0_1) {
        std::string list;
        for (const auto& [offset, size] : member.extents)
            list += fmt::format(",{},{}", offset, size);
        records_.add_text("GNU.sparse.name", member.name);
        records_.add("GNU.sparse.map", list.substr(1));
    }
    // GNU has its process id here, so that no two of its archives are the same.
    return header_name("%d/GNUSparseFile.1/%f", member.source);
}

void HeaderWriter::append_with_gnu_map(Block& block, const Member& member) {
    std::span<const Extent> extents = member.extents;
    put_extents(block, map_in_header, extents_in_header, extents);
    put_digits(block, real_size, static_cast<int64_t>(member.size));
    append_header(block, 'S');
    while (!extents.empty()) {
        Block more{};
        put_extents(more, 0, extents_in_block, extents);
        out_.append(more.data(), more.size());
    }
}

void HeaderWriter::append_extension(char type, std::string_view name, time_t time,
                                    std::string_view data) {
    Block block{};
    put_text(block, field::name, name);
    put_digits(block, field::mode, 0644);
    put_digits(block, field::uid, 0);
    put_digits(block, field::gid, 0);
    put_digits(block, field::size, static_cast<int64_t>(data.size()));
    put_digits(block, field::modified, std::clamp<int64_t>(time, 0, max_octal(field::modified)));
    if (is_gnu() && !numeric_owner_) {
        put_text(block, field::user, fs::user_name(0).value_or(""));
        put_text(block, field::group, fs::group_name(0).value_or(""));
    }
    append_header(block, type);
    out_ += data;
    out_.resize(round_up(out_.size()));
}

void HeaderWriter::append_header(Block& block, char type) {
    using namespace std::string_view_literals;
    block[field::type.offset] = type;
    if (format_ != OutputFormat::v7) {
        put_text(block, field::magic, is_gnu() ? "ustar  "sv : "ustar\00000"sv);
    }
    put_text(block, field::checksum, "        ");
    const auto add = [](unsigned sum, char c) { return sum + static_cast<uint8_t>(c); };
    const unsigned sum = std::accumulate(block.begin(), block.end(), 0U, add);
    put_digits(block, {field::checksum.offset, 7}, sum);
    block[field::checksum.offset + 6] = '\0';
    out_.append(block.data(), block.size());
}

}  // namespace ac::tarx
