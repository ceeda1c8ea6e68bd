#include "common/format/character.h"

#include <langinfo.h>

#include <cctype>
#include <cstdlib>
#include <cwchar>
#include <cwctype>

namespace ac {

Character first_character(std::string_view text) {
    if (is_ascii(text[0])) return {1, text[0], true, is_printable_ascii(text[0])};
    if (MB_CUR_MAX == 1) {
        const auto byte = static_cast<unsigned char>(text[0]);
        return {1, static_cast<wchar_t>(btowc(byte)), true, isprint(byte) != 0};
    }
    mbstate_t state{};
    wchar_t code = 0;
    const size_t size = mbrtowc(&code, text.data(), text.size(), &state);
    if (size == static_cast<size_t>(-2)) return {.size = text.size()};
    if (size == static_cast<size_t>(-1) || size == 0) return {};
    return {size, code, true, iswprint(code) != 0};
}

bool locale_is_utf8() { return std::string_view(nl_langinfo(CODESET)) == "UTF-8"; }

}  // namespace ac
