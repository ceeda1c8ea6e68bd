// Matches an option's value against a list of words, as in --time=acc.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace ac {

// Words with the same value are synonyms. Keep them together, so that errors list them on one line.
template <typename T>
struct Choice {
    std::string_view word;
    T value;
};

template <typename T>
struct Chosen {
    std::optional<T> value;
    // Without a value, GNU's message of several lines, less the tool's name and the last newline.
    std::string error;
};

namespace detail {
Chosen<int> choose(std::string_view option, std::string_view text,
                   std::span<const Choice<int>> choices, std::string_view listing);
}

// Accepts a whole word, or an abbreviation whose completions all mean the same. T is an enum, a
// bool or a small integer. `option` names the option in the error, as "--time" or "time style".
// `listing`, if given, replaces the lines after "Valid arguments are:".
template <typename T, size_t size>
Chosen<T> choose(std::string_view option, std::string_view text, const Choice<T> (&choices)[size],
                 std::string_view listing = {}) {
    Choice<int> plain[size];
    for (size_t i = 0; i < size; ++i) {
        plain[i] = {choices[i].word, static_cast<int>(choices[i].value)};
    }
    Chosen<int> chosen = detail::choose(option, text, plain, listing);
    if (!chosen.value) return {std::nullopt, std::move(chosen.error)};
    return {static_cast<T>(*chosen.value), {}};
}

}  // namespace ac
