// Requests for programs/single_call.bpf.c.
#pragma once

#include <cstdint>

#include "kernel/signature.h"
#include "tests/kernel/programs/single_call.h"

namespace ac::test {

// Each argument is a number or a pointer.
void request_call(single_call_window& window, anycall_call call, auto... arguments) {
    window.call = call;
    size_t count = 0;
    for (const uint64_t argument : {(uint64_t)arguments...}) window.arguments[count++] = argument;
    while (count < ANYCALL_MAX_ARGUMENTS) window.arguments[count++] = 0;
}

}  // namespace ac::test
