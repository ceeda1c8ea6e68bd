// What the kfuncs of kernel/kfuncs.h are in user space.
#include "libanycall/bytecode/machine.h"

// A mapping is its size and offset, under a bit that no segment has. A forged one gains nothing,
// because each access is checked against the window.
#define MAPPING_BIT (1ULL << 63)

static __u64 map(const struct ac_machine* machine, __u64 address, __u64 size) {
    const __u64 offset = address - machine->host.address;
    if (size == 0 || !ac_fits(&machine->host, offset, size)) return 0;
    return MAPPING_BIT | size << 32 | offset;
}

static __u64 bytes_of(__u64 mapping, __u64 size) {
    if (size == 0 || size > (mapping & ~MAPPING_BIT) >> 32) return 0;
    return ac_pointer(AC_SEGMENT_WINDOW, (__u32)mapping);
}

// A register as the kfunc's prototype takes it. One that it does not take must not reach the host:
// sendto would find an address there.
static long argument_from(__u64 value, enum anycall_argument kind) {
    switch (kind) {
        case ANYCALL_A_NONE: return 0;
        case ANYCALL_A_AT_FLAGS:
        case ANYCALL_A_DIRFD:
        case ANYCALL_A_INT:
        case ANYCALL_A_OPEN_FLAGS: return (int)value;
        case ANYCALL_A_MODE:
        case ANYCALL_A_STATX_MASK:
        case ANYCALL_A_UINT: return (__u32)value;
        default: return (long)value;
    }
}

long ac_call_with_host_addresses(struct ac_machine* machine, int kfunc,
                                 const long arguments[ANYCALL_MAX_ARGUMENTS]) {
    const long* a = arguments;
    if (kfunc != AC_KFUNC_REGULAR_OPENAT) {
        return ac_call_host(&machine->host, ac_call_of(kfunc), a[0], a[1], a[2], a[3], a[4]);
    }
    return ac_native_regular_openat((int)a[0], (const char*)a[1], (int)a[2], a[3] != 0,
                                    &machine->host.calls);
}

static bool make_call(struct ac_machine* machine, int kfunc, const __u64* registers,
                      __u64* result) {
    const int call = ac_call_of(kfunc);
    const struct ac_call_shape* shape = &ac_call_shapes[call];
    long arguments[ANYCALL_MAX_ARGUMENTS];
    for (int index = 0; index < ANYCALL_MAX_ARGUMENTS; index++) {
        arguments[index] = argument_from(registers[index], shape->arguments[index]);
    }
    if (kfunc == AC_KFUNC_FUSED_OPENAT) arguments[3] = 0;  // it takes no mode
    if (!(machine->rights.granted >> call & 1)) {
        return AC_VIOLATION(machine, "grant the call if the program should have it",
                            "it calls %s, which it was not granted", shape->name);
    }
    if (shape->effect == ANYCALL_OPENS && !machine->rights.may_write &&
        (arguments[2] & ~(long)AC_READING_FLAGS)) {
        return AC_VIOLATION(machine, "grant writing if the program should have it",
                            "it opens a file with a flag that could write");
    }
    if (ANYCALL_IS_COPY(call)) {
        ac_budget_charge_copy(machine, (__u32)arguments[2]);
    } else if (!ac_budget_charge_call(machine)) {
        return false;
    }

    long outcome = 0;
    if (machine->rights.has_caller_memory) {
        outcome = ac_call_with_host_addresses(machine, kfunc, arguments);
    } else if (!ac_call_within_window(machine, kfunc, arguments, &outcome)) {
        return false;
    }
    *result = outcome;
    return true;
}

bool ac_call_kfunc(struct ac_machine* machine, int kfunc,
                   const __u64 arguments[ANYCALL_MAX_ARGUMENTS], __u64* result) {
    *result = 0;
    switch (kfunc) {
        case AC_KFUNC_MAP: *result = map(machine, arguments[0], arguments[1]); return true;
        case AC_KFUNC_BYTES: *result = bytes_of(arguments[0], arguments[1]); return true;
        case AC_KFUNC_UNMAP: return true;
        case AC_KFUNC_SHOULD_STOP:
            // Signals need no stop here, and a trusted program would only be resumed.
            if (machine->rights.budget_is_per_step) ac_budget_renew(machine);
            return true;
        default: return make_call(machine, kfunc, arguments, result);
    }
}
