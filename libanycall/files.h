// Ready-made AnyCalls. `anycall load` registers their programs, so they need no eBPF of yours.
//
// Each takes a job that was opened for its own program, and returns -EINVAL for another. It
// returns -ECANCELED if ac_job_run fails, and that is then the result of each item not done.
#pragma once

#include <sys/types.h>

#include <linux/stat.h>

#include "libanycall/job.h"

extern const struct ac_program readdirplus_program;
extern const struct ac_program vector_close_program;
extern const struct ac_program vector_open_program;
extern const struct ac_program vector_stat_program;

#ifdef __cplusplus
extern "C" {
#endif

// These three are openat, close and statx for COUNT items, in order. They return 0, and leave each
// item's result or negative errno in FDS or RESULTS.
int ac_vector_open(struct ac_job* job, int dirfd, const char* const* paths, size_t count, int flags,
                   mode_t mode, int* fds);
int ac_vector_close(struct ac_job* job, const int* fds, size_t count, int* results);
int ac_vector_stat(struct ac_job* job, int dirfd, const char* const* paths, size_t count, int flags,
                   unsigned mask, struct statx* statuses, int* results);

struct ac_entry {
    char name[256];
    int result;           // 0, the negative errno of its statx, or -ENAMETOOLONG if name is cut
    struct statx status;  // of the entry itself: STATX_BASIC_STATS, and STATX_BTIME if it has one
    // FUSE allows names of 4,095 bytes. This one is never cut, and lasts until the job's next use.
    const char* whole_name;
};

enum { AC_LEAST_ENTRIES = 44 };

// Reads on in the open directory, and describes each entry but . and .. ROOM is AC_LEAST_ENTRIES or
// more. Returns how many it gave, 0 at the end, or a negative errno. After -ECANCELED, entries may
// have been passed over: rewind the directory.
ssize_t ac_readdirplus(struct ac_job* job, int fd, struct ac_entry* entries, size_t room);

#ifdef __cplusplus
}
#endif
