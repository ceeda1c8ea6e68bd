#include "common/format/mode_change.h"

#include <sys/stat.h>

#include <charconv>
#include <initializer_list>

#include "common/format/character.h"

namespace ac {
namespace {

constexpr mode_t set_id_bits = S_ISUID | S_ISGID;

// Takes any of LETTERS from the start of TEXT, and returns the union of their BITS.
mode_t take_mode_letters(std::string_view& text, std::string_view letters,
                         std::initializer_list<mode_t> bits) {
    mode_t all = 0;
    for (size_t index = 0; !text.empty() && (index = letters.find(text[0])) != letters.npos;) {
        all |= bits.begin()[index];
        text.remove_prefix(1);
    }
    return all;
}

std::optional<mode_t> octal_mode(std::string_view text) {
    mode_t bits = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), bits, 8);
    if (error != std::errc() || end != text.end() || bits > ALLPERMS) return std::nullopt;
    return bits;
}

bool apply_mode_clause(std::string_view text, mode_t& mode, mode_t umask) {
    const mode_t who = take_mode_letters(text, "ugoa", {04700, 02070, 01007, ALLPERMS});
    if (text.empty()) return false;
    while (!text.empty()) {
        const char operation = text[0];
        text.remove_prefix(1);
        mode_t affected = who != 0 ? who : ALLPERMS;
        mode_t bits = 0;
        if (!text.empty() && is_digit(text[0])) {
            const auto number = octal_mode(text);
            if (who != 0 || !number) return false;
            bits = *number;
            text = {};
        } else {
            if (const size_t from =
                    text.empty() ? text.npos : std::string_view("ogu").find(text[0]);
                from != text.npos) {
                bits = (mode >> (3 * from) & 7) * 0111;
                text.remove_prefix(1);
            } else {
                const mode_t search = S_ISDIR(mode) || (mode & 0111) != 0 ? 0111 : 0;
                bits = take_mode_letters(text, "rwxXst",
                                         {0444, 0222, 0111, search, set_id_bits, S_ISVTX});
            }
            if (S_ISDIR(mode)) affected &= ~set_id_bits | bits;
            bits &= who != 0 ? who : ~umask;
        }
        switch (operation) {
            case '+': mode |= bits; break;
            case '-': mode &= ~bits; break;
            case '=': mode = (mode & ~affected) | bits; break;
            default: return false;
        }
    }
    return true;
}

}  // namespace

std::optional<mode_t> changed_mode(std::string_view text, mode_t mode, mode_t umask) {
    if (!text.empty() && is_digit(text[0])) {
        const auto bits = octal_mode(text);
        return bits && S_ISDIR(mode) && text.size() < 5 ? *bits | (mode & set_id_bits) : bits;
    }
    while (true) {
        const size_t comma = text.find(',');
        if (!apply_mode_clause(text.substr(0, comma), mode, umask)) return std::nullopt;
        if (comma == text.npos) return mode & ALLPERMS;
        text.remove_prefix(comma + 1);
    }
}

}  // namespace ac
