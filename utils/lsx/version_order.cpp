#include "utils/lsx/version_order.h"

#include <algorithm>

#include "common/format/character.h"

namespace ac::lsx {
namespace {

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Takes the digits, or all but digits, that TEXT starts with.
std::string_view take_run(std::string_view& text, bool digits) {
    size_t size = 0;
    while (size < text.size() && is_digit(text[size]) == digits) size++;
    const std::string_view run = text.substr(0, size);
    text.remove_prefix(size);
    return run;
}

// A tilde, then the end of the word, then letters, then the rest.
int weight(std::string_view word, size_t at) {
    if (at >= word.size()) return 0;
    if (word[at] == '~') return -1;
    return static_cast<unsigned char>(word[at]) + (is_letter(word[at]) ? 0 : 256);
}

int compare_words(std::string_view a, std::string_view b) {
    const size_t common = std::ranges::mismatch(a, b).in1 - a.begin();
    return weight(a, common) - weight(b, common);
}

int compare_numbers(std::string_view a, std::string_view b) {
    while (a.starts_with('0')) a.remove_prefix(1);
    while (b.starts_with('0')) b.remove_prefix(1);
    if (a.size() != b.size()) return a.size() < b.size() ? -1 : 1;
    return a.compare(b);
}

int compare_runs(std::string_view a, std::string_view b) {
    while (!a.empty() || !b.empty()) {
        if (const int order = compare_words(take_run(a, false), take_run(b, false))) return order;
        if (const int order = compare_numbers(take_run(a, true), take_run(b, true))) return order;
    }
    return 0;
}

// NAME without the longest match of (\.[A-Za-z~][A-Za-z0-9~]*)*$ that leaves its first byte.
std::string_view without_extensions(std::string_view name) {
    size_t stem = name.size();
    for (size_t at = name.size(); at-- > 1;) {
        const char c = name[at];
        if (c == '.' && at + 1 < stem && !is_digit(name[at + 1])) {
            stem = at;
        } else if (!is_letter(c) && !is_digit(c) && c != '~') {
            break;
        }
    }
    return name.substr(0, stem);
}

int priority(std::string_view name) {
    if (name.empty()) return 0;
    if (name[0] != '.') return 4;
    return name == "." ? 1 : name == ".." ? 2 : 3;
}

}  // namespace

int compare_versions(std::string_view a, std::string_view b) {
    if (const int order = priority(a) - priority(b)) return order;
    const int order = compare_runs(without_extensions(a), without_extensions(b));
    return order != 0 ? order : compare_runs(a, b);
}

}  // namespace ac::lsx
