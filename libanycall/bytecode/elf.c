#include "libanycall/bytecode/elf.h"

#include "libanycall/obstacle.h"

struct ac_section ac_elf_section(const struct ac_elf* elf, unsigned index) {
    struct ac_section section = {.name = ""};
    if (index == 0 || !ac_span_read(elf->headers, (__u64)index * sizeof section.header,
                                    &section.header, sizeof section.header)) {
        return section;
    }
    section.name = ac_span_string(elf->section_names, section.header.sh_name);
    if (section.header.sh_type != SHT_NOBITS) {
        section.data = ac_subspan(elf->file, section.header.sh_offset, section.header.sh_size);
    }
    return section;
}

unsigned ac_elf_find(const struct ac_elf* elf, const char* name) {
    for (unsigned index = 1; index < elf->section_count; index++) {
        if (strcmp(ac_elf_section(elf, index).name, name) == 0) return index;
    }
    return 0;
}

// Sections that overlap could make a small file cost any amount of time and memory.
static bool sections_fit(const struct ac_elf* elf) {
    size_t total = 0;
    for (unsigned index = 1; index < elf->section_count; index++) {
        const struct ac_section section = ac_elf_section(elf, index);
        if (section.header.sh_type == SHT_NOBITS) continue;
        total += section.data.size;
        if (section.data.size != section.header.sh_size || total > elf->file.size) return false;
    }
    return true;
}

bool ac_elf_open(struct ac_elf* elf, struct ac_span file, struct ac_obstacle* obstacle) {
    Elf64_Ehdr header;
    if (!ac_span_read(file, 0, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB || header.e_type != ET_REL ||
        header.e_machine != EM_BPF) {
        return ac_refuse(obstacle, "give it a NAME.bpf.o", "it is not an eBPF object");
    }
    *elf = (struct ac_elf){
        .file = file,
        .headers = ac_subspan(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)),
        .section_count = header.e_shnum};
    if (!elf->headers.bytes || header.e_shentsize != sizeof(Elf64_Shdr) || !sections_fit(elf)) {
        return ac_refuse(obstacle, AC_REBUILD_OBJECT, "the object's sections are damaged");
    }
    // The compiler puts the section headers last.
    const char* end = elf->headers.bytes + elf->headers.size;
    if (memmem(end, file.bytes + file.size - end, ELFMAG, SELFMAG)) {
        return ac_refuse(obstacle, "give each program a file of its own",
                         "it holds several objects");
    }
    elf->section_names = ac_elf_section(elf, header.e_shstrndx).data;
    const struct ac_section symbols = ac_elf_section(elf, ac_elf_find(elf, ".symtab"));
    elf->symbols = symbols.data;
    elf->symbol_names = ac_elf_section(elf, symbols.header.sh_link).data;
    return true;
}

struct ac_printable ac_printable(const char* name, size_t size) {
    struct ac_printable result = {{0}};
    const size_t kept = size < sizeof result.text ? size : sizeof result.text - 1;
    for (size_t index = 0; index < kept; index++) {
        const char byte = name[size - kept + index];
        result.text[index] = (char)(byte >= ' ' && byte <= '~' ? byte : '?');
    }
    return result;
}
