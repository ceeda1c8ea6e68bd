// Copies an object's code and constants, and resolves what the code refers to: kfuncs, its own
// functions, and .rodata. Nothing here trusts the result: check.c comes next.
#include <stdlib.h>

#include "libanycall/bytecode/code.h"
#include "libanycall/bytecode/grant.h"
#include "libanycall/obstacle.h"

// Where a section has gone. Most go nowhere, which is the null segment.
struct placement {
    enum ac_segment segment;
    __u32 start;
    __u32 size;  // in the units of the segment's offsets
};

struct linker {
    struct ac_code* code;
    struct placement* placements;  // by section
    struct ac_obstacle* obstacle;
};

static int kfunc_named(const char* name) {
    static const struct {
        char name[16];
        int kfunc;
    } others[] = {{"map", AC_KFUNC_MAP},
                  {"bytes", AC_KFUNC_BYTES},
                  {"unmap", AC_KFUNC_UNMAP},
                  {"should_stop", AC_KFUNC_SHOULD_STOP},
                  {"regular_openat", AC_KFUNC_REGULAR_OPENAT},
                  {"fused_openat", AC_KFUNC_FUSED_OPENAT},
                  {"fused_statx", ANYCALL_NR_statx}};
    static const char prefix[] = "anycall_";
    if (strncmp(name, prefix, sizeof prefix - 1) != 0) return -1;
    name += sizeof prefix - 1;
    for (size_t index = 0; index < sizeof others / sizeof *others; index++) {
        if (strcmp(name, others[index].name) == 0) return others[index].kfunc;
    }
    return ac_call_named(name, strlen(name));
}

static bool place_code(struct linker* linker) {
    struct ac_code* code = linker->code;
    const unsigned indices[] = {ac_elf_find(&code->elf, "syscall"),
                                ac_elf_find(&code->elf, ".text")};
    const struct ac_span entry = ac_elf_section(&code->elf, indices[0]).data;
    const struct ac_span text = ac_elf_section(&code->elf, indices[1]).data;
    const size_t unit = sizeof(struct bpf_insn);
    if (entry.size == 0 || entry.size % unit != 0 || text.size % unit != 0) {
        return ac_refuse(linker->obstacle, "define one with AC_PROGRAM", "it holds no program");
    }
    if ((entry.size + text.size) / unit > AC_MAX_INSTRUCTIONS) {
        return ac_refuse(linker->obstacle, "make it smaller", "it has more than %d instructions",
                         AC_MAX_INSTRUCTIONS);
    }
    code->instructions = malloc(entry.size + text.size);
    if (!code->instructions) return ac_refuse_for_memory(linker->obstacle);
    code->text_start = (__u32)(entry.size / unit);
    code->count = code->text_start + (__u32)(text.size / unit);
    ac_span_read(entry, 0, code->instructions, entry.size);
    ac_span_read(text, 0, code->instructions + code->text_start, text.size);
    linker->placements[indices[0]] = (struct placement){AC_SEGMENT_CODE, 0, code->text_start};
    if (text.size > 0) {
        linker->placements[indices[1]] =
            (struct placement){AC_SEGMENT_CODE, code->text_start, code->count - code->text_start};
    }
    return true;
}

static bool place_constants(struct linker* linker) {
    struct ac_code* code = linker->code;
    for (unsigned index = 1; index < code->elf.section_count; index++) {
        const struct ac_section section = ac_elf_section(&code->elf, index);
        if (strncmp(section.name, ".rodata", strlen(".rodata")) != 0) continue;
        const __u32 start = (code->constants_size + 7) & ~7U;
        const __u32 size = (__u32)section.data.size;
        linker->placements[index] = (struct placement){AC_SEGMENT_CONSTANTS, start, size};
        code->constants_size = start + size;
    }
    code->constants = calloc(code->constants_size + 1, 1);
    if (!code->constants) return ac_refuse_for_memory(linker->obstacle);
    for (unsigned index = 1; index < code->elf.section_count; index++) {
        const struct placement place = linker->placements[index];
        if (place.segment != AC_SEGMENT_CONSTANTS) continue;
        ac_span_read(ac_elf_section(&code->elf, index).data, 0, code->constants + place.start,
                     place.size);
    }
    return true;
}

static bool refuse_damage(const struct linker* linker) {
    return ac_refuse(linker->obstacle, AC_REBUILD_OBJECT, "the object's relocations are damaged");
}

