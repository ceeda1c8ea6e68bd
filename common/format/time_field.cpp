// libc's strftime supplies only the words of the locale. Numbers, padding and case are done here,
// because GNU's tools differ from libc in all three.
#include "common/format/time_field.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "common/format/character.h"

namespace ac {
namespace {

// GNU streams its padding and so takes any width. We hold the result in memory.
constexpr int max_width = 1 << 20;

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

bool is_known(char conversion, const TimeField& field) {
    if (field.colons > 3) return false;
    if (field.modifier == 'E') return is_one_of(conversion, "cCnpPqrRstTuxXyYzZ");
    if (field.modifier == 'O') return is_one_of(conversion, "bBCdegGhHIjklmMnNpPqrRsStTuUVwWyYzZ");
    return is_one_of(conversion, "aAbBcCdDeFgGhHIjklmMnNpPqrRsStTuUVwWxXyYzZ");
}

// Pads what was appended since `start` to the field's width.
void pad_text(std::string& out, size_t start, const TimeField& field) {
    const int missing = field.width - static_cast<int>(out.size() - start);
    if (missing > 0 && field.pad != '-') {
        out.insert(start, missing, is_one_of(field.pad, "0+") ? '0' : ' ');
    }
}

void set_case(std::string& out, size_t start, const TimeField& field) {
    const char c = field.conversion;
    const bool lower = c == 'P' || (field.other_case && is_one_of(c, "pZ"));
    // An unknown %#Eb counts as a month name too.
    const bool name = is_one_of(c, "aAB") || is_one_of(field.source.back(), "bh");
    if (!lower && !field.upper && !(field.other_case && name)) return;
    for (size_t i = start; i < out.size(); ++i) {
        const auto byte = static_cast<unsigned char>(out[i]);
        out[i] = static_cast<char>(lower ? tolower(byte) : toupper(byte));
    }
}

struct Number {
    uint64_t magnitude = 0;
    int width = 2;  // the default, sign included
    char pad = '0';
    char sign = 0;
};

Number signed_field(int64_t value, int width, char pad = '0') {
    const auto bits = static_cast<uint64_t>(value);
    return {value < 0 ? -bits : bits, width, pad, value < 0 ? '-' : '\0'};
}

// `trailing` bytes, which the caller appends, count towards the width.
void append_number(std::string& out, const Number& number, char pad, int width, int trailing = 0) {
    char digits[20];
    const auto size = std::to_chars(digits, std::end(digits), number.magnitude).ptr - digits;
    if (pad == 0) pad = number.pad;
    if (width < 0) width = number.width;
    const auto missing = pad == '-' ? 0 : width - trailing - size - (number.sign != 0 ? 1 : 0);
    if (missing > 0 && pad == '_') out.append(missing, ' ');
    if (number.sign != 0) out += number.sign;
    if (missing > 0 && pad != '_') out.append(missing, '0');
    out.append(digits, size);
}

// The flag + marks a year or century that is longer than usual with a plus sign.
void append_year(std::string& out, Number year, char pad, int width) {
    const uint64_t usual_limit = year.width == 2 ? 99 : 9999;
    if (pad == '+' && year.sign == 0 && (year.magnitude > usual_limit || width > year.width)) {
        year.sign = '+';
    }
    append_number(out, year, pad, width);
}

void append_two_digits(std::string& out, char before, int value) {
    if (before != 0) out += before;
    out += static_cast<char>('0' + value / 10);
    out += static_cast<char>('0' + value % 10);
}

void append_zone_offset(std::string& out, const TimeField& field, const tm& local) {
    // The zone "-00" means that local time is unknown.
    const bool west = local.tm_gmtoff < 0 || (local.tm_gmtoff == 0 && local.tm_zone[0] == '-');
    const char sign = west ? '-' : '+';
    const auto offset = static_cast<int>(std::abs(local.tm_gmtoff));
    const uint64_t hours = offset / 3600;
    const int minutes = offset / 60 % 60;
    const int seconds = offset % 60;
    if (field.colons == 0) {
        append_number(out, {hours * 100 + minutes, 5, '0', sign}, field.pad, field.width);
        return;
    }
    int parts = field.colons;
    if (parts == 3) parts = seconds != 0 ? 2 : minutes != 0 ? 1 : 0;
    append_number(out, {hours, 3 + 3 * parts, '0', sign}, field.pad, field.width, 3 * parts);
    if (parts >= 1) append_two_digits(out, ':', minutes);
    if (parts == 2) append_two_digits(out, ':', seconds);
}

int64_t year_of(const tm& local) { return int64_t{local.tm_year} + 1900; }

struct IsoWeek {
    int64_t year;
    int week;
};

// A week belongs to the year that holds its Thursday.
IsoWeek iso_week(const tm& local) {
    const auto days_in = [](int64_t year) {
        return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 366 : 365;
    };
    int64_t year = year_of(local);
    int thursday = local.tm_yday - (local.tm_wday + 6) % 7 + 3;
    if (thursday < 0) {
        thursday += days_in(--year);
    } else if (thursday >= days_in(year)) {
        thursday -= days_in(year++);
    }
    return {year, thursday / 7 + 1};
}

std::optional<Number> year_number(char conversion, const tm& local) {
    const int64_t year = year_of(local);
    switch (conversion) {
        case 'Y': return signed_field(year, 4);
        case 'y': return signed_field(std::abs(year % 100), 2);
        case 'G': return signed_field(iso_week(local).year, 4);
        case 'g': return signed_field(std::abs(iso_week(local).year % 100), 2);
        case 'C':
            return Number{static_cast<uint64_t>(std::abs(year / 100)), 2, '0',
                          year < 0 ? '-' : '\0'};
        default: return std::nullopt;
    }
}

std::optional<Number> plain_number(char conversion, time_t seconds, const tm& local) {
    const int hour12 = (local.tm_hour + 11) % 12 + 1;
    const int days_since_monday = (local.tm_wday + 6) % 7;
    switch (conversion) {
        case 'd': return signed_field(local.tm_mday, 2);
        case 'e': return signed_field(local.tm_mday, 2, '_');
        case 'H': return signed_field(local.tm_hour, 2);
        case 'I': return signed_field(hour12, 2);
        case 'j': return signed_field(local.tm_yday + 1, 3);
        case 'k': return signed_field(local.tm_hour, 2, '_');
        case 'l': return signed_field(hour12, 2, '_');
        case 'm': return signed_field(local.tm_mon + 1, 2);
        case 'M': return signed_field(local.tm_min, 2);
        case 'q': return signed_field(local.tm_mon / 3 + 1, 1);
        case 's': return signed_field(seconds, 1);
        case 'S': return signed_field(local.tm_sec, 2);
        case 'u': return signed_field(days_since_monday + 1, 1);
        case 'U': return signed_field((local.tm_yday - local.tm_wday + 7) / 7, 2);
        case 'V': return signed_field(iso_week(local).week, 2);
        case 'w': return signed_field(local.tm_wday, 1);
        case 'W': return signed_field((local.tm_yday - days_since_monday + 7) / 7, 2);
        default: return std::nullopt;
    }
}

void append_from_libc(std::string& out, const TimeField& field, const tm& local) {
    char format[4] = {'%', field.modifier};
    format[field.modifier != 0 ? 2 : 1] = field.conversion;
    char buffer[1024];
    std::string_view text(buffer, strftime(buffer, sizeof buffer, format, &local));
    // GNU drops the zone that many locales end %c with, unless it is a number such as +03.
    const size_t last_space = text.rfind(' ');
    if (field.conversion == 'c' && last_space != std::string_view::npos &&
        text.substr(last_space + 1) == local.tm_zone && !is_one_of(local.tm_zone[0], "+-")) {
        text = text.substr(0, last_space);
    }
    out += text;
}

// In %F and %D the flags reach only the year.
void append_text(std::string& out, const TimeField& field, const tm& local) {
    switch (field.conversion) {
        case 0: out += field.source; break;
        case 'F': {
            const bool bare = field.pad == 0 && field.width < 0;
            append_year(out, *year_number('Y', local), bare ? '+' : field.pad,
                        bare ? 4 : std::max(field.width - 6, 0));
            append_two_digits(out, '-', local.tm_mon + 1);
            append_two_digits(out, '-', local.tm_mday);
            break;
        }
        case 'D':
            append_two_digits(out, 0, local.tm_mon + 1);
            append_two_digits(out, '/', local.tm_mday);
            out += '/';
            append_year(out, *year_number('y', local), field.pad, -1);
            break;
        case 'Z': out += local.tm_zone; break;
        default: append_from_libc(out, field, local);
    }
}

}  // namespace

TimeField parse_time_field(std::string_view format) {
    TimeField field;
    size_t end = 1;
    const auto peek = [&] { return end < format.size() ? format[end] : '\0'; };
    for (; is_one_of(peek(), "_-0+^#"); ++end) {
        if (peek() == '^') {
            field.upper = true;
        } else if (peek() == '#') {
            field.other_case = true;
        } else {
            field.pad = peek();
        }
    }
    for (; is_digit(peek()); ++end) {
        field.width = std::min(std::max(field.width, 0) * 10 + (peek() - '0'), max_width);
    }
    if (is_one_of(peek(), "EO")) field.modifier = format[end++];

    const size_t after_colons = std::min(format.find_first_not_of(':', end), format.size());
    if (format.substr(after_colons).starts_with('z')) {
        field.colons = static_cast<int>(after_colons - end);
        end = after_colons;
    }
    // A '%' here starts the next field.
    if (end < format.size() && peek() != '%') {
        if (is_known(peek(), field)) field.conversion = peek();
        ++end;
    }
    field.source = format.substr(0, end);
    return field;
}

void append_time_field(std::string& out, const TimeField& field, time_t seconds, const tm& local) {
    const bool in_era = field.modifier == 'E';
    if (field.conversion == 'z') {
        append_zone_offset(out, field, local);
    } else if (const auto number = plain_number(field.conversion, seconds, local)) {
        append_number(out, *number, field.pad, field.width);
    } else if (const auto year = year_number(field.conversion, local); year && !in_era) {
        append_year(out, *year, field.pad, field.width);
    } else {
        const size_t start = out.size();
        append_text(out, field, local);
        set_case(out, start, field);
        pad_text(out, start, field);
    }
}

// The width is a precision, and trailing zeros count as padding.
void append_nanoseconds(std::string& out, const TimeField& field, long nanoseconds) {
    char digits[9];
    for (int i = 8; i >= 0; --i, nanoseconds /= 10) {
        digits[i] = static_cast<char>('0' + nanoseconds % 10);
    }
    const int width = field.width < 0 ? 9 : field.width;
    int size = std::min(width, 9);
    while (size > 1 && digits[size - 1] == '0') --size;
    out.append(digits, size);
    if (field.pad != '-') out.append(width - size, field.pad == '_' ? ' ' : '0');
}

}  // namespace ac
