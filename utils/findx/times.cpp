#include "utils/findx/times.h"

#include <algorithm>

#include "common/format/character.h"

namespace ac::findx {
namespace {

std::string formatted(const char* format, const tm& time) {
    char text[256];
    return {text, strftime(text, sizeof text, format, &time)};
}

// GNU gives it a tenth digit.
std::string fraction_of(timespec time) {
    return "." + std::to_string(time.tv_nsec + 1'000'000'000).substr(1) + "0";
}

// Where the seconds end in the locale's time of day: they are what changes with them.
size_t end_of_seconds(const std::string& text, tm time) {
    time.tm_sec = (time.tm_sec + 11) % 60;
    const std::string other = formatted("%X", time);
    const auto start = std::ranges::mismatch(text, other).in1;
    const auto end = std::find_if_not(start, text.end(), is_digit);
    return start == end ? text.npos : end - text.begin();
}

}  // namespace

void append_time(std::string& out, timespec time, char letter) {
    const bool has_fraction =
        letter == 0 || std::string_view("@+STX").find(letter) != std::string::npos;
    tm local{};
    if (letter == '@' || localtime_r(&time.tv_sec, &local) == nullptr) {
        out.append(std::to_string(time.tv_sec)).append(has_fraction ? fraction_of(time) : "");
    } else if (letter == 0) {
        const std::string_view days = "SunMonTueWedThuFriSat";
        const std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
        out.append(days.substr(3 * local.tm_wday, 3))
            .append(" ")
            .append(months.substr(3 * local.tm_mon, 3));
        out.append(formatted(" %e %T", local)).append(fraction_of(time));
        out += formatted(" %4Y", local);
    } else {
        const char format[] = {'%', letter, '\0'};
        std::string text = formatted(letter == '+' ? "%Y-%m-%d+%T" : format, local);
        const size_t place = letter == 'X' ? end_of_seconds(text, local) : text.size();
        if (has_fraction && place != text.npos) text.insert(place, fraction_of(time));
        out += text;
    }
}

void append_listed_time(std::string& out, time_t time, time_t now) {
    tm local{};
    if (localtime_r(&time, &local) == nullptr) {
        out += std::to_string(time);
        return;
    }
    const bool is_recent = time >= now - 180 * 24 * 3600 && time <= now + 3600;
    out += formatted(is_recent ? "%b %e %H:%M" : "%b %e  %Y", local);
}

}  // namespace ac::findx
