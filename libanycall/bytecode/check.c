// What can be known of each instruction before it runs. Unlike the kernel's verifier, this follows
// no paths: the interpreter checks every access and counts every step instead.
#include "libanycall/bytecode/code.h"
#include "libanycall/bytecode/grant.h"

enum { WIDE_LOAD = BPF_LD | BPF_IMM | BPF_DW };

static bool is_atomic_operation(__s32 operation) {
    const __s32 plain = operation & ~BPF_FETCH;
    return plain == BPF_ADD || plain == BPF_OR || plain == BPF_AND || plain == BPF_XOR ||
           operation == BPF_XCHG || operation == BPF_CMPXCHG;
}

// Version 4 puts its signed forms in the offset.
static bool is_known_arithmetic(struct bpf_insn one) {
    if (one.off != 0 || BPF_OP(one.code) > BPF_END) return false;
    if (BPF_OP(one.code) == BPF_NEG) return BPF_SRC(one.code) == BPF_K;
    if (BPF_OP(one.code) != BPF_END) return true;
    return BPF_CLASS(one.code) == BPF_ALU && (one.imm == 16 || one.imm == 32 || one.imm == 64);
}

static bool is_known(struct bpf_insn one) {
    if (one.dst_reg > BPF_REG_10 || one.src_reg > BPF_REG_10) return false;
    const int operation = BPF_OP(one.code);
    switch (BPF_CLASS(one.code)) {
        case BPF_ALU:
        case BPF_ALU64: return is_known_arithmetic(one);
        case BPF_JMP:
        case BPF_JMP32:
            if (operation != BPF_JA && operation != BPF_CALL && operation != BPF_EXIT) {
                return operation <= BPF_JSLE;
            }
            return one.code == (BPF_JMP | operation);
        case BPF_LD: return one.code == WIDE_LOAD && one.src_reg == 0;
        case BPF_STX:
            if (BPF_MODE(one.code) != BPF_ATOMIC) return BPF_MODE(one.code) == BPF_MEM;
            return (BPF_SIZE(one.code) == BPF_W || BPF_SIZE(one.code) == BPF_DW) &&
                   is_atomic_operation(one.imm);
        default: return BPF_MODE(one.code) == BPF_MEM;
    }
}

static bool changes_frame_pointer(struct bpf_insn one) {
    switch (BPF_CLASS(one.code)) {
        case BPF_ALU:
        case BPF_ALU64:
        case BPF_LD:
        case BPF_LDX: return one.dst_reg == BPF_REG_10;
        case BPF_STX:
            return BPF_MODE(one.code) == BPF_ATOMIC && (one.imm & BPF_FETCH) &&
                   one.imm != BPF_CMPXCHG && one.src_reg == BPF_REG_10;
        default: return false;
    }
}

// Only the second half of a wide load has the code 0.
static bool is_target(const struct ac_code* code, __s64 index) {
    return index >= 0 && index < code->count && code->instructions[index].code != 0;
}

// Null, or what is wrong with the instruction, apart from whom it calls.
static const char* fault_of(const struct ac_code* code, __u32 index) {
    const struct bpf_insn one = code->instructions[index];
    if (!is_known(one)) return "the instruction is not one of eBPF version 3";
    if (changes_frame_pointer(one)) return "it changes the frame pointer";

    const __u32 next = index + (one.code == WIDE_LOAD ? 2 : 1);
    const __u32 end = index < code->text_start ? code->text_start : code->count;
    if (one.code == (BPF_JMP | BPF_EXIT)) return NULL;
    if (one.code != (BPF_JMP | BPF_JA) && next >= end) return "it runs past the end of its code";
    if (one.code == WIDE_LOAD && code->instructions[index + 1].code != 0) {
        return "a wide load lacks its second half";
    }
    if (one.code == (BPF_JMP | BPF_CALL)) {
        if (one.src_reg == BPF_PSEUDO_CALL && !is_target(code, (__s64)next + one.imm)) {
            return "it calls a place that is no instruction";
        }
    } else if (BPF_CLASS(one.code) == BPF_JMP || BPF_CLASS(one.code) == BPF_JMP32) {
        if (!is_target(code, (__s64)next + one.off)) {
            return "it jumps to a place that is no instruction";
        }
    }
    return NULL;
}

static bool check_call(const struct ac_code* code, __u32 index, __u64 declared,
                       struct ac_obstacle* obstacle) {
    const struct bpf_insn one = code->instructions[index];
    if (one.src_reg == BPF_PSEUDO_CALL || (one.src_reg == 0 && one.imm == BPF_FUNC_loop)) {
        return true;
    }
    if (one.src_reg != BPF_PSEUDO_KFUNC_CALL || one.imm < 0 || one.imm >= AC_KFUNC_COUNT) {
        return ac_refuse_at(code, index, obstacle, "use only the kit's calls",
                            "it calls helper %d, and only bpf_loop is allowed", one.imm);
    }
    const int call = ac_call_of(one.imm);
    return call >= ANYCALL_CALL_COUNT || (declared >> call & 1) ||
           ac_refuse_at(code, index, obstacle, "add the call to its declaration",
                        "it calls %s, which it does not declare", ac_call_shapes[call].name);
}

bool ac_code_check(const struct ac_code* code, __u64 declared, struct ac_obstacle* obstacle) {
    for (__u32 index = 0; index < code->count; index++) {
        const char* fault = fault_of(code, index);
        if (fault) return ac_refuse_at(code, index, obstacle, AC_REBUILD_OBJECT, "%s", fault);
        const __u8 operation = code->instructions[index].code;
        if (operation == (BPF_JMP | BPF_CALL) && !check_call(code, index, declared, obstacle)) {
            return false;
        }
        if (operation == WIDE_LOAD) index++;
    }
    return true;
}
