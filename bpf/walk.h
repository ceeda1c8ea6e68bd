// SPDX-License-Identifier: GPL-2.0 OR MIT
// The window of the programs `walk` and `remove`: read directories, stat their entries, and
// descend, until a budget is used.
//
// The driver lists the first directories, its roots. The program adds one for each subdirectory
// that it enters. Whatever it leaves undone comes back with the descriptor that the rest needs: a
// subdirectory that it did not enter, or the names of a directory that is too big for one run. So
// a mode may do as little as one root, and the answer is the same.
//
// To exclude names by rules of its own, the driver makes two runs. With WALK_NAMES_ONLY the roots
// are only read. It marks their records, and the second run takes the rest.
#pragma once

#include "bpf/program.h"
#include "bpf/record.h"

enum {
    WALK_MAX_DIRECTORIES = 512,
    WALK_MAX_ENTRIES = 2048,
    WALK_MAX_CLOSES = 16,
    WALK_MAX_TESTS = 64,
    WALK_NAME_BYTES = 128 * 1024,
    WALK_TEXT_BYTES = 64 * 1024,
    WALK_LIST_BYTES = 64 * 1024,  // the longest list of attribute names that Linux gives
    WALK_TARGET_BYTES = 4096,
    WALK_TIMES_BYTES = 64,  // the four times of a struct statx
    WALK_NFS4_BYTES = 256,
    // A directory whose records fill this is big: the driver shares its names among the threads.
    WALK_READ_BYTES = 32 * 1024,
    WALK_NONE = 0xffff,    // as an index
    WALK_EXCLUDED = 0xff,  // as a record's type
};

enum walk_flags {
    WALK_DESCEND = 1 << 0,              // the program may enter subdirectories without asking
    WALK_FOLLOW = 1 << 1,               // stat what symbolic links point to
    WALK_HIDDEN = 1 << 2,               // include names that start with a dot
    WALK_DOTS = 1 << 3,                 // and . and .. too
    WALK_LINK_TARGET = 1 << 4,          // read symbolic links
    WALK_TARGET_MODE = 1 << 5,          // and then get the mode of what they lead to
    WALK_ATTRIBUTES = 1 << 6,           // look for ACLs, a security context and capabilities
    WALK_OPERANDS = 1 << 7,             // the names are paths that the user gave: none is left out
    WALK_ONLY_TO_DIRECTORIES = 1 << 8,  // an operand that leads elsewhere is not followed after all
    WALK_INODE_ZERO = 1 << 9,           // include records whose inode number is 0
    WALK_NAMES_ONLY = 1 << 10,          // make no entries, and keep the directories open
    WALK_NO_ATIME = 1 << 11,            // open directories with O_NOATIME
};

struct walk_request {
    __u32 flags;
    __u32 stat_types;  // a bit for each d_type that gets a status
    __u32 stat_mask;   // the STATX_* fields that matter
    __u32 max_depth;   // a directory this deep is not entered; operands have depth 0
};

// What a test looks at. Those after WALK_TYPE need the status.
enum walk_field {
    WALK_DEPTH,
    WALK_NAME_LENGTH,
    WALK_NAME_HEAD,  // the eight bytes that start `offset` after the name's start
    WALK_NAME_TAIL,  // the eight that end `offset` before its end
    WALK_TYPE,       // 1 << d_type
    WALK_MODE,
    WALK_SIZE,
    WALK_LINKS,
    WALK_INODE,
    WALK_USER,
    WALK_GROUP,
    WALK_ATIME,  // in whole seconds
    WALK_CTIME,
    WALK_MTIME,
};

enum walk_verdict {
    WALK_KEEP = WALK_MAX_TESTS,
    // Add it to its directory's totals instead of returning it. A subdirectory to enter, an entry
    // with an error, and one that the totals cannot stand for come back all the same.
    WALK_OMIT,
    WALK_PRUNE,  // return it, but do not enter it
};

// It holds if (field & mask) lies from low to low + span, wrapping round.
struct walk_test {
    __u64 mask;
    __u64 low;
    __u64 span;
    __u8 field;
    __u8 offset;
    __u8 on_true;  // each the index of a test, or a walk_verdict
    __u8 on_false;
    __u32 unused;
};

struct walk_filter {
    __u32 next;
    __u32 depth;  // of the entry in hand
    struct walk_test tests[WALK_MAX_TESTS];
};

enum walk_entry_flags {
    WALK_HAS_STATUS = 1 << 0,
    WALK_HAS_BIRTH = 1 << 1,
    WALK_HAS_ALL_TIMES = 1 << 2,  // they start its text
    WALK_SUBDIRECTORY = 1 << 3,   // one to enter
    // It may be a mount point, or behind a link, so only the driver decides to enter.
    WALK_BOUNDARY = 1 << 4,
    // Following it failed with `error`, and the status is the link's own.
    WALK_BROKEN_LINK = 1 << 5,
    WALK_REMOVED = 1 << 6,
};

