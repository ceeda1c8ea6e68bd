// SPDX-License-Identifier: GPL-2.0 OR MIT
// Copies many regular files into directories that the driver has just made.
//
// It does only what is ordinary and goes well. A file with holes, links, set-ID bits or extended
// attributes is left to the driver, and so is one that meets any error: the driver's own attempt
// gives the diagnostic. Every name is one component, is never followed, and is made with O_EXCL.
#pragma once

#include <linux/openat2.h>

#include "bpf/calls.h"
#include "bpf/program.h"

enum {
    COPY_MAX_ITEMS = 256,
    COPY_NAME_BYTES = 16 * 1024,
    COPY_BUFFER_BYTES = 128 * 1024,
    COPY_MAX_FILE_BYTES = 256 * 1024 * 1024,  // the driver shows the progress of larger ones
};

enum copy_flags {
    COPY_TIMES = 1,
    COPY_OWNER = 2,
    COPY_OWNER_IF_ALLOWED = 4,  // with COPY_OWNER: the group alone, or nothing, will do
    COPY_MODE = 8,
    COPY_LINKS = 16,       // they matter, so a file that has several is left
    COPY_ATTRIBUTES = 32,  // likewise, but for a file with only a security label
    COPY_LABEL = 64,
    COPY_OFFLOAD = 128,  // try copy_file_range, which clones where it can
};

struct copy_request {
    __u32 flags;
    __u32 create_mask;  // of the source's mode
    __u32 final_mask;   // for COPY_MODE: of the source's mode
    __u32 final_bits;   // and these are added
    __u32 umask;
};

enum copy_result {
    COPY_LEFT,  // nothing was made
    COPY_DONE,
    // The file exists, and is not complete.
    COPY_FAILED,
    COPY_INTERRUPTED,
};

struct copy_metadata {
    __s64 times[4];  // two timespecs
    __u32 user;
    __u32 group;
    __u32 mode;
    __u32 unused;
};

enum copy_item_flags {
    COPY_LISTED_AS_REGULAR = 1,
    COPY_OBEYS_UMASK = 2,  // what is made in TO gets the mode that is asked for, less the umask
    // It is no file: it gives TO itself the metadata, unless an earlier item was not done.
    COPY_FINISHES_DIRECTORY = 4,
};

struct copy_item {
    __s32 from;  // directories
    __s32 to;
    __u64 to_device;
    __u32 new_user;  // who owns what is made in TO
    __u32 new_group;
    __u32 name;  // an offset in the names
    __u16 flags;
    __u16 result;
    __u64 size;  // that was copied
    struct copy_metadata metadata;
};

struct copy_window {
    struct copy_request request;
    __u32 count;
    __u32 next;
    __u32 not_done;

    // The file in hand, while both are open.
    __u32 is_open;
    __s32 from;
    __s32 to;
    __u32 file_flags;  // the request's, less what it does not need
    struct statx status;

    __u32 lacks_openat2;
    struct open_how how;
    __u64 no_offload[2];  // the last pair of devices that refused it
    struct anycall_xattr_value scratch;
    __u64 attribute_names[4];
    char empty[8];

    struct copy_item items[COPY_MAX_ITEMS];
    char names[COPY_NAME_BYTES];
    char buffer[COPY_BUFFER_BYTES];
};

#ifdef __cplusplus
extern "C" const struct ac_program copy_program;
#endif
