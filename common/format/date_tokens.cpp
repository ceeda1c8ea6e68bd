#include "common/format/date_tokens.h"

#include <algorithm>
#include <charconv>
#include <span>
#include <string>

#include "common/format/character.h"
#include "common/format/timestamp.h"

namespace ac {
namespace {

struct DateWord {
    char text[10];
    int value;
    DateToken::Field field = DateToken::seconds;
};

// clang-format off
constexpr DateWord meridians[] = {{"AM", 0}, {"A.M.", 0}, {"PM", 12}, {"P.M.", 12}};
constexpr DateWord month_words[] = {
    {"JANUARY", 1}, {"FEBRUARY", 2}, {"MARCH", 3}, {"APRIL", 4}, {"MAY", 5}, {"JUNE", 6},
    {"JULY", 7}, {"AUGUST", 8}, {"SEPTEMBER", 9}, {"SEPT", 9}, {"OCTOBER", 10}, {"NOVEMBER", 11},
    {"DECEMBER", 12}};
constexpr DateWord weekday_words[] = {
    {"SUNDAY", 0}, {"MONDAY", 1}, {"TUESDAY", 2}, {"TUES", 2}, {"WEDNESDAY", 3}, {"WEDNES", 3},
    {"THURSDAY", 4}, {"THUR", 4}, {"THURS", 4}, {"FRIDAY", 5}, {"SATURDAY", 6}};
constexpr DateWord unit_words[] = {
    {"YEAR", 1, DateToken::years}, {"MONTH", 1, DateToken::months},
    {"FORTNIGHT", 14, DateToken::days}, {"WEEK", 7, DateToken::days}, {"DAY", 1, DateToken::days},
    {"HOUR", 1, DateToken::hours}, {"MINUTE", 1, DateToken::minutes},
    {"MIN", 1, DateToken::minutes}, {"SECOND", 1}, {"SEC", 1}};
constexpr DateWord day_shifts[] = {{"TOMORROW", 1}, {"YESTERDAY", -1}, {"TODAY", 0}, {"NOW", 0}};
constexpr DateWord ordinals[] = {
    {"LAST", -1}, {"THIS", 0}, {"NEXT", 1}, {"FIRST", 1}, {"THIRD", 3}, {"FOURTH", 4}, {"FIFTH", 5},
    {"SIXTH", 6}, {"SEVENTH", 7}, {"EIGHTH", 8}, {"NINTH", 9}, {"TENTH", 10}, {"ELEVENTH", 11},
    {"TWELFTH", 12}};
constexpr DateWord directions[] = {{"AGO", -1}, {"HENCE", 1}};

// In minutes east of Greenwich.
constexpr DateWord universal_zones[] = {{"GMT", 0}, {"UT", 0}, {"UTC", 0}};
constexpr DateWord standard_zones[] = {
    {"WET", 0}, {"ART", -180}, {"BRT", -180}, {"NST", -210}, {"AST", -240}, {"CLT", -240},
    {"EST", -300}, {"CST", -360}, {"MST", -420}, {"PST", -480}, {"AKST", -540}, {"HST", -600},
    {"HAST", -600}, {"SST", -720}, {"WAT", 60}, {"CET", 60}, {"MET", 60}, {"MEZ", 60}, {"EET", 120},
    {"CAT", 120}, {"SAST", 120}, {"EAT", 180}, {"MSK", 180}, {"IST", 330}, {"SGT", 480},
    {"KST", 540}, {"JST", 540}, {"GST", 600}, {"NZST", 720}};
constexpr DateWord summer_zones[] = {
    {"WEST", 60}, {"BST", 60}, {"BRST", -120}, {"NDT", -150}, {"ADT", -180}, {"CLST", -180},
    {"EDT", -240}, {"CDT", -300}, {"MDT", -360}, {"PDT", -420}, {"AKDT", -480}, {"HADT", -540},
    {"CEST", 120}, {"MEST", 120}, {"MESZ", 120}, {"EEST", 180}, {"MSD", 240}, {"NZDT", 780}};
// clang-format on

constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

// With ABBREVIATED, only the first three letters count.
std::optional<DateToken> look_up(std::span<const DateWord> words, char kind, std::string_view word,
                                 bool abbreviated = false) {
    const size_t length = abbreviated ? 3 : word.npos;
    for (const DateWord& one : words) {
        if (std::string_view(one.text).substr(0, length) != word.substr(0, length)) continue;
        const bool is_zone = kind == DateToken::zone || kind == DateToken::summer_zone;
        return DateToken{kind, is_zone ? one.value * 60 : one.value, one.field};
    }
    return std::nullopt;
}

// The local zone has its present name, and may take another in the next three quarters.
std::optional<DateToken> local_zone_named(std::string_view word, time_t now) {
    tm first{};
    if (localtime_r(&now, &first) == nullptr) return std::nullopt;
    const bool is_first = word == first.tm_zone;
    for (int quarter = 1; quarter <= 3; quarter++) {
        const time_t later = now + quarter * 90 * 24 * 3600;
        tm other{};
        if (localtime_r(&later, &other) == nullptr || other.tm_isdst == first.tm_isdst) continue;
        if (word != other.tm_zone) break;
        return DateToken{DateToken::local_zone, is_first ? -1 : other.tm_isdst};
    }
    if (!is_first) return std::nullopt;
    return DateToken{DateToken::local_zone, first.tm_isdst};
}

std::optional<DateToken> zone_named(std::string_view word, time_t now) {
    if (auto token = look_up(universal_zones, DateToken::zone, word)) return token;
    if (auto token = local_zone_named(word, now)) return token;
    if (auto token = look_up(standard_zones, DateToken::zone, word)) return token;
    return look_up(summer_zones, DateToken::summer_zone, word);
}

DateToken military_zone(char letter) {
    if (letter == 'J') return {letter};
    const int hours = letter == 'Z'  ? 0
                      : letter > 'M' ? 'M' - letter
                                     : letter - 'A' + (letter < 'J' ? 1 : 0);
    return {letter == 'T' ? letter : char{DateToken::zone}, hours * 3600};
}

std::optional<DateToken> word_token(std::string word, time_t now) {
    for (char& c : word) c = c == '.' ? c : static_cast<char>(c & ~0x20);
    const bool abbreviated = word.size() == 3 || (word.size() == 4 && word[3] == '.');
    const std::string singular = word.substr(0, word.size() - (word.ends_with('S') ? 1 : 0));
    if (auto token = look_up(meridians, DateToken::meridian, word)) return token;
    if (auto token = look_up(month_words, DateToken::month, word, abbreviated)) return token;
    if (auto token = look_up(weekday_words, DateToken::weekday, word, abbreviated)) return token;
    if (auto token = zone_named(word, now)) return token;
    if (word == "DST") return DateToken{DateToken::dst};
    if (auto token = look_up(unit_words, DateToken::unit, singular)) return token;
    if (auto token = look_up(day_shifts, DateToken::day_shift, word)) return token;
    if (auto token = look_up(ordinals, DateToken::ordinal, word)) return token;
    if (auto token = look_up(directions, DateToken::ago, word)) return token;
    if (word.size() == 1) return military_zone(word[0]);
    return std::erase(word, '.') > 0 ? zone_named(word, now) : std::nullopt;
}

std::string_view take_while(std::string_view& text, bool (*belongs)(char)) {
    const std::string_view taken(text.begin(), std::ranges::find_if_not(text, belongs));
    text.remove_prefix(taken.size());
    return taken;
}

// SIGN is 0 if there was none.
std::optional<DateToken> number_token(std::string_view& text, char sign) {
    DateToken token{sign != 0 ? DateToken::signed_number : DateToken::number};
    token.negative = sign == '-';
    const std::string_view whole = take_while(text, is_digit);
    const std::string digits = (token.negative ? "-" : "") + std::string(whole);
    if (std::from_chars(digits.data(), &digits[digits.size()], token.value).ec != std::errc()) {
        return std::nullopt;
    }
    token.digits = whole.size();
    if (text.size() < 2 || (text[0] != '.' && text[0] != ',') || !is_digit(text[1])) return token;

    text.remove_prefix(1);
    token.kind = sign != 0 ? DateToken::signed_decimal : DateToken::decimal;
    const std::string_view fraction = take_while(text, is_digit);
    for (size_t place = 0; place < 9; place++) {
        token.nanoseconds *= 10;
        if (place < fraction.size()) token.nanoseconds += fraction[place] - '0';
    }
    if (!token.negative) return token;
    // Excess digits round towards minus infinity.
    if (fraction.find_first_not_of('0', 9) != fraction.npos) token.nanoseconds++;
    if (token.nanoseconds == 0) return token;
    token.nanoseconds = nanoseconds_per_second - token.nanoseconds;
    if (__builtin_sub_overflow(token.value, 1, &token.value)) return std::nullopt;
    return token;
}

// One that is never closed takes the rest.
void skip_comment(std::string_view& text) {
    size_t depth = 0;
    do {
        depth += text[0] == '(' ? 1 : text[0] == ')' ? -1 : 0;
        text.remove_prefix(1);
    } while (depth > 0 && !text.empty());
}

}  // namespace

std::optional<std::vector<DateToken>> split_date(std::string_view text, time_t now) {
    std::vector<DateToken> tokens;
    for (take_while(text, is_space); !text.empty(); take_while(text, is_space)) {
        const char first = text[0];
        std::optional<DateToken> token;
        if (first == '(') {
            skip_comment(text);
            continue;
        }
        if (first == '+' || first == '-') {
            text.remove_prefix(1);
            take_while(text, is_space);
            if (text.empty() || !is_digit(text[0])) continue;
            token = number_token(text, first);
        } else if (is_digit(first)) {
            token = number_token(text, 0);
        } else if (is_letter(first)) {
            const auto in_word = [](char c) { return is_letter(c) || c == '.'; };
            token = word_token(std::string(take_while(text, in_word)), now);
        } else {
            token = DateToken{first};
            text.remove_prefix(1);
        }
        if (!token) return std::nullopt;
        tokens.push_back(*token);
    }
    return tokens;
}

}  // namespace ac
