#include "utils/findx/parser.h"

#include <unistd.h>

#include "utils/findx/grammar.h"
#include "utils/findx/primaries.h"
#include "utils/findx/values.h"

namespace ac::findx {
namespace {

std::optional<Token::Kind> operator_named(std::string_view word) {
    if (word.size() == 2 && word[0] == '-' && ispunct(static_cast<unsigned char>(word[1])) != 0) {
        word.remove_prefix(1);
    }
    if (word == "(") return Token::open;
    if (word == ")") return Token::close;
    if (word == "!" || word == "-not") return Token::negation;
    if (word == "-a" || word == "-and") return Token::both;
    if (word == "-o" || word == "-or") return Token::either;
    if (word == ",") return Token::comma;
    return std::nullopt;
}

bool is_newer_xy(std::string_view word) { return word.size() == 8 && word.starts_with("-newer"); }

const PrimaryWord& primary_named(std::string_view word) {
    const std::string_view wanted = is_newer_xy(word) ? "-newerXY" : word;
    for (const PrimaryWord& primary : primary_words()) {
        for (std::string_view names = primary.names; !names.empty();) {
            const std::string_view name = names.substr(0, names.find(','));
            if (name == wanted) return primary;
            names.remove_prefix(std::min(name.size() + 1, names.size()));
        }
    }
    throw Error("unknown predicate `" + std::string(word) + "'");
}

[[noreturn]] void refuse_late_path(const std::string& word, const std::string& previous) {
    const std::string message = "paths must precede expression: `" + word + "'";
    if (access(word.c_str(), F_OK) != 0) throw Error(message);
    warn(message);
    throw Error("possible unquoted pattern after predicate `" + previous + "'?");
}

void warn_of_late_option(const std::string& option, const std::string& first) {
    warn("warning: you have specified the global option " + option + " after the argument " +
         first + ", but global options are not positional, i.e., " + option +
         " affects tests specified before it as well as those specified after it.  Please specify "
         "global options before other arguments.");
}

}  // namespace

std::string ParserState::take() {
    if (rest.empty()) throw Error("missing argument to `" + word + "'");
    return std::exchange(rest, rest.subspan(1)).front();
}

void parse_expression(std::span<char*> words, Settings& settings, Sinks& sinks) {
    const bool is_strict = getenv("POSIXLY_CORRECT") != nullptr;
    ParserState state = {.settings = settings,
                         .sinks = sinks,
                         .rest = words,
                         .is_strict = is_strict,
                         .warns = !words.empty() && !is_strict && isatty(STDIN_FILENO) != 0,
                         .day_start = nanoseconds_of(settings.now) - one_day};
    std::vector<Token> tokens;
    std::string first_non_option;
    while (!state.rest.empty()) {
        const std::string_view word = state.rest.front();
        const std::string previous = std::exchange(state.word, state.take());
        if (const auto kind = operator_named(word)) {
            if (first_non_option.empty()) first_non_option = word;
            tokens.push_back({*kind, word});
            continue;
        }
        if (word.size() < 2 || word[0] != '-') refuse_late_path(state.word, previous);

        const PrimaryWord& primary = primary_named(word);
        if (primary.role >= PrimaryWord::test && first_non_option.empty()) first_non_option = word;
        if (primary.role == PrimaryWord::global_option && state.warns &&
            !first_non_option.empty()) {
            warn_of_late_option(state.word, first_non_option);
        }
        if (!primary.values.empty() && !primary.values.ends_with(';') && !is_newer_xy(word)) {
            state.value = state.take();
        }
        Primary parsed = primary.parse(state);
        // To GNU's operators, this one option is not there at all.
        if (word != "-daystart") tokens.push_back({Token::operand, word, std::move(parsed)});
    }

    const auto has = [&]<typename Kind>(Kind) {
        return std::ranges::any_of(tokens, is_one_of<Kind>, &Token::primary);
    };
    if (has(Delete{}) && has(Prune{}) && !state.has_depth_option) {
        throw Error(
            "The -delete action automatically turns on -depth, but -prune does nothing when -depth "
            "is in effect.  If you want to carry on anyway, just explicitly use the -depth "
            "option.");
    }
    settings.expression = compile(std::move(tokens), print_to(sinks.standard_output(), "%p\n"));
}

void describe_primaries(Options& options) {
    constexpr std::string_view sections[] = {"Options in the expression",
                                             "Options in the expression", "Tests", "Actions"};
    for (const PrimaryWord& primary : primary_words()) {
        options.describe(sections[primary.role], primary.names, primary.values, primary.help);
        options.offer(primary.choices);
    }
}

}  // namespace ac::findx
