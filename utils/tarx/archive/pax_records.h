// The syntax of a pax extended header: its records, and their numbers and times.
#pragma once

#include <ctime>
#include <optional>
#include <string_view>

#include "utils/tarx/archive/header.h"

namespace ac::tarx {

// Each function reports what is malformed to MESSAGES, and then returns nothing.
struct PaxRecord {
    std::string_view key;
    std::string_view value;

    // Takes the first record from TEXT. Nothing at its end.
    static std::optional<PaxRecord> take(std::string_view& text, Messages& messages);

    std::optional<uint64_t> number(const NumberType& type, Messages& messages) const;
    std::optional<timespec> time(Messages& messages) const;

    // "Malformed extended header: FAULT KEY=VALUE"
    void reject(std::string_view fault, Messages& messages) const;
};

// An archive's text for a diagnostic: escaped, and cut short if it is long.
std::string excerpt(std::string_view text);

}  // namespace ac::tarx
