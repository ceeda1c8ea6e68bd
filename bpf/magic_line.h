// SPDX-License-Identifier: GPL-2.0 OR MIT
// Finds the interpreter that a #! line names: the last component of the program's path, or, if
// that is env, of the command that env would run. One byte a turn, for the verifier's sake.
#pragma once

#include "bpf/magic.h"
#include "bpf/portable.h"

enum magic_line_state {
    LINE_BETWEEN,      // before a word
    LINE_PROGRAM,      // in a word that may be the interpreter
    LINE_SKIP,         // in a word that is not
    LINE_OPTIONS,      // in env's -abc
    LINE_LONG,         // after env's --
    LINE_LONG_SPLIT,   // in --split-string, whose value is more words
    LINE_LONG_VALUED,  // in --unset, --chdir or --argv0
    LINE_VALUE_AHEAD,  // before the value of an option
    LINE_FOUND,
    LINE_NOTHING,
};

AC_INLINE int magic_line_option(int state, __u8 c, bool blank) {
    if (state == LINE_VALUE_AHEAD) return blank ? state : LINE_SKIP;
    if (blank) return state == LINE_LONG_VALUED ? LINE_VALUE_AHEAD : LINE_BETWEEN;
    if (state == LINE_OPTIONS) {
        if (c == '-') return LINE_LONG;
        if (c == 'S') return LINE_BETWEEN;
        return c == 'u' || c == 'C' || c == 'a' || c == 'P' ? LINE_VALUE_AHEAD : state;
    }
    if (state == LINE_LONG) {
        if (c == 's') return LINE_LONG_SPLIT;
        return c == 'u' || c == 'c' || c == 'a' ? LINE_LONG_VALUED : LINE_SKIP;
    }
    if (c == '=') return state == LINE_LONG_SPLIT ? LINE_BETWEEN : LINE_SKIP;
    return state;
}

AC_INLINE int magic_line_program(struct magic_file* file, __u8 c, bool blank) {
    const __u64 length = ac_index(file->line.length, MAGIC_LINE_BYTES);
    __u8* name = file->line.name;
    if (blank) {
        name[length] = 0;
        if (length != 3 || name[0] != 'e' || name[1] != 'n' || name[2] != 'v') return LINE_FOUND;
        file->line.after_env = true;
        return LINE_BETWEEN;
    }
    if (c == '=' && file->line.after_env) return LINE_SKIP;
    name[length] = c;
    file->line.length = c == '/' ? 0 : (__u32)length + 1;
    return LINE_PROGRAM;
}

AC_INLINE void magic_line_take(struct magic_file* file, __u8 c) {
    // In env -S, \_ is a space and \c ends the line. Any other escape is a part of its word.
    const bool escaped = file->line.escaped;
    const bool last = c == '\n' || c == 0 || (escaped && c == 'c' && !file->line.quote);
    const bool space = escaped ? c == '_' : c == ' ' || c == '\t' || c == '\r';
    const bool blank = last || (space && !file->line.quote);
    const bool special = file->line.after_env && !escaped;
    int state = file->line.state;

    file->line.escaped = special && c == '\\';
    if (file->line.escaped) return;
    if (special && (c == '"' || c == '\'') && (!file->line.quote || file->line.quote == c)) {
        file->line.quote ^= c;
        return;
    }
    if (state == LINE_BETWEEN && !blank) {
        file->line.length = 0;
        state =
            file->line.after_env && c == '-' ? LINE_OPTIONS : magic_line_program(file, c, false);
    } else if (state == LINE_PROGRAM) {
        state = magic_line_program(file, c, blank);
    } else if (state != LINE_BETWEEN) {
        state = magic_line_option(state, c, blank);
    }
    file->line.state = (__u8)(last && state != LINE_FOUND ? LINE_NOTHING : state);
}

struct magic_line_loop {
    struct magic_file* file;
};

static inline long magic_line_turn(__u64 turn, void* context) {
    struct magic_file* file = ((struct magic_line_loop*)context)->file;
    const __u64 at = ac_index(turn + 2, MAGIC_SPAN_BYTES);
    magic_line_take(file, at < file->got ? file->bytes[at] : 0);
    return file->line.state >= LINE_FOUND ? AC_BREAK : AC_CONTINUE;
}

// MAGIC_MATCH with the name in file->line, MAGIC_MISS, or MAGIC_MORE if the bytes so far end too
// soon to tell. AT_END says that the file has no more.
AC_INLINE int magic_find_interpreter(struct magic_file* file, bool at_end) {
    const __u32 got = file->got;
    if (got < 2) return MAGIC_MORE;
    if (file->bytes[0] != '#' || file->bytes[1] != '!') return MAGIC_MISS;

    struct magic_line_loop loop = {file};
    file->line.state = LINE_BETWEEN;
    file->line.after_env = false;
    file->line.quote = 0;
    file->line.escaped = false;
    const __u32 max_bytes = MAGIC_LINE_BYTES;
    ac_loop((got < max_bytes ? got + at_end : max_bytes) - 2, magic_line_turn, &loop);
    if (file->line.state < LINE_FOUND) return MAGIC_MORE;
    return file->line.state == LINE_FOUND ? MAGIC_MATCH : MAGIC_MISS;
}
