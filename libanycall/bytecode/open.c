// Opens a file for a program that has only its window. /proc has the process's memory as a file,
// and its addresses as text. A job on another thread can use any descriptor as soon as it exists,
// so the file system is checked on one that cannot read or write, and that very file is reopened.
#include <linux/magic.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "libanycall/bytecode/machine.h"

// Not errors for the program, but violations. No errno is this large.
enum { IN_PROC = -5000, LACKS_PROC = -5001 };
enum { MAX_HOW_SIZE = 4096 };

struct open_request {
    int kfunc;
    long dirfd;
    const char* path;
    struct open_how how;
    bool block_devices;  // for AC_KFUNC_REGULAR_OPENAT
};

static long read_how(struct open_how* how, const char* bytes, __u64 size) {
    if (size < sizeof *how) return -EINVAL;
    if (size > MAX_HOW_SIZE) return -E2BIG;
    if (!bytes) return -EFAULT;
    for (size_t index = sizeof *how; index < size; index++) {
        if (bytes[index] != 0) return -E2BIG;
    }
    memcpy(how, bytes, sizeof *how);
    return 0;
}

static long read_request(const struct ac_machine* machine, struct open_request* request,
                         const long* arguments) {
    request->dirfd = arguments[0];
    request->path = (const char*)arguments[1];
    if (request->kfunc == ANYCALL_NR_openat2) {
        return read_how(&request->how, (const char*)arguments[2], arguments[3]);
    }
    request->how.flags = (__u32)arguments[2];
    if (request->kfunc == AC_KFUNC_REGULAR_OPENAT) {
        request->block_devices = arguments[3] != 0;
        return arguments[2] & ~(long)ANYCALL_REGULAR_FLAGS ? -EINVAL : 0;
    }
    request->how.mode = arguments[3];
    return ac_allows(&machine->host, ANYCALL_NR_openat, arguments[2]) ? 0 : -EPERM;
}

static long open_with(struct ac_machine* machine, const struct open_request* request, __u64 flags,
                      __u64 mode) {
    if (request->kfunc != ANYCALL_NR_openat2) {
        return AC_OWN_CALL(machine, openat, request->dirfd, request->path, flags, mode);
    }
    const struct open_how how = {flags, mode, request->how.resolve};
    return AC_OWN_CALL(machine, openat2, request->dirfd, request->path, &how, sizeof how);
}

static long check_file_system(struct ac_machine* machine, int fd) {
    struct statfs status;
    const long result = ac_count(&machine->host, fstatfs(fd, &status));
    return result == 0 && status.f_type == PROC_SUPER_MAGIC ? IN_PROC : result;
}

static long check_type(struct ac_machine* machine, const struct open_request* request, int fd) {
    if (request->kfunc != AC_KFUNC_REGULAR_OPENAT) return 0;
    struct stat status;
    const long result = ac_count(&machine->host, fstat(fd, &status));
    if (result < 0) return result;
    const bool is_wanted =
        S_ISREG(status.st_mode) || (request->block_devices && S_ISBLK(status.st_mode));
    return is_wanted ? 0 : -ANYCALL_EFTYPE;
}

static long open_through_link(struct ac_machine* machine, const struct open_request* request,
                              int fd) {
    char link[48];
    snprintf(link, sizeof link, "/proc/thread-self/fd/%d", fd);
    const struct open_request again = {request->kfunc, AT_FDCWD, link};
    // If O_NOFOLLOW has left FD on a symlink, this still gives ELOOP.
    const long result =
        open_with(machine, &again, request->how.flags & ~(__u64)O_NOFOLLOW, request->how.mode);
    struct stat status;
    return result < 0 && ac_count(&machine->host, lstat(link, &status)) < 0 ? LACKS_PROC : result;
}

// Closes HANDLE.
static long reopen(struct ac_machine* machine, const struct open_request* request, int handle) {
    struct ac_held_fd held;
    long result = ac_hold(machine, &held, handle);
    if (result < 0) return result;
    result = check_file_system(machine, handle);
    if (result == 0) result = check_type(machine, request, handle);
    if (result == 0) result = open_through_link(machine, request, handle);
    ac_close_held(machine, &held);
    return result;
}

static long open_outside_proc(struct ac_machine* machine, const struct open_request* request) {
    const __u64 flags = request->how.flags;
    const __u64 mode = request->how.mode;
    // These give a descriptor that cannot read or write, or a new file, which /proc never has.
    if ((flags & O_PATH) || (flags & O_TMPFILE) == O_TMPFILE ||
        (flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL)) {
        return open_with(machine, request, flags, mode);
    }
    const __u64 lookup = O_CLOEXEC | (flags & (O_NOFOLLOW | O_DIRECTORY));
    long handle = open_with(machine, request, O_PATH | lookup, 0);
    if (handle == -ENOENT && (flags & O_CREAT)) {
        const long created = open_with(machine, request, flags | O_EXCL, mode);
        if (created != -EEXIST) return created;
        handle = open_with(machine, request, O_PATH | lookup, 0);
        // A dangling symlink. Linux's access mode 3 allows neither reading nor writing.
        if (handle == -ENOENT) {
            handle = open_with(machine, request,
                               O_ACCMODE | O_CREAT | O_NONBLOCK | O_NOCTTY | lookup, mode);
        }
    }
    return handle < 0 ? handle : reopen(machine, request, (int)handle);
}

bool ac_open_within_window(struct ac_machine* machine, int kfunc,
                           const long arguments[ANYCALL_MAX_ARGUMENTS], long* result) {
    struct open_request request = {kfunc};
    long fd = read_request(machine, &request, arguments);
    if (fd == 0) fd = open_outside_proc(machine, &request);
    // For O_PATH, this is the only check.
    if (fd >= 0 && check_file_system(machine, (int)fd) == IN_PROC) {
        ac_close_unless_held(machine, (int)fd);
        fd = IN_PROC;
    }
    if (fd == IN_PROC) {
        return AC_VIOLATION(machine, "only a trusted program may", "it opens a file in /proc");
    }
    if (fd == LACKS_PROC) {
        return AC_VIOLATION(machine, "mount /proc, or open the file for it",
                            "it opens a file, which cannot be checked without /proc");
    }
    *result = fd;
    return true;
}
