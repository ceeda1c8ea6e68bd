#include "common/format/size.h"

#include <langinfo.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "common/format/character.h"

namespace ac {
namespace {

// A count of blocks times 512 does not fit in 64 bits.
using Wide = unsigned __int128;

char unit_letter(unsigned power, unsigned base) {
    return power == 1 && base == 1000 ? 'k' : "KMGTPEZY"[power - 1];
}

bool abbreviates(std::string_view text, std::string_view word) {
    return !text.empty() && word.starts_with(text);
}

// A unit given without a number is echoed, in its standard spelling.
void set_suffix(BlockSize& unit, std::string_view spec) {
    const std::string_view tail = spec.ends_with('B') ? spec.substr(1) : "";
    unsigned power = 1;
    for (Wide size = 1024; size < unit.bytes; size *= 1024) ++power;
    unit.suffix[0] = unit_letter(power, tail == "B" ? 1000 : 1024);
    std::ranges::copy(tail, unit.suffix + 1);
}

void insert_separators(std::string& out, size_t start) {
    const char* const separator = nl_langinfo(THOUSEP);
    size_t position = out.size();
    // Group sizes run from the right. The last repeats, unless it is the mark for "no more".
    for (const char* group = nl_langinfo(GROUPING); *group > 0 && *group != CHAR_MAX;) {
        const size_t size = static_cast<unsigned char>(*group);
        if (position - start <= size) break;
        position -= size;
        out.insert(position, separator);
        if (group[1] != 0) ++group;
    }
}

void append_whole(std::string& out, Wide value, bool grouped) {
    const size_t start = out.size();
    if (value <= UINT64_MAX) {
        append_decimal(out, static_cast<uint64_t>(value));
    } else {
        for (; value != 0; value /= 10) out.insert(start, 1, static_cast<char>('0' + value % 10));
    }
    if (grouped) insert_separators(out, start);
}

template <typename T>
T divide_up(T value, T divisor) {
    return value / divisor + (value % divisor != 0 ? 1 : 0);
}

void append_human(std::string& out, Wide bytes, const BlockSize& unit) {
    const unsigned base = unit.human_base;
    if (bytes < base) {
        append_whole(out, bytes, unit.grouped);
        return;
    }
    // Move on to the next unit as soon as rounding up would reach it.
    unsigned power = 1;
    Wide scale = base;
    for (; bytes > scale * (base - 1); scale *= base) ++power;

    const Wide tenths = divide_up(bytes * 10, scale);
    if (tenths < 100) {
        out += static_cast<char>('0' + tenths / 10);
        out += nl_langinfo(RADIXCHAR);
        out += static_cast<char>('0' + tenths % 10);
    } else {
        append_whole(out, divide_up(bytes, scale), unit.grouped);
    }
    out += unit_letter(power, base);
}

void append_units(std::string& out, Wide count, const BlockSize& unit) {
    append_whole(out, count, unit.grouped);
    if (unit.suffix[0] != 0) out += unit.suffix;
}

}  // namespace

BlockSize BlockSize::for_counts() const {
    return {1, human_base, grouped, {std::string_view(suffix).ends_with('B') ? 'B' : '\0'}};
}

Parsed<BlockSize> parse_block_size(std::string_view spec) {
    const bool grouped = spec.starts_with('\'');
    if (grouped) spec.remove_prefix(1);

    BlockSize unit;
    if (abbreviates(spec, "human-readable")) {
        unit = BlockSize::human_readable();
    } else if (abbreviates(spec, "si")) {
        unit = BlockSize::si();
    } else {
        const Parsed<uint64_t> number = parse_unsigned(spec, block_size_letters);
        if (number.value == 0) return {{.grouped = grouped && number.ok()}, NumberStatus::invalid};
        unit.bytes = number.value;
        if (!number.ok()) return {unit, number.status};
        if (std::ranges::none_of(spec, is_digit)) set_suffix(unit, spec);
    }
    unit.grouped = grouped;
    return {unit, NumberStatus::ok};
}

BlockSize block_size_from_environment(const char* tool_variable) {
    const char* spec = getenv(tool_variable);
    if (spec == nullptr) spec = getenv("BLOCK_SIZE");
    if (spec == nullptr) spec = getenv("BLOCKSIZE");
    auto [unit, status] = parse_block_size(spec != nullptr ? spec : "");
    if (status == NumberStatus::invalid && getenv("POSIXLY_CORRECT") != nullptr) unit.bytes = 512;
    return unit;
}

void append_size(std::string& out, uint64_t bytes, const BlockSize& unit) {
    if (unit.human_base != 0) {
        append_human(out, bytes, unit);
    } else {
        append_units(out, divide_up(bytes, unit.bytes), unit);
    }
}

void append_blocks(std::string& out, uint64_t blocks_of_512, const BlockSize& unit) {
    const Wide bytes = Wide{blocks_of_512} * 512;
    if (unit.human_base != 0) {
        append_human(out, bytes, unit);
    } else if (unit.bytes % 512 == 0 || 512 % unit.bytes == 0) {
        append_units(out, divide_up(bytes, Wide{unit.bytes}), unit);
    } else {
        // GNU's figure shows the error of a floating-point ratio here: in units of 15, it makes
        // 409601 of 12000 blocks, which are exactly 409600.
        const long double count = blocks_of_512 * (512.0L / unit.bytes);
        const auto whole = static_cast<Wide>(count);
        append_units(out, whole + (static_cast<long double>(whole) < count ? 1 : 0), unit);
    }
}

}  // namespace ac
