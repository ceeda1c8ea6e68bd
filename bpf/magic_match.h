// SPDX-License-Identifier: GPL-2.0 OR MIT
// The matcher, which every mode shares. It does no reading of its own:
//
//     magic_start(file);
//     do {
//         struct magic_read read = magic_next_read(rules, file);
//         result = magic_take(rules, file, pread(fd, read.into, read.count, read.offset));
//     } while (result == MAGIC_MORE);
//
// A short read need not be the end of a file, in /proc or on FUSE, so the matcher asks again, but
// only if the missing bytes could still make a match.
#pragma once

#include "bpf/magic_line.h"

struct magic_read {
    __u8* into;
    __u32 count;
    __s64 offset;
};

struct magic_word_loop {
    const struct magic_rules* rules;
    struct magic_file* file;
    const __u8* bytes;
    __u64 size;
    __u64 end;
    bool at_end;  // of the file
};

AC_INLINE long magic_word_turn(__u64 turn, void* context) {
    (void)turn;
    const struct magic_word_loop* loop = (const struct magic_word_loop*)context;
    struct magic_file* file = loop->file;
    const __u32 index = file->word;
    if (index >= loop->end) return AC_BREAK;

    const struct magic_word* word = &loop->rules->words[ac_index(index, MAGIC_MAX_WORDS)];
    const __u64 found = ac_load64(loop->bytes + ac_index(word->at, MAGIC_SPAN_BYTES));
    if (word->end > loop->size) {
        file->verdict = MAGIC_MORE;
        // A pattern waits until its exceptions are ruled out.
        file->word = word->skip != 0 && !loop->at_end ? word->skip : word->next;
    } else if ((found & word->mask) != word->value) {
        file->word = word->next;
    } else if (word->next != index + 1) {
        file->word = index + 1;
    } else if (word->skip != 0) {
        file->word = word->skip;
    } else {
        file->verdict = MAGIC_MATCH;
        return AC_BREAK;
    }
    return AC_CONTINUE;
}

AC_INLINE int magic_try(const struct magic_rules* rules, const struct magic_patterns* patterns,
                        struct magic_file* file, const __u8* bytes, __u32 size, bool at_end) {
    struct magic_word_loop loop = {rules, file, bytes, size, patterns->end, at_end};
    file->word = patterns->first;
    file->verdict = MAGIC_MISS;
    // No turn is taken ahead of a loop. The verifier checks each such copy with all that is nested
    // in it, and that of Linux 7.3 ran out of memory.
    ac_loop(MAGIC_MAX_WORDS, magic_word_turn, &loop);
    return (int)file->verdict;
}

AC_INLINE int magic_try_interpreters(const struct magic_rules* rules, struct magic_file* file,
                                     bool at_end) {
    if (file->span != 0 || rules->interpreters.first == rules->interpreters.end) return MAGIC_MISS;
    const int found = magic_find_interpreter(file, at_end);
    if (found != MAGIC_MATCH) return found;
    const int verdict =
        magic_try(rules, &rules->interpreters, file, file->line.name, file->line.length + 1, true);
    return verdict == MAGIC_MATCH ? MAGIC_MATCH : MAGIC_MISS;
}

AC_INLINE void magic_start(struct magic_file* file) {
    file->wrapper_bytes = 0;
    file->wrappers = 0;
    file->span = 0;
    file->got = 0;
}

AC_INLINE struct magic_read magic_next_read(const struct magic_rules* rules,
                                            struct magic_file* file) {
    const struct magic_span* span = &rules->spans[ac_index(file->span, MAGIC_MAX_SPANS)];
    const __u32 got = (__u32)ac_index(file->got, MAGIC_SPAN_BYTES);
    const bool wrapped = file->span != 0 && file->span == rules->wrapped_span;
    const __s64 start = wrapped ? file->wrapper_bytes : span->offset;
    struct magic_read read = {&file->bytes[got], span->length - got, start + got};
    return read;
}

// The length of the ID3 tag, or the skippable frame of zstd and LZ4, that was read; or else 0.
AC_INLINE __s64 magic_wrapper_length(const struct magic_file* file) {
    if (file->got < MAGIC_WRAPPER_BYTES) return 0;
    const __u8* at = file->bytes;
    if ((at[0] & 0xf0) == 0x50 && at[1] == 0x2a && at[2] == 0x4d && at[3] == 0x18) {
        return 8 + (at[4] | at[5] << 8 | at[6] << 16 | (__s64)at[7] << 24);
    }
    if (at[0] != 'I' || at[1] != 'D' || at[2] != '3') return 0;
    const int frame = (at[5] & 0x10) ? 20 : 10;  // a header, and perhaps a footer
    return frame + (at[6] << 21 | at[7] << 14 | at[8] << 7 | at[9]);
}

AC_INLINE bool magic_may_start_wrapper(const struct magic_rules* rules,
                                       const struct magic_file* file) {
    return rules->wrapped_span != 0 && (file->span == 0 || file->span == rules->wrapped_span);
}

// After a span without a match: MAGIC_MORE if there is another to read.
AC_INLINE int magic_next_span(const struct magic_rules* rules, struct magic_file* file) {
    const __s64 wrapper = magic_may_start_wrapper(rules, file) ? magic_wrapper_length(file) : 0;
    file->got = 0;
    if (wrapper > 0) {
        file->wrapper_bytes += wrapper;
        if (file->span != 0 && ++file->wrappers < MAGIC_MAX_WRAPPERS) return MAGIC_MORE;
    }
    if (++file->span >= rules->span_count) return MAGIC_MISS;
    return file->span == rules->wrapped_span && file->wrapper_bytes == 0 ? MAGIC_MISS : MAGIC_MORE;
}

// Takes the result of that read, a count or a negative errno, and gives the file's result.
AC_INLINE int magic_take(const struct magic_rules* rules, struct magic_file* file, long count) {
    if (count < 0) return (int)count;

    const struct magic_span* span = &rules->spans[ac_index(file->span, MAGIC_MAX_SPANS)];
    file->got += (__u32)count;
    const int by_bytes =
        magic_try(rules, &span->patterns, file, file->bytes, file->got, count == 0);
    if (by_bytes == MAGIC_MATCH) return MAGIC_MATCH;
    const int by_name = magic_try_interpreters(rules, file, count == 0);
    if (by_name == MAGIC_MATCH) return MAGIC_MATCH;

    const bool undecided =
        by_bytes == MAGIC_MORE || by_name == MAGIC_MORE ||
        (file->got < MAGIC_WRAPPER_BYTES && magic_may_start_wrapper(rules, file));
    if (undecided && count > 0 && file->got < span->length) return MAGIC_MORE;
    return magic_next_span(rules, file);
}
