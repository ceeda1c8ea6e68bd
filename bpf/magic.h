// SPDX-License-Identifier: GPL-2.0 OR MIT
// The window of the program `magic`: say which of a chunk of files hold one of the patterns.
#pragma once

#include "bpf/program.h"

enum {
    MAGIC_MAX_ITEMS = 4096,
    MAGIC_NAME_BYTES = 128 * 1024,
    MAGIC_MAX_SPANS = 4,
    MAGIC_SPAN_BYTES = 4096,
    MAGIC_MAX_WORDS = 2048,
    MAGIC_LINE_BYTES = 256,    // as much of a #! line as the kernel reads
    MAGIC_WRAPPER_BYTES = 10,  // that tell a wrapper's length
    MAGIC_MAX_WRAPPERS = 16,
};

// The files that a run opens. Any other is a miss.
enum magic_opens {
    MAGIC_REGULAR_FILES = 0,
    MAGIC_BLOCK_DEVICES_TOO = 1,
    MAGIC_ANY_FILE = 2,  // by a plain open, as in the paper's experiment; never for magicgrep
};

// A file's result, unless that is a negative errno. MAGIC_MORE is never final.
enum magic_verdict { MAGIC_MISS = 0, MAGIC_MATCH = 1, MAGIC_MORE = 2 };

// Up to eight bytes of a pattern. A pattern is a row of words that must all hold. If those of an
// exception do, the pattern that it belongs to, which comes after it, is passed over.
struct magic_word {
    __u64 value;
    __u64 mask;
    __u16 at;    // where it starts, in the span
    __u16 end;   // how many bytes the span must have
    __u16 next;  // the first word of the next pattern or exception
    __u16 skip;  // in an exception, the first word after its pattern; otherwise 0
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
    // If not 0, the last span: it starts after the wrappers that span 0 shows, such as an ID3 tag.
    __u32 wrapped_span;
    struct magic_span spans[MAGIC_MAX_SPANS];
    // Tried on the interpreter's name and its NUL. If there are any, span 0 has the #! line.
    struct magic_patterns interpreters;
    struct magic_word words[MAGIC_MAX_WORDS];
};

// The matcher's state while it reads one file.
struct magic_file {
    __s64 wrapper_bytes;
    __u32 wrappers;
    __u32 span;
    __u32 got;
    __u32 word;
    __u32 verdict;
    struct {
        __u8 state;
        __u8 after_env;
        __u8 quote;
        __u8 escaped;
        __u32 length;
        __u8 name[MAGIC_LINE_BYTES + 8];
    } line;
    __u8 bytes[MAGIC_SPAN_BYTES + 8];
};

struct magic_item {
    __u32 name;  // where its path starts in names
    __s32 result;
    __u32 word;  // after a match, one of its pattern's
};

struct magic_window {
    __u32 count;
    __u32 next;       // items before this have their result
    __s32 directory;  // that the paths start from
    __u32 opens;      // a magic_opens
    __u32 max_files;  // how many more than one may have descriptors at once, in the uring mode
    struct magic_file file;
    struct magic_rules rules;
    struct magic_item items[MAGIC_MAX_ITEMS];
    char names[MAGIC_NAME_BYTES];
};

extern const struct ac_program magic_program;
