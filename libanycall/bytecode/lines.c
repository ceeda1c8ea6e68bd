// Finds an instruction's source line in .BTF.ext. That is read only for a message, so damage there
// costs no more than the line.
#include <linux/btf.h>

#include "libanycall/bytecode/code.h"
#include "libanycall/obstacle.h"

struct ext_header {
    __u16 magic;
    __u8 version, flags;
    __u32 size, functions_offset, functions_size, lines_offset, lines_size;
};

static struct ac_span section_called(const struct ac_elf* elf, const char* name) {
    return ac_elf_section(elf, ac_elf_find(elf, name)).data;
}

static struct ac_span btf_strings(const struct ac_elf* elf) {
    const struct ac_span btf = section_called(elf, ".BTF");
    struct btf_header header;
    if (!ac_span_read(btf, 0, &header, sizeof header)) return (struct ac_span){0};
    return ac_subspan(btf, (__u64)header.hdr_len + header.str_off, header.str_len);
}

static struct ac_span line_table(const struct ac_elf* elf) {
    const struct ac_span ext = section_called(elf, ".BTF.ext");
    struct ext_header header;
    if (!ac_span_read(ext, 0, &header, sizeof header)) return (struct ac_span){0};
    return ac_subspan(ext, (__u64)header.size + header.lines_offset, header.lines_size);
}

// The table is a record size, and then for each section its name, a count, and records in order.
static struct bpf_line_info find_line(struct ac_span table, struct ac_span strings,
                                      const char* section, __u64 offset) {
    struct bpf_line_info found = {0};
    struct bpf_line_info record;
    __u32 record_size = 0;
    if (!ac_span_read(table, 0, &record_size, sizeof record_size) || record_size < sizeof record) {
        return found;
    }
    struct {
        __u32 name, count;
    } group;
    for (__u64 at = sizeof record_size; ac_span_read(table, at, &group, sizeof group);) {
        at += sizeof group;
        const bool is_wanted = strcmp(ac_span_string(strings, group.name), section) == 0;
        for (; group.count > 0; group.count--, at += record_size) {
            if (!ac_span_read(table, at, &record, sizeof record)) return found;
            // The compiler gives line 0 to code that it has merged from several.
            if (is_wanted && record.insn_off <= offset && BPF_LINE_INFO_LINE_NUM(record.line_col)) {
                found = record;
            }
        }
    }
    return found;
}

bool ac_refuse_at(const struct ac_code* code, __u32 index, struct ac_obstacle* obstacle,
                  const char* remedy, const char* cause, ...) {
    char what[sizeof obstacle->cause];
    va_list arguments;
    va_start(arguments, cause);
    vsnprintf(what, sizeof what, cause, arguments);
    va_end(arguments);

    const bool in_text = index >= code->text_start;
    const char* section = in_text ? ".text" : "syscall";
    if (in_text) index -= code->text_start;
    const struct ac_span strings = btf_strings(&code->elf);
    const struct bpf_line_info line =
        find_line(line_table(&code->elf), strings, section, index * sizeof(struct bpf_insn));
    const char* file = ac_span_string(strings, line.file_name_off);
    if (line.line_col == 0 || *file == '\0') {
        return ac_refuse(obstacle, remedy, "instruction %u of %s: %s", index, section, what);
    }
    return ac_refuse(obstacle, remedy, "%s:%u: %s", ac_printable(file, strlen(file)).text,
                     BPF_LINE_INFO_LINE_NUM(line.line_col), what);
}
