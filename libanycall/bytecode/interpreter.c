// The instructions of eBPF version 3 (RFC 9669), for code that check.c has passed.
#include "libanycall/bytecode/machine.h"

static const char correct_it[] = "correct the program";

// The host's place for SIZE bytes at a program's POINTER, or null.
AC_INLINE char* place_of(const struct ac_machine* machine, __u64 pointer, __u64 size, bool writes) {
    if (pointer >> 32 >= AC_SEGMENT_COUNT) return NULL;
    const struct ac_memory* segment = &machine->segments[pointer >> 32];
    const __u64 offset = (__u32)pointer;
    if (offset + size > (writes ? segment->writable : segment->readable)) return NULL;
    return segment->bytes + offset;
}

__attribute__((cold)) static bool refuse_access(struct ac_machine* machine, __u64 pointer,
                                                unsigned size, bool writes) {
    static const char names[AC_SEGMENT_CODE][16] = {"", "its context", "its stack", "the window",
                                                    "its constants"};
    const char* verb = writes ? "writes" : "reads";
    // A pointer just before a segment belongs to that one.
    const __u64 segment = (pointer + (1ULL << 31)) >> 32;
    if (segment == AC_SEGMENT_NULL || segment >= AC_SEGMENT_CODE) {
        return AC_VIOLATION(machine, correct_it, "it %s through a pointer to nothing, %#llx", verb,
                            pointer);
    }
    if (segment == AC_SEGMENT_CONSTANTS && writes) {
        return AC_VIOLATION(machine, correct_it, "it writes to a constant");
    }
    return AC_VIOLATION(machine, correct_it, "it %s bytes %d to %lld of %s, which has %u", verb,
                        (__s32)pointer, (__s64)(__s32)pointer + size - 1, names[segment],
                        machine->segments[segment].readable);
}

AC_INLINE __u64 load(const char* place, size_t size) {
    // The driver's other threads may be changing the word: see ac_shared.
    if (size == sizeof(__u32) && (size_t)place % size == 0) return ac_shared((const __u32*)place);
    __u64 value = 0;
    memcpy(&value, place, size);
    return value;
}

static __u64 after_atomic(__s32 operation, __u64 old, __u64 operand, __u64 expected) {
    switch (operation | BPF_FETCH) {
        case BPF_ADD | BPF_FETCH: return old + operand;
        case BPF_OR | BPF_FETCH: return old | operand;
        case BPF_AND | BPF_FETCH: return old & operand;
        case BPF_XOR | BPF_FETCH: return old ^ operand;
        case BPF_XCHG: return operand;
        default: return old == expected ? operand : old;
    }
}

