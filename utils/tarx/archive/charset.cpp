#include "utils/tarx/archive/charset.h"

#include <iconv.h>
#include <langinfo.h>

#include <algorithm>

namespace ac::tarx {

std::string from_utf8(std::string_view name) {
    std::string original(name);
    if (std::ranges::all_of(name, [](unsigned char c) { return c < 0x80; })) return original;
    static const iconv_t converter = iconv_open(nl_langinfo(CODESET), "UTF-8");
    if (reinterpret_cast<intptr_t>(converter) == -1) return original;

    // GB18030 takes four bytes for some of UTF-8's two.
    std::string converted(2 * name.size(), '\0');
    char* from = original.data();
    char* to = converted.data();
    size_t left = original.size();
    size_t room = converted.size();
    const bool fits = iconv(converter, &from, &left, &to, &room) != SIZE_MAX;
    // This also writes a character that was held back for a combining mark.
    if (iconv(converter, nullptr, nullptr, &to, &room) == SIZE_MAX || !fits) return original;
    converted.resize(converted.size() - room);
    return converted;
}

}  // namespace ac::tarx
