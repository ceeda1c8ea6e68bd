// SPDX-License-Identifier: GPL-2.0 OR MIT
// magicgrep's job: say which of a chunk of files hold one of the patterns.
#pragma once

#include "bpf/program.h"

enum {
    MAGIC_MAX_ITEMS = 4096,
    MAGIC_NAME_BYTES = 128 * 1024,
    MAGIC_MAX_SPANS = 4,
    MAGIC_SPAN_BYTES = 4096,
    MAGIC_MAX_WORDS = 2048,
    MAGIC_LINE_BYTES = 256,  // as much of a #! line as the kernel reads
};

// O_NONBLOCK, because opening a FIFO would otherwise wait for a writer.
#define MAGIC_OPEN_FLAGS (O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

// A file's result, unless that is a negative errno. MAGIC_MORE is never final.
enum magic_verdict { MAGIC_MISS = 0, MAGIC_MATCH = 1, MAGIC_MORE = 2 };

// Up to eight bytes of a pattern. A pattern is a row of words that must all hold.
struct magic_word {
    __u64 value;
    __u64 mask;
    __u16 at;    // where it starts, in the span
    __u16 end;   // how many bytes the span must have
    __u32 next;  // the first word of the next pattern
};

struct magic_patterns {
    __u32 first;  // words
    __u32 end;
};

// A stretch of a file to read, and the patterns to try on it.
struct magic_span {
    __s64 offset;
    __u32 length;
    struct magic_patterns patterns;
};

struct magic_rules {
    __u32 span_count;
    struct magic_span spans[MAGIC_MAX_SPANS];
    // Tried on the interpreter's name and its NUL. If there are any, span 0 has the #! line.
    struct magic_patterns interpreters;
    struct magic_word words[MAGIC_MAX_WORDS];
};

// The matcher's state while it reads one file.
struct magic_file {
    __u32 span;
    __u32 got;
    __u32 word;
    __u32 verdict;
    struct {
        __u8 state;
        __u8 after_env;
        __u8 quote;
        __u32 length;
        __u8 name[MAGIC_LINE_BYTES + 8];
    } line;
    __u8 bytes[MAGIC_SPAN_BYTES + 8];
};

struct magic_item {
    __u32 name;  // where its path starts in names
    __s32 result;
};

struct magic_window {
    __u32 count;
    __u32 next;       // items before this have their result
    __s32 directory;  // that the paths start from
    struct magic_file file;
    struct magic_rules rules;
    struct magic_item items[MAGIC_MAX_ITEMS];
    char names[MAGIC_NAME_BYTES];
};

extern const struct ac_program magic_program;
