// What a program may do: what it declares, less what the application does not grant.
#pragma once

#include "kernel/signature.h"
#include "libanycall/bytecode/elf.h"
#include "libanycall/job.h"

#pragma GCC visibility push(hidden)

// An anycall_signature without the pointer, which would cost each process a relocation at start-up.
struct ac_call_shape {
    char name[24];
    enum anycall_effect effect;
    enum anycall_argument arguments[ANYCALL_MAX_ARGUMENTS];
};
extern const struct ac_call_shape ac_call_shapes[ANYCALL_CALL_COUNT];

// Its number, or -1.
int ac_call_named(const char* name, size_t size);

struct ac_rights {
    __u64 declared;  // a bit for each line of kernel/calls.h
    __u64 granted;   // some of those
    bool declares_writing;
    bool may_write;
    bool has_caller_memory;  // its calls take the process's own addresses, unchecked
    bool budget_is_per_step;
    __u64 max_calls;
    __u32 max_time_ms;
};

bool ac_find_rights(struct ac_rights* rights, const struct ac_elf* elf,
                    const struct ac_grant* grant, struct ac_obstacle* obstacle);

#pragma GCC visibility pop
