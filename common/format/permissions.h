#pragma once

#include <sys/stat.h>

#include <string>

namespace ac {

// The nine letters of a long listing, such as "rwsr-xr-x".
inline void append_permissions(std::string& out, mode_t mode) {
    char text[9];
    for (int bit = 0; bit < 9; bit++) {
        text[bit] = (mode & (S_IRUSR >> bit)) != 0 ? "rwx"[bit % 3] : '-';
    }
    if ((mode & S_ISUID) != 0) text[2] = text[2] == 'x' ? 's' : 'S';
    if ((mode & S_ISGID) != 0) text[5] = text[5] == 'x' ? 's' : 'S';
    if ((mode & S_ISVTX) != 0) text[8] = text[8] == 'x' ? 't' : 'T';
    out.append(text, sizeof text);
}

// The letter before them.
inline char type_letter(mode_t mode) { return "?pc?d?b?-?l?s???"[(mode & S_IFMT) >> 12]; }

}  // namespace ac