enum walk_attributes {
    WALK_HAS_ACL = 1 << 0,
    WALK_HAS_CONTEXT = 1 << 1,
    WALK_HAS_CAPABILITY = 1 << 2,
    WALK_BAD_ACL = 1 << 3,  // a malformed one
};

struct walk_entry {
    __u64 ino;  // from the directory, if there is no status
    __u64 size;
    __u64 blocks;
    __s64 seconds;  // the time that was asked for, if that was just one
    __u32 nanoseconds;
    __u32 nlink;
    __u32 uid;
    __u32 gid;
    __u32 dev;  // the major number above 20 bits of the minor
    __u32 rdev;
    __u32 name;         // where it starts in names
    __u32 name_length;  // filled in by the driver
    __u32 text;  // where it has all times, the link's target and the context; two end with a NUL
    __u16 target_length;
    __u16 target_error;
    __u16 target_mode;  // 0 if the link is broken
    __u16 attributes;
    __u16 attribute_error;
    __u16 unused;
    __u16 mode;
    __u16 error;
    __u16 directory;  // the subdirectory's index, or WALK_NONE if it was not entered
    __u8 type;        // d_type
    __u8 flags;
};

// Of the entries that the filter omitted. Those with a status lie on their directory's device.
struct walk_totals {
    __u64 count;
    __u64 blocks;
    __u64 bytes;    // of regular files and symbolic links
    __s64 seconds;  // the latest time, if count is not 0
    __u64 nanoseconds;
};

enum walk_state {
    WALK_OPEN,        // a root may start here, with a name,
    WALK_STAT,        // here, with a borrowed descriptor and records,
    WALK_READ_ONLY,   // or here, with a borrowed descriptor, to fill names with records
    WALK_NAMES_READ,  // or here, in the run after WALK_NAMES_ONLY
    WALK_READ,
    WALK_ENTER,
    WALK_LEAVE,
    WALK_RMDIR,
};

struct walk_directory {
    struct walk_totals totals;
    __s32 fd;     // -1 if it did not open, or is closed again
    __s32 error;  // from opening or reading
    __u32 name;
    __u32 dev;
    __u32 depth;         // of its entries
    __u32 first_record;  // in names; those from next_record on are not taken yet
    __u32 next_record;
    __u32 end_record;
    __u32 first_text;
    __u16 first_entry;
    __u16 next_entry;
    __u16 end_entry;
    __u16 parent;  // WALK_NONE for a root
    __u8 state;
    __u8 follow;    // it may be opened through a link
    __u8 borrowed;  // the descriptor is the driver's
    __u8 opened;
    __u8 at_end;  // there is no more to read
    __u8 keep;    // work is left, so the descriptor stays open
    __u8 removed;
};

// An NFSv4 ACL, while it is judged.
struct walk_nfs4_acl {
    __u32 size;
    __u32 next;     // in bytes
    __u32 seen;     // a bit for each class and type of entry
    __u32 verdict;  // walk_attributes
    char bytes[WALK_NFS4_BYTES + 32];
};

// Room to look through one file's attributes.
struct walk_attribute_list {
    __u32 found;         // walk_attributes
    __u32 context_name;  // where it is in names
    __u32 nfs4_name;     // likewise, or WALK_LIST_BYTES if there is none
    __u32 last_had_any;
    struct walk_nfs4_acl nfs4_acl;
    char names[WALK_LIST_BYTES + 32];
};

struct walk_window {
    struct walk_request request;
    __s32 parent_fd;    // of the roots
    __u32 descriptors;  // how many more may be open
    __u32 first_test;   // or a walk_verdict
    __u32 root_count;
    __u32 close_count;  // descriptors that the driver is done with
    __s32 closes[WALK_MAX_CLOSES];

    __u32 roots_started;
    __u32 current;  // WALK_NONE at first
    __u32 directory_count;
    __u32 entry_count;
    __u32 name_bytes;
    __u32 text_bytes;
    __u32 seen;  // entries, omitted ones included

    __u64 status[32];  // a struct statx
    // Start no directory after this many entries. A thread that wants work lowers it in mid-run.
    __u32 budget;
    struct walk_filter filter;
    struct walk_directory directories[WALK_MAX_DIRECTORIES];
    struct walk_entry entries[WALK_MAX_ENTRIES];
    char names[WALK_NAME_BYTES + sizeof(struct ac_record)];
    char text[WALK_TEXT_BYTES];
    struct walk_attribute_list attribute_list;
};

extern const struct ac_program walk_program;
extern const struct ac_program remove_program;
