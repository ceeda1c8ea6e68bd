#include "common/format/choice.h"

#include "common/format/quote.h"

namespace ac::detail {
namespace {

void append_listing(std::string& out, std::span<const Choice<int>> choices) {
    std::optional<int> previous;
    for (const auto& [word, value] : choices) {
        out += value == previous ? ", " : "\n  - ";
        out += quote_value(word);
        previous = value;
    }
}

}  // namespace

Chosen<int> choose(std::string_view option, std::string_view text,
                   std::span<const Choice<int>> choices, std::string_view listing) {
    std::optional<int> completion;
    bool ambiguous = false;
    for (const auto& [word, value] : choices) {
        if (word == text) return {value, {}};
        if (!word.starts_with(text)) continue;
        ambiguous |= completion && *completion != value;
        completion = value;
    }
    if (completion && !ambiguous) return {completion, {}};

    std::string error = ambiguous ? "ambiguous argument " : "invalid argument ";
    error.append(quote_value(text)).append(" for ").append(quote_value(option));
    error += "\nValid arguments are:";
    if (listing.empty()) {
        append_listing(error, choices);
    } else {
        error.append("\n").append(listing);
    }
    return {std::nullopt, std::move(error)};
}

}  // namespace ac::detail
