// The module's list of kernel calls, for user space.
#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <string>
#include <string_view>

#include "common/format/quote.h"
#include "kernel/signature.h"

namespace ac::admin {

inline constexpr std::array<anycall_signature, ANYCALL_CALL_COUNT> signatures = {{
#define ANYCALL_CALL ANYCALL_SIGNATURE
#include "kernel/calls.h"
}};

// By their numbers, as in a grant.
using CallSet = std::bitset<ANYCALL_CALL_COUNT>;

inline std::optional<size_t> call_named(std::string_view name) {
    for (size_t call = 0; call < signatures.size(); call++) {
        if (name == signatures[call].name) return call;
    }
    return std::nullopt;
}

inline CallSet calls_that(anycall_effect effect) {
    CallSet calls;
    for (size_t call = 0; call < signatures.size(); call++) {
        calls[call] = signatures[call].effect == effect;
    }
    return calls;
}

// 'close', 'openat'
inline std::string names_of(const CallSet& calls) {
    std::string names;
    for (size_t call = 0; call < signatures.size(); call++) {
        if (calls[call]) names += (names.empty() ? "" : ", ") + quote_name(signatures[call].name);
    }
    return names;
}

}  // namespace ac::admin
