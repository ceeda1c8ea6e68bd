#include "utils/lsx/palette.h"

#include <algorithm>
#include <charconv>

#include "common/format/quote.h"
#include "common/fs/glob.h"

namespace ac::lsx {
namespace {

struct Key {
    std::string_view letters;
    const char* built_in;
};

// In the order of Paint.
constexpr Key keys[] = {
    {"lc", "\033["}, {"rc", "m"},     {"ec", nullptr}, {"rs", "0"},     {"cl", "\033[K"},
    {"no", nullptr}, {"fi", nullptr}, {"di", "01;34"}, {"ln", "01;36"}, {"pi", "33"},
    {"so", "01;35"}, {"bd", "01;33"}, {"cd", "01;33"}, {"do", "01;35"}, {"mi", nullptr},
    {"or", nullptr}, {"ex", "01;32"}, {"su", "37;41"}, {"sg", "30;43"}, {"ca", nullptr},
    {"mh", nullptr}, {"st", "37;44"}, {"ow", "34;42"}, {"tw", "30;42"},
};
static_assert(std::size(keys) == static_cast<size_t>(Paint::count));

int lower(char c) { return static_cast<unsigned char>(c) + (c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0); }

bool same_but_for_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, lower, lower);
}

// Takes all the digits that TEXT starts with. Only the low byte of their value counts.
char take_number(std::string_view& text, int base) {
    unsigned value = 0;
    for (unsigned digit = 0; !text.empty(); text.remove_prefix(1)) {
        if (std::from_chars(text.begin(), text.begin() + 1, digit, base).ec != std::errc()) break;
        value = value * base + digit;
    }
    return static_cast<char>(value);
}

char take(std::string_view& text) {
    const char first = text[0];
    text.remove_prefix(1);
    return first;
}

// Takes what follows a backslash.
char take_escape(std::string_view& text) {
    if (text[0] >= '0' && text[0] <= '7') return take_number(text, 8);
    const char letter = take(text);
    if (lower(letter) == 'x') return take_number(text, 16);
    const size_t known = std::string_view("abefnrtv?_").find(letter);
    return known != std::string_view::npos ? "\a\b\033\f\n\r\t\v\177 "[known] : letter;
}

// Takes a string with \ and ^ escapes, up to one of STOPS or the end.
std::optional<std::string> take_string(std::string_view& text, std::string_view stops) {
    std::string result;
    while (!text.empty() && stops.find(text[0]) == std::string_view::npos) {
        const char c = take(text);
        if (c != '\\' && c != '^') {
            result += c;
        } else if (c == '\\' && !text.empty()) {
            result += take_escape(text);
        } else if (text.starts_with('?')) {
            result += '\177';  // GNU goes on to copy the question mark too
        } else if (!text.empty() && text[0] >= '@' && text[0] <= '~') {
            result += static_cast<char>(take(text) & 037);
        } else {
            return std::nullopt;
        }
    }
    return result;
}

Paint paint_of_type(mode_t mode) {
    switch (mode & S_IFMT) {
        case S_IFREG: return Paint::file;
        case S_IFDIR: return Paint::directory;
        case S_IFLNK: return Paint::link;
        case S_IFIFO: return Paint::fifo;
        case S_IFSOCK: return Paint::socket;
        case S_IFBLK: return Paint::block_device;
        case S_IFCHR: return Paint::character_device;
        default: return Paint::orphan;
    }
}

}  // namespace

Palette::Palette() {
    for (size_t index = 0; index < codes_.size(); index++) {
        if (keys[index].built_in != nullptr) codes_[index] = keys[index].built_in;
    }
}

std::vector<std::string> Palette::read(std::string_view colors) {
    constexpr const char* unparsable = "unparsable value for LS_COLORS environment variable";
    while (!colors.empty()) {
        if (colors[0] == ':') {
            take(colors);
        } else if (colors[0] == '*') {
            take(colors);
            auto text = take_string(colors, ":=");
            if (!text || colors.empty() || take(colors) != '=') return {unparsable};
            auto codes = take_string(colors, ":");
            if (!codes) return {unparsable};
            suffixes_.push_back({std::move(*text), std::move(*codes)});
        } else {
            if (colors.size() < 3 || colors[2] != '=') return {unparsable};
            const std::string_view letters = colors.substr(0, 2);
            colors.remove_prefix(3);
            const Key* key = std::ranges::find(keys, letters, &Key::letters);
            auto codes = take_string(colors, ":");
            if (key == std::end(keys) || !codes) {
                return {"unrecognized prefix: " + quote_value(letters), unparsable};
            }
            codes_[key - keys] = std::move(codes);
        }
    }
    links_look_like_targets_ = (*this)[Paint::link] == "target";
    index_suffixes();
    return {};
}

