// Requests for programs/single_call.bpf.c.
#pragma once

#include <concepts>
#include <cstdint>

#include "kernel/signature.h"
#include "tests/kernel/programs/single_call.h"

namespace ac::test {

inline uint64_t as_argument(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
uint64_t as_argument(std::integral auto number) { return static_cast<uint64_t>(number); }

void request_call(single_call_window& window, anycall_call call, auto... arguments) {
    window.call = call;
    size_t count = 0;
    for (const uint64_t argument : {as_argument(arguments)...})
        window.arguments[count++] = argument;
    while (count < ANYCALL_MAX_ARGUMENTS) window.arguments[count++] = 0;
}

}  // namespace ac::test
