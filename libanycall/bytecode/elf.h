// Reads an eBPF object in memory, which may be hostile and need not be aligned.
#pragma once

#include <elf.h>
#include <string.h>

#include "libanycall/device.h"

#pragma GCC visibility push(hidden)

#define AC_REBUILD_OBJECT "build it again with the kit"

struct ac_span {
    const char* bytes;
    size_t size;
};

// SIZE bytes at OFFSET, or an empty span unless all of them lie in WHOLE.
static inline struct ac_span ac_subspan(struct ac_span whole, __u64 offset, __u64 size) {
    if (size == 0 || offset > whole.size || size > whole.size - offset) return (struct ac_span){0};
    return (struct ac_span){whole.bytes + offset, size};
}

// Copies SIZE bytes from OFFSET, if all of them lie in FROM.
static inline bool ac_span_read(struct ac_span from, __u64 offset, void* into, size_t size) {
    const struct ac_span part = ac_subspan(from, offset, size);
    if (part.bytes) memcpy(into, part.bytes, size);
    return part.bytes != NULL;
}

// The string at OFFSET of a string table, or "".
static inline const char* ac_span_string(struct ac_span table, __u64 offset) {
    return offset < table.size && table.bytes[table.size - 1] == '\0' ? table.bytes + offset : "";
}

struct ac_elf {
    struct ac_span file;
    struct ac_span headers;  // of the sections
    struct ac_span section_names;
    struct ac_span symbols;
    struct ac_span symbol_names;
    unsigned section_count;
};

struct ac_section {
    Elf64_Shdr header;
    const char* name;
    struct ac_span data;
};

// Afterwards each section lies in the file, and together they are no larger than it.
bool ac_elf_open(struct ac_elf* elf, struct ac_span file, struct ac_obstacle* obstacle);

// An empty one if there is no such section.
struct ac_section ac_elf_section(const struct ac_elf* elf, unsigned index);
// The index of the first section called NAME, or 0.
unsigned ac_elf_find(const struct ac_elf* elf, const char* name);

// A name from an object, made fit for a message: its end, with ? for all but printable ASCII.
struct ac_printable {
    char text[96];
};
struct ac_printable ac_printable(const char* name, size_t size);

#pragma GCC visibility pop