// Case counts only among suffixes that differ in nothing else and have different colours.
void Palette::index_suffixes() {
    if (suffixes_.empty()) return;
    std::ranges::reverse(suffixes_);
    by_last_byte_.resize(256);
    for (uint32_t index = 0; index < suffixes_.size(); index++) {
        const std::string& text = suffixes_[index].text;
        if (!text.empty()) {
            by_last_byte_[lower(text.back())].push_back(index);
        } else {
            for (auto& candidates : by_last_byte_) candidates.push_back(index);
        }
    }
    for (const auto& candidates : by_last_byte_) {
        for (size_t first = 0; first < candidates.size(); first++) {
            Suffix& winner = suffixes_[candidates[first]];
            bool takes_every_case = false;
            for (size_t next = first + 1; next < candidates.size() && !winner.shadowed; next++) {
                Suffix& other = suffixes_[candidates[next]];
                if (other.shadowed || !same_but_for_case(winner.text, other.text)) continue;
                if (winner.text == other.text) {
                    other.shadowed = true;
                } else if (takes_every_case || winner.codes == other.codes) {
                    other.shadowed = takes_every_case = true;
                } else {
                    winner.match_case = other.match_case = true;
                }
            }
        }
    }
}

std::string_view Palette::operator[](Paint paint) const {
    const auto& codes = codes_[static_cast<size_t>(paint)];
    return codes ? std::string_view(*codes) : std::string_view();
}

bool Palette::has(Paint paint) const {
    const std::string_view codes = (*this)[paint];
    return !codes.empty() && codes != "0" && codes != "00";
}

Paint Palette::classify(const File& file, mode_t mode) const {
    const auto all = [mode](mode_t bits) { return (mode & bits) == bits; };
    if (S_ISREG(mode)) {
        if (all(S_ISUID) && has(Paint::setuid)) return Paint::setuid;
        if (all(S_ISGID) && has(Paint::setgid)) return Paint::setgid;
        if (file.has_capability && has(Paint::capability)) return Paint::capability;
        if ((mode & executable_bits) != 0 && has(Paint::executable)) return Paint::executable;
        if (file.links > 1 && has(Paint::multiple_links)) return Paint::multiple_links;
    } else if (S_ISDIR(mode)) {
        if (all(S_ISVTX | S_IWOTH) && has(Paint::sticky_other_writable)) {
            return Paint::sticky_other_writable;
        }
        if (all(S_IWOTH) && has(Paint::other_writable)) return Paint::other_writable;
        if (all(S_ISVTX) && has(Paint::sticky)) return Paint::sticky;
    }
    return paint_of_type(mode);
}

const std::string* Palette::codes_for(Paint paint, std::string_view name) const {
    if (paint == Paint::file && !suffixes_.empty() && !name.empty()) {
        for (const uint32_t index : by_last_byte_[lower(name.back())]) {
            const Suffix& suffix = suffixes_[index];
            if (suffix.shadowed || suffix.text.size() > name.size()) continue;
            const std::string_view tail = name.substr(name.size() - suffix.text.size());
            if (suffix.match_case ? tail == suffix.text : same_but_for_case(tail, suffix.text)) {
                return &suffix.codes;
            }
        }
    }
    const auto& codes = codes_[static_cast<size_t>(paint)];
    return codes ? &*codes : nullptr;
}

const std::string* Palette::for_name(const File& file) const {
    const bool resolves = file.target_mode != 0;
    Paint paint =
        classify(file, resolves && links_look_like_targets_ ? file.target_mode : file.mode);
    if (paint == Paint::link && !resolves && (links_look_like_targets_ || has(Paint::orphan))) {
        paint = Paint::orphan;
    }
    return codes_for(paint, file.name);
}

const std::string* Palette::for_target(const File& file) const {
    const bool missing = file.target_mode == 0 && has(Paint::missing);
    return codes_for(missing ? Paint::missing : classify(file, file.target_mode), file.target);
}

void Palette::append_start(std::string& out, std::string_view codes) const {
    out.append((*this)[Paint::left]).append(codes).append((*this)[Paint::right]);
}

void Palette::append_end(std::string& out) const {
    if (const auto& end = codes_[static_cast<size_t>(Paint::end)]) {
        out += *end;
    } else {
        append_start(out, (*this)[Paint::reset]);
    }
}

bool shows_color(const char* term) {
    // As `dircolors --print-database` lists them.
    constexpr const char* patterns[] = {
        "Eterm",   "ansi",       "*color*", "con[0-9]*x[0-9]*",
        "cons25",  "console",    "cygwin",  "*direct*",
        "dtterm",  "gnome",      "hurd",    "jfbterm",
        "konsole", "kterm",      "linux",   "linux-c",
        "mlterm",  "putty",      "rxvt*",   "screen*",
        "st",      "terminator", "tmux*",   "vt100",
        "vt220",   "xterm*",
    };
    return term != nullptr && std::ranges::any_of(patterns, [term](const char* pattern) {
               return fs::glob_matches(pattern, term);
           });
}

}  // namespace ac::lsx