static bool refuse_symbol(const struct linker* linker, __u32 index, const Elf64_Sym* symbol) {
    const struct ac_elf* elf = &linker->code->elf;
    const char* name = ac_span_string(elf->symbol_names, symbol->st_name);
    if (*name == '\0') name = ac_elf_section(elf, symbol->st_shndx).name;
    const struct ac_printable shown = ac_printable(name, strlen(name));
    if (symbol->st_shndx == SHN_UNDEF) {
        return ac_refuse_at(linker->code, index, linker->obstacle, "use only the kit's calls",
                            "it refers to '%s', which it does not define", shown.text);
    }
    return ac_refuse_at(linker->code, index, linker->obstacle, "keep what changes in the window",
                        "it refers to '%s', which is not a constant", shown.text);
}

// The instruction at INDEX holds the addend.
static bool relocate(const struct linker* linker, __u32 index, __u64 type,
                     const Elf64_Sym* symbol) {
    const struct ac_code* code = linker->code;
    struct bpf_insn* at = &code->instructions[index];
    const bool is_call = type == R_BPF_64_32 && at->code == (BPF_JMP | BPF_CALL);
    const bool is_address =
        type == R_BPF_64_64 && at->code == (BPF_LD | BPF_IMM | BPF_DW) && index + 1 < code->count;
    if (!is_call && !is_address) return refuse_damage(linker);

    if (is_call && symbol->st_shndx == SHN_UNDEF) {
        at->src_reg = BPF_PSEUDO_KFUNC_CALL;
        at->imm = kfunc_named(ac_span_string(code->elf.symbol_names, symbol->st_name));
        return at->imm >= 0 || refuse_symbol(linker, index, symbol);
    }
    if (symbol->st_shndx >= code->elf.section_count ||
        linker->placements[symbol->st_shndx].segment == AC_SEGMENT_NULL) {
        return refuse_symbol(linker, index, symbol);
    }
    const struct placement place = linker->placements[symbol->st_shndx];
    if (is_call) {
        const __u64 target = symbol->st_value / sizeof *at + at->imm + 1;
        if (place.segment != AC_SEGMENT_CODE || target >= place.size) return refuse_damage(linker);
        at->imm = (__s32)(place.start + target) - (__s32)index - 1;
        return true;
    }
    __u64 offset = symbol->st_value + at->imm;
    if (place.segment == AC_SEGMENT_CODE) offset /= sizeof *at;
    if (offset > place.size) return refuse_damage(linker);
    at[0].imm = (__s32)(place.start + offset);
    at[1].imm = (__s32)place.segment;
    return true;
}

static bool relocate_section(const struct linker* linker, const struct ac_section* table) {
    const struct ac_elf* elf = &linker->code->elf;
    if (table->header.sh_type != SHT_REL || table->header.sh_info >= elf->section_count)
        return true;
    const struct placement place = linker->placements[table->header.sh_info];
    if (place.segment == AC_SEGMENT_NULL) return true;
    if (place.segment == AC_SEGMENT_CONSTANTS) {
        return ac_refuse(linker->obstacle, "use arrays or offsets instead",
                         "one of its constants holds a pointer");
    }
    Elf64_Rel entry;
    for (size_t at = 0; ac_span_read(table->data, at, &entry, sizeof entry); at += sizeof entry) {
        Elf64_Sym symbol;
        const __u64 index = entry.r_offset / sizeof(struct bpf_insn);
        if (index >= place.size ||
            !ac_span_read(elf->symbols, ELF64_R_SYM(entry.r_info) * sizeof symbol, &symbol,
                          sizeof symbol)) {
            return refuse_damage(linker);
        }
        if (!relocate(linker, place.start + (__u32)index, ELF64_R_TYPE(entry.r_info), &symbol)) {
            return false;
        }
    }
    return true;
}

bool ac_code_link(struct ac_code* code, struct ac_span object, struct ac_obstacle* obstacle) {
    if (!ac_elf_open(&code->elf, object, obstacle)) return false;
    struct linker linker = {code, calloc(code->elf.section_count, sizeof(struct placement)),
                            obstacle};
    if (!linker.placements) return ac_refuse_for_memory(obstacle);
    bool works = place_code(&linker) && place_constants(&linker);
    for (unsigned index = 1; works && index < code->elf.section_count; index++) {
        const struct ac_section section = ac_elf_section(&code->elf, index);
        works = relocate_section(&linker, &section);
    }
    free(linker.placements);
    return works;
}

void ac_code_free(struct ac_code* code) {
    free(code->instructions);
    free(code->constants);
}
