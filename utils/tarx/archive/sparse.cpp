#include "utils/tarx/archive/sparse.h"

#include <algorithm>
#include <charconv>

#include "utils/tarx/archive/bounds.h"

namespace ac::tarx {
namespace {

constexpr size_t number_width = 12;
constexpr size_t entry_width = 2 * number_width;

// Where a block has its entries, and the flag that says another block follows.
struct MapLayout {
    Field entries;
    Field continues;
};

constexpr MapLayout gnu_layout{{386, 4 * entry_width}, {482, 1}};
constexpr MapLayout star_layout{{356, 4 * entry_width}, {355, 1}};
constexpr MapLayout extension_layout{{0, 21 * entry_width}, {504, 1}};
constexpr Field gnu_file_size{483, number_width};
constexpr Field star_file_size{452, number_width};

// Valid until INPUT is next used.
const char* take_block(Input& input) {
    const std::string_view bytes = input.peek(block_size);
    if (bytes.size() < block_size) throw MemberError(cut_short);
    input.skip(block_size);
    return bytes.data();
}

enum class MapState { continues, complete, damaged };

MapState read_entries(const Header& block, const MapLayout& layout, NumberReader& numbers,
                      Member& member) {
    for (auto rest = block.bytes(layout.entries); !rest.empty(); rest.remove_prefix(entry_width)) {
        if (rest[number_width] == '\0') return MapState::complete;
        const int64_t offset = numbers.read(rest.substr(0, number_width), number_type::offset);
        const int64_t size =
            numbers.read(rest.substr(number_width, number_width), number_type::offset);
        if (offset < 0 || size < 0) return MapState::damaged;
        const Extent extent{static_cast<uint64_t>(offset), static_cast<uint64_t>(size)};
        if (extent.offset + extent.size > member.listed.size) return MapState::damaged;
        add_extent(member, extent);
    }
    return block.text(layout.continues).empty() ? MapState::complete : MapState::continues;
}

// Decimal numbers, one a line, in whole blocks of a member's data.
class MapLines {
  public:
    MapLines(Input& input, uint64_t& stored) : input_(input), stored_(stored) {}

    std::optional<uint64_t> next() {
        char line[20];
        for (size_t length = 0; length <= sizeof line; ++length) {
            if (rest_.empty()) {
                if (stored_ == 0) break;
                rest_ = {take_block(input_), block_size};
                stored_ -= std::min<uint64_t>(stored_, block_size);
            }
            const char c = rest_[0];
            rest_.remove_prefix(1);
            if (c == '\n') return parse(line, line + length);
            if (length < sizeof line) line[length] = c;
        }
        return std::nullopt;
    }

  private:
    static std::optional<uint64_t> parse(const char* first, const char* last) {
        uint64_t value = 0;
        const auto [end, error] = std::from_chars(first, last, value);
        if (error != std::errc() || end != last || value > INT64_MAX) return std::nullopt;
        return value;
    }

    Input& input_;
    uint64_t& stored_;
    std::string_view rest_;
};

}  // namespace

void add_extent(Member& member, Extent extent) {
    std::vector<Extent>& extents = member.extents;
    if (extents.size() == extent_limit.max) {
        member.exceeded = &extent_limit;
        return;
    }
    // Doubling to the end would hold half as much again while it copies.
    if (extents.size() == extent_limit.max / 16) extents.reserve(extent_limit.max);
    extents.push_back(extent);
}

bool read_header_map(const Header& header, Input& input, NumberReader& numbers, Member& member) {
    const bool star = header.format() == Format::star;
    const int64_t size =
        numbers.read(header.bytes(star ? star_file_size : gnu_file_size), number_type::offset);
    member.listed.size = std::max<int64_t>(size, 0);
    member.extents.clear();

    // A newer star has all its entries in the blocks that follow.
    const std::string_view first = header.bytes(star_layout.entries);
    MapState state = star && first[number_width] == '\0'
                         ? MapState::continues
                         : read_entries(header, star ? star_layout : gnu_layout, numbers, member);
    while (state == MapState::continues) {
        state = read_entries(Header(take_block(input)), extension_layout, numbers, member);
    }
    return state == MapState::complete;
}

bool read_data_map(Input& input, Member& member) {
    member.extents.clear();
    MapLines lines(input, member.stored);
    const auto count = lines.next();
    if (!count) return false;
    if (*count > extent_limit.max) member.exceeded = &extent_limit;
    while (member.exceeded == nullptr && member.extents.size() < *count) {
        const auto offset = lines.next();
        const auto size = offset ? lines.next() : std::nullopt;
        if (!size) return false;
        add_extent(member, {*offset, *size});
    }
    return true;
}

// GNU tar does not consult the stated size: an empty extent is what sets the length.
bool fit_extents(Member& member) {
    uint64_t start = 0;
    member.size = 0;
    for (const auto& [offset, size] : member.extents) {
        if (size == 0) {
            member.size = offset;
            continue;
        }
        if (start > member.stored || size > member.stored - start) return false;
        if (offset + size > INT64_MAX) return false;
        start += round_up(size);
        member.size = std::max(member.size, offset + size);
    }
    return true;
}

}  // namespace ac::tarx
