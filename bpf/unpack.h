// SPDX-License-Identifier: GPL-2.0 OR MIT
// Runs a script that creates many files, one small operation after another. A file may be of any
// type. common/fs/ops writes the scripts.
//
// ENTER opens a directory by a path without symlinks, beneath a descriptor of the driver's. Every
// other name is one component in that directory, and is never followed. So whatever the driver
// believes of the tree, and however scripts interleave, no symlink leads a script anywhere.
#pragma once

#include <linux/openat2.h>

#include "bpf/calls.h"
#include "bpf/program.h"

enum {
    UNPACK_MAX_OPS = 1024,
    UNPACK_TEXT_BYTES = 32 * 1024,
    UNPACK_BUFFER_BYTES = 64 * 1024,
};

enum unpack_code {
    UNPACK_ENTER,         // name, anchor. A failure is reported by each file that follows.
    UNPACK_ENTER_SOURCE,  // the same, for the directory that LINK's other name is in
    UNPACK_LEAVE,         // closes both

    // Each of these starts a file, by name. If it fails, the file's other operations are not
    // tried. The first two open it, and CLOSE must follow.
    UNPACK_CREATE,  // mode
    UNPACK_OPEN_DIRECTORY,
    UNPACK_MKDIR,    // mode
    UNPACK_MKNOD,    // mode, device
    UNPACK_SYMLINK,  // other
    UNPACK_LINK,     // other
    UNPACK_SELECT,   // one that is there already

    UNPACK_WRITE,      // data, from an address of the caller's
    UNPACK_COPY,       // source, and data from an offset in it. It appends: never after a WRITE.
    UNPACK_TRUNCATE,   // data.offset
    UNPACK_ATTRIBUTE,  // name, and data from an address; for an open file
    UNPACK_OWNER,      // owner
    UNPACK_MODE,       // mode, less the set-ID bits if OWNER failed, but for a directory
    UNPACK_TIME,       // time
    UNPACK_GET_TYPE,   // sets mode
    UNPACK_CLOSE,
};

// What to do if the name is taken. Without either, the result is EEXIST.
enum { UNPACK_REPLACE = 1, UNPACK_OVERWRITE = 2 };

struct unpack_data {
    __u64 from;
    __u64 size;
    __s64 offset;  // in the file
};

struct unpack_owner {
    __u32 user;
    __u32 group;
};

struct unpack_time {
    __s64 seconds;
    __s64 nanoseconds;
};

struct unpack_op {
    __u16 code;
    __u16 flags;
    __s32 result;  // 0 or a negative errno
    __u32 name;    // an offset in the text
    union {
        __u32 mode;
        __s32 source;  // a descriptor of the driver's
    };
    union {
        struct unpack_data data;  // is used up as the operation goes on
        struct unpack_owner owner;
        struct unpack_time time;
        __s32 anchor;
        __u32 other;  // an offset in the text
        __u32 device;
    };
};

// The file in hand. A large one is passed on from script to script.
struct unpack_file {
    __s32 fd;  // negative unless it is open
    __u32 name;
    __s32 close_result;  // of another descriptor for it, which CLOSE reports as its own
    __u8 missing;
    __u8 is_directory;
    __u8 unwritable;
    __u8 not_owned;
};

// Each is tried until a file system turns it down.
enum unpack_copier { UNPACK_BY_RANGE, UNPACK_BY_SENDFILE, UNPACK_BY_BUFFER };

struct unpack_window {
    __u32 count;
    __u32 next;
    __s32 directories[2];  // by the code that enters them; each a descriptor or a negative errno
    __u32 copier;
    struct unpack_file file;

    struct open_how how;
    struct unpack_time times[2];
    struct statx status;

    struct unpack_op ops[UNPACK_MAX_OPS];
    char text[UNPACK_TEXT_BYTES];
    char buffer[UNPACK_BUFFER_BYTES];
};

#ifdef __cplusplus
extern "C" const struct ac_program unpack_program;
#endif