static bool run_atomic(struct ac_machine* machine, struct bpf_insn one, __u64* registers) {
    const unsigned size = BPF_SIZE(one.code) == BPF_DW ? sizeof(__u64) : sizeof(__u32);
    const __u64 pointer = registers[one.dst_reg] + one.off;
    void* place = place_of(machine, pointer, size, true);
    if (!place) return refuse_access(machine, pointer, size, true);
    if (pointer % size != 0) {
        return AC_VIOLATION(machine, correct_it, "its atomic operation is not aligned");
    }
    __u64 wide = 0;
    __u32 narrow = 0;
#define UPDATE(type, old)                                                                    \
    while (!__atomic_compare_exchange_n(                                                     \
        (type*)place, &(old),                                                                \
        (type)after_atomic(one.imm, old, registers[one.src_reg], (type)registers[0]), false, \
        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {                                               \
    }
    if (size == sizeof wide) {
        UPDATE(__u64, wide)
    } else {
        UPDATE(__u32, narrow)
    }
    if (one.imm & BPF_FETCH) registers[one.imm == BPF_CMPXCHG ? 0 : one.src_reg] = wide | narrow;
    return true;
}

// bpf_loop(turns, function, context, flags)
static bool run_loop(struct ac_machine* machine, unsigned depth, const __u64* given,
                     __u64* result) {
    const __u32 turns = (__u32)given[0];
    const __u64 start = given[1] - ac_pointer(AC_SEGMENT_CODE, 0);
    if (start >= machine->code.count || machine->code.instructions[start].code == 0) {
        return AC_VIOLATION(machine, correct_it, "it gives bpf_loop no function");
    }
    if (given[3] != 0 || turns > AC_MAX_TURNS) {
        *result = given[3] != 0 ? -EINVAL : -E2BIG;
        return true;
    }
    __u64 arguments[ANYCALL_MAX_ARGUMENTS] = {0, given[2]};
    for (__u64 status = AC_CONTINUE; arguments[0] < turns && status == AC_CONTINUE;
         arguments[0]++) {
        if (!ac_interpret(machine, (__u32)start, depth, arguments, &status)) return false;
    }
    *result = arguments[0];
    return true;
}

static bool run_call(struct ac_machine* machine, struct bpf_insn one, unsigned depth,
                     __u64* registers) {
    const __u64* arguments = &registers[BPF_REG_1];
    if (one.src_reg == BPF_PSEUDO_KFUNC_CALL) {
        return ac_call_kfunc(machine, one.imm, arguments, registers);
    }
    if (depth + 1 == AC_MAX_FRAMES) {
        return AC_VIOLATION(machine, correct_it, "its calls are more than %d deep", AC_MAX_FRAMES);
    }
    if (one.src_reg != BPF_PSEUDO_CALL) return run_loop(machine, depth + 1, arguments, registers);
    return ac_interpret(machine, machine->index + 1 + one.imm, depth + 1, arguments, registers);
}

static __u64 in_byte_order(__u64 value, __s32 bits, bool big_endian) {
    if (big_endian) return __builtin_bswap64(value) >> (64 - bits);
    return value & (~0ULL >> (64 - bits));
}

#define DST registers[at->dst_reg]
#define SRC registers[at->src_reg]
#define NOTE_PLACE() (machine->index = (__u32)(at - machine->code.instructions))

// The four forms of an operation: 64 or 32 bits, with a register or a constant. Its text may use
// the operands A and B, their signed forms, and their width in bits.
#define FORM(code, unsigned_type, signed_type, operand, statement)                \
    case code: {                                                                  \
        const unsigned_type a = (unsigned_type)DST, b = (unsigned_type)(operand); \
        const signed_type signed_a = (signed_type)a, signed_b = (signed_type)b;   \
        const unsigned bits = 8 * sizeof a;                                       \
        (void)signed_a, (void)signed_b, (void)bits;                               \
        statement;                                                                \
        break;                                                                    \
    }
#define FORMS(wide, narrow, wide_statement, narrow_statement)   \
    FORM((wide) | BPF_X, __u64, __s64, SRC, wide_statement)     \
    FORM((wide) | BPF_K, __u64, __s64, at->imm, wide_statement) \
    FORM((narrow) | BPF_X, __u32, __s32, SRC, narrow_statement) \
    FORM((narrow) | BPF_K, __u32, __s32, at->imm, narrow_statement)
#define ARITHMETIC(operation, value) \
    FORMS(BPF_ALU64 | (operation), BPF_ALU | (operation), DST = (value), DST = (__u32)(value))
#define JUMP(operation, condition)                                                      \
    FORMS(BPF_JMP | (operation), BPF_JMP32 | (operation), if (condition) at += at->off, \
          if (condition) at += at->off)

#define ACCESS(code, base, size, writes, statement)                                     \
    case code: {                                                                        \
        const __u64 pointer = (base) + at->off;                                         \
        char* place = place_of(machine, pointer, size, writes);                         \
        if (!place) return NOTE_PLACE(), refuse_access(machine, pointer, size, writes); \
        statement;                                                                      \
        break;                                                                          \
    }
#define MEMORY(width, size)                                                         \
    ACCESS(BPF_LDX | BPF_MEM | (width), SRC, size, false, DST = load(place, size))  \
    ACCESS(BPF_STX | BPF_MEM | (width), DST, size, true, memcpy(place, &SRC, size)) \
    ACCESS(BPF_ST | BPF_MEM | (width), DST, size, true, memcpy(place, &(__s64){at->imm}, size))

// NOLINTNEXTLINE(readability-function-size): the macros make a case for each opcode
bool ac_interpret(struct ac_machine* machine, __u32 start, unsigned depth,
                  const __u64 arguments[ANYCALL_MAX_ARGUMENTS], __u64* result) {
    __u64 registers[MAX_BPF_REG] = {0};
    memcpy(&registers[BPF_REG_1], arguments, ANYCALL_MAX_ARGUMENTS * sizeof *arguments);
    registers[BPF_REG_10] = ac_pointer(AC_SEGMENT_STACK, (depth + 1) * AC_FRAME_SIZE);
    __s64 fuel = machine->budget.fuel;

    for (const struct bpf_insn* at = &machine->code.instructions[start];; at++) {
        if (__builtin_expect(--fuel < 0, 0)) {
            NOTE_PLACE();
            if (!ac_budget_refuel(machine)) return false;
            fuel = machine->budget.fuel;
        }
        switch (at->code) {
            ARITHMETIC(BPF_ADD, a + b)
            ARITHMETIC(BPF_SUB, a - b)
            ARITHMETIC(BPF_MUL, a * b)
            ARITHMETIC(BPF_DIV, b != 0 ? a / b : 0)
            ARITHMETIC(BPF_MOD, b != 0 ? a % b : a)
            ARITHMETIC(BPF_OR, a | b)
            ARITHMETIC(BPF_AND, a & b)
            ARITHMETIC(BPF_XOR, a ^ b)
            ARITHMETIC(BPF_LSH, a << (b % bits))
            ARITHMETIC(BPF_RSH, a >> (b % bits))
            ARITHMETIC(BPF_ARSH, signed_a >> (b % bits))
            ARITHMETIC(BPF_MOV, b)
            JUMP(BPF_JEQ, a == b)
            JUMP(BPF_JNE, a != b)
            JUMP(BPF_JSET, a & b)
            JUMP(BPF_JGT, a > b)
            JUMP(BPF_JGE, a >= b)
            JUMP(BPF_JLT, a < b)
            JUMP(BPF_JLE, a <= b)
            JUMP(BPF_JSGT, signed_a > signed_b)
            JUMP(BPF_JSGE, signed_a >= signed_b)
            JUMP(BPF_JSLT, signed_a < signed_b)
            JUMP(BPF_JSLE, signed_a <= signed_b)
            MEMORY(BPF_B, 1)
            MEMORY(BPF_H, 2)
            MEMORY(BPF_W, 4)
            MEMORY(BPF_DW, 8)
            case BPF_ALU64 | BPF_NEG: DST = -DST; break;
            case BPF_ALU | BPF_NEG: DST = (__u32)-DST; break;
            case BPF_ALU | BPF_END | BPF_TO_LE: DST = in_byte_order(DST, at->imm, false); break;
            case BPF_ALU | BPF_END | BPF_TO_BE: DST = in_byte_order(DST, at->imm, true); break;
            case BPF_LD | BPF_IMM | BPF_DW:
                DST = (__u64)at[1].imm << 32 | (__u32)at->imm;
                at++;
                break;
            case BPF_STX | BPF_ATOMIC | BPF_W:
            case BPF_STX | BPF_ATOMIC | BPF_DW:
                NOTE_PLACE();
                if (!run_atomic(machine, *at, registers)) return false;
                break;
            case BPF_JMP | BPF_JA: at += at->off; break;
            case BPF_JMP | BPF_CALL:
                NOTE_PLACE();
                machine->budget.fuel = fuel;
                if (!run_call(machine, *at, depth, registers)) return false;
                fuel = machine->budget.fuel;
                break;
            case BPF_JMP | BPF_EXIT:
                machine->budget.fuel = fuel;
                *result = registers[BPF_REG_0];
                return true;
            default: NOTE_PLACE(); return AC_VIOLATION(machine, correct_it, "it is no instruction");
        }
    }
}
