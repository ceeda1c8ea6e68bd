// An object's instructions and constants, linked and checked for the interpreter.
#pragma once

#include <linux/bpf.h>

#include "kernel/signature.h"
#include "libanycall/bytecode/elf.h"

#pragma GCC visibility push(hidden)

// A program sees no address of the host. Its pointers hold one of these in their upper half, and an
// offset in their lower.
enum ac_segment {
    AC_SEGMENT_NULL,
    AC_SEGMENT_CONTEXT,
    AC_SEGMENT_STACK,
    AC_SEGMENT_WINDOW,
    AC_SEGMENT_CONSTANTS,
    AC_SEGMENT_CODE,  // its offsets count instructions, and it cannot be read
    AC_SEGMENT_COUNT,
};

static inline __u64 ac_pointer(enum ac_segment segment, __u32 offset) {
    return (__u64)segment << 32 | offset;
}

// The kernel's limits.
enum { AC_FRAME_SIZE = 512, AC_MAX_FRAMES = 8, AC_MAX_INSTRUCTIONS = 1000000 };

// The number in a linked call of a kfunc. Below these come the kernel calls.
enum ac_kfunc {
    AC_KFUNC_MAP = ANYCALL_CALL_COUNT,
    AC_KFUNC_BYTES,
    AC_KFUNC_UNMAP,
    AC_KFUNC_SHOULD_STOP,
    AC_KFUNC_FUSED_OPENAT,
    AC_KFUNC_REGULAR_OPENAT,
    AC_KFUNC_COUNT,
};

// The kernel call that a kfunc makes. For one that makes none, ANYCALL_CALL_COUNT or more.
static inline int ac_call_of(int kfunc) {
    const bool opens = kfunc == AC_KFUNC_FUSED_OPENAT || kfunc == AC_KFUNC_REGULAR_OPENAT;
    return opens ? ANYCALL_NR_openat : kfunc;
}

struct ac_code {
    struct ac_elf elf;
    // The section "syscall", which starts with the entry, and then ".text".
    struct bpf_insn* instructions;
    __u32 count;
    __u32 text_start;
    char* constants;
    __u32 constants_size;
};

// link.c. The object must outlive CODE, which starts zeroed, and must be freed even after a
// failure.
bool ac_code_link(struct ac_code* code, struct ac_span object, struct ac_obstacle* obstacle);
void ac_code_free(struct ac_code* code);

// check.c. Afterwards every instruction is known and names real registers, control cannot leave the
// code, and each kernel call is one of the DECLARED.
bool ac_code_check(const struct ac_code* code, __u64 declared, struct ac_obstacle* obstacle);

// lines.c. As ac_refuse, with the file and line of the instruction at INDEX in front.
__attribute__((format(printf, 5, 6), cold)) bool ac_refuse_at(const struct ac_code* code,
                                                              __u32 index,
                                                              struct ac_obstacle* obstacle,
                                                              const char* remedy, const char* cause,
                                                              ...);

#pragma GCC visibility pop
