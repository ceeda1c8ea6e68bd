#include "utils/tarx/archive/pax_text.h"

#include <fmt/core.h>
#include <iconv.h>
#include <langinfo.h>

#include <algorithm>

#include "common/format/timestamp.h"

namespace ac::tarx {
namespace {

bool is_ascii(std::string_view name) {
    return std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; });
}

std::string convert(iconv_t converter, std::string name) {
    if (reinterpret_cast<intptr_t>(converter) == -1) return name;
    std::string converted(4 * name.size(), '\0');
    char* from = name.data();
    char* to = converted.data();
    size_t left = name.size();
    size_t room = converted.size();
    const bool is_exact = iconv(converter, &from, &left, &to, &room) == 0;
    // This also writes a character that was held back for a combining mark.
    if (iconv(converter, nullptr, nullptr, &to, &room) != 0 || !is_exact) return name;
    converted.resize(converted.size() - room);
    return converted;
}

}  // namespace

std::string to_utf8(std::string_view name) {
    if (is_ascii(name)) return std::string(name);
    static iconv_t converter = iconv_open("UTF-8", nl_langinfo(CODESET));
    return convert(converter, std::string(name));
}

std::string from_utf8(std::string_view name) {
    if (is_ascii(name)) return std::string(name);
    static iconv_t converter = iconv_open(nl_langinfo(CODESET), "UTF-8");
    return convert(converter, std::string(name));
}

std::string as_seconds(timespec time) {
    if (time.tv_nsec == 0) return std::to_string(time.tv_sec);
    const std::string text = time.tv_sec < 0 ? fmt::format("-{}.{:09}", -(time.tv_sec + 1),
                                                           nanoseconds_per_second - time.tv_nsec)
                                             : fmt::format("{}.{:09}", time.tv_sec, time.tv_nsec);
    return text.substr(0, text.find_last_not_of('0') + 1);
}

}  // namespace ac::tarx
