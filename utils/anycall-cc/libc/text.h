// SPDX-License-Identifier: GPL-2.0 OR MIT
// The functions on memory and strings. Like glibc's, the comparisons give the bytes' difference.
#pragma once

#include <ctype.h>
#include <stddef.h>

#include "request.h"

typedef unsigned char byte;
typedef __u64 word __attribute__((aligned(1), may_alias));

void* LIBC(memcpy)(byte* to, const byte* from, size_t size) {
    size_t at = 0;
    for (; at + sizeof(word) <= size; at += sizeof(word)) {
        *(word*)(to + at) = *(const word*)(from + at);
    }
    for (; at < size; at++) to[at] = from[at];
    return to;
}

void* LIBC(mempcpy)(byte* to, const byte* from, size_t size) {
    return (byte*)LIBC(memcpy)(to, from, size) + size;
}

void* LIBC(memmove)(byte* to, const byte* from, size_t size) {
    if ((size_t)to - (size_t)from >= size) return LIBC(memcpy)(to, from, size);
    while (size-- > 0) to[size] = from[size];
    return to;
}

void* LIBC(memset)(byte* to, int value, size_t size) {
    size_t at = 0;
    for (; at + sizeof(word) <= size; at += sizeof(word)) {
        *(word*)(to + at) = (byte)value * 0x0101010101010101ULL;
    }
    for (; at < size; at++) to[at] = (byte)value;
    return to;
}

void LIBC(bzero)(byte* to, size_t size) { LIBC(memset)(to, 0, size); }

int LIBC(memcmp)(const byte* one, const byte* other, size_t size) {
    for (size_t at = 0; at < size; at++) {
        if (one[at] != other[at]) return one[at] - other[at];
    }
    return 0;
}

const byte* LIBC(memchr)(const byte* bytes, int value, size_t size) {
    for (size_t at = 0; at < size; at++) {
        if (bytes[at] == (byte)value) return bytes + at;
    }
    return NULL;
}

const byte* LIBC(memrchr)(const byte* bytes, int value, size_t size) {
    while (size-- > 0) {
        if (bytes[size] == (byte)value) return bytes + size;
    }
    return NULL;
}

const byte* LIBC(memmem)(const byte* bytes, size_t size, const byte* part, size_t part_size) {
    for (size_t at = 0; part_size <= size && at <= size - part_size; at++) {
        if (LIBC(memcmp)(bytes + at, part, part_size) == 0) return bytes + at;
    }
    return NULL;
}

size_t LIBC(strlen)(const byte* text) {
    size_t size = 0;
    while (text[size]) size++;
    return size;
}

size_t LIBC(strnlen)(const byte* text, size_t max_size) {
    size_t size = 0;
    while (size < max_size && text[size]) size++;
    return size;
}

int LIBC(strncmp)(const byte* one, const byte* other, size_t size) {
    for (size_t at = 0; at < size; at++) {
        if (one[at] != other[at] || !one[at]) return one[at] - other[at];
    }
    return 0;
}

int LIBC(strcmp)(const byte* one, const byte* other) {
    for (; *one == *other && *one; other++) one++;
    return *one - *other;
}

// The tables are the locale's. The compiler has the caller fetch their addresses.
int LIBC(tolower)(int c) { return c >= -128 && c < 256 ? (*__ctype_tolower_loc())[c] : c; }
int LIBC(toupper)(int c) { return c >= -128 && c < 256 ? (*__ctype_toupper_loc())[c] : c; }

int LIBC(strncasecmp)(const byte* one, const byte* other, size_t size) {
    for (size_t at = 0; at < size; at++) {
        const int difference = LIBC(tolower)(one[at]) - LIBC(tolower)(other[at]);
        if (difference != 0 || !one[at]) return difference;
    }
    return 0;
}

int LIBC(strcasecmp)(const byte* one, const byte* other) {
    return LIBC(strncasecmp)(one, other, (size_t)-1);
}

byte* LIBC(stpcpy)(byte* to, const byte* from) {
    while ((*to = *from++) != 0) to++;
    return to;
}

byte* LIBC(strcpy)(byte* to, const byte* from) {
    LIBC(stpcpy)(to, from);
    return to;
}

byte* LIBC(strncpy)(byte* to, const byte* from, size_t size) {
    size_t at = 0;
    for (; at < size && from[at]; at++) to[at] = from[at];
    LIBC(memset)(to + at, 0, size - at);
    return to;
}

byte* LIBC(strcat)(byte* to, const byte* from) {
    LIBC(stpcpy)(to + LIBC(strlen)(to), from);
    return to;
}

byte* LIBC(strncat)(byte* to, const byte* from, size_t size) {
    byte* end = to + LIBC(strlen)(to);
    for (; size > 0 && *from; size--) *end++ = *from++;
    *end = 0;
    return to;
}

const byte* LIBC(strchrnul)(const byte* text, int value) {
    while (*text && *text != (byte)value) text++;
    return text;
}

const byte* LIBC(strchr)(const byte* text, int value) {
    text = LIBC(strchrnul)(text, value);
    return *text == (byte)value ? text : NULL;
}

const byte* LIBC(strrchr)(const byte* text, int value) {
    const byte* last = NULL;
    do {
        if (*text == (byte)value) last = text;
    } while (*text++);
    return last;
}

const byte* LIBC(strstr)(const byte* text, const byte* part) {
    const size_t size = LIBC(strlen)(part);
    do {
        if (LIBC(strncmp)(text, part, size) == 0) return text;
    } while (*text++);
    return NULL;
}

size_t LIBC(strspn)(const byte* text, const byte* set) {
    size_t size = 0;
    while (*LIBC(strchrnul)(set, text[size])) size++;
    return size;
}

size_t LIBC(strcspn)(const byte* text, const byte* set) {
    size_t size = 0;
    while (!LIBC(strchr)(set, text[size])) size++;
    return size;
}

const byte* LIBC(strpbrk)(const byte* text, const byte* set) {
    text += LIBC(strcspn)(text, set);
    return *text ? text : NULL;
}
