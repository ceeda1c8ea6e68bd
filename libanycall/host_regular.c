// SPDX-License-Identifier: GPL-2.0 OR MIT
// Opens a file only if it is regular. Opening a FIFO releases a writer that waits for a reader,
// and opening a device runs its driver.
//
// Where openat2 has OPENAT2_REGULAR, that is one call. Elsewhere it is four: an O_PATH descriptor,
// which opens nothing, tells the type, and the file is opened through its link in /proc. Either way
// no other file can take its place between the test and the open. Only with neither is the name
// looked up twice.
//
// The functions return a descriptor or a negative errno, and add their system calls to *CALLS.
// Like a program's other calls they bypass libc, or ThreadSanitizer would see opens and no closes.
#include <linux/openat2.h>

#include "bpf/run.h"
#include "libanycall/host_private.h"

static long counted(long result, __u64* calls) {
    ++*calls;
    return result < 0 ? -errno : result;
}

static long openat2_regular(int dirfd, const char* path, int flags, __u64* calls) {
    const struct open_how how = {(unsigned)flags | AC_OPENAT2_REGULAR, 0, 0};
    return counted(syscall(SYS_openat2, dirfd, path, &how, sizeof how), calls);
}

// An emulator may drop a flag that it does not know, so the flag must be seen to work.
static long probe_openat2_regular(void) {
    __u64 uncounted = 0;
    const long result = openat2_regular(AT_FDCWD, "/", O_RDONLY | O_CLOEXEC, &uncounted);
    if (result >= 0) syscall(SYS_close, result);
    return result >= 0 ? -EINVAL : result;
}

// Only the kernel's own answer is remembered: an EPERM may be for this thread, or for this once.
bool ac_has_openat2_regular(void) {
    static long known;
    long answer = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (answer == 0) {
        answer = probe_openat2_regular();
        if (answer == -ANYCALL_EFTYPE || answer == -EINVAL || answer == -ENOSYS) {
            __atomic_store_n(&known, answer, __ATOMIC_RELAXED);
        }
    }
    return answer == -ANYCALL_EFTYPE;
}

// Returns 0 if the file may be opened.
static long check_type(int fd, bool block_devices, __u64* calls) {
    struct statx status;
    const long result = counted(ac_native_statx(fd, "", AT_EMPTY_PATH, STATX_TYPE, &status), calls);
    if (result < 0) return result;
    const bool wanted = S_ISREG(status.stx_mode) || (block_devices && S_ISBLK(status.stx_mode));
    return wanted ? 0 : -ANYCALL_EFTYPE;
}

// If another file has taken the name since it was tested, this at least does not read it.
static long reopen_by_name(int dirfd, const char* path, int flags, bool block_devices,
                           __u64* calls) {
    const long fd = counted(syscall(SYS_openat, dirfd, path, flags), calls);
    const long refusal = fd < 0 ? 0 : check_type((int)fd, block_devices, calls);
    if (refusal == 0) return fd;
    counted(syscall(SYS_close, fd), calls);
    return refusal;
}

#define THREAD_FDS "/proc/thread-self/fd/"
enum { MAX_DIGITS = 10 };

// Into zeroed room. snprintf would be a third of a search's instructions.
static void write_decimal(char* into, unsigned number) {
    for (unsigned rest = number; rest >= 10; rest /= 10) into++;
    for (; number >= 10; number /= 10) *into-- = (char)('0' + number % 10);
    *into = (char)('0' + number);
}

static long open_through_proc(int dirfd, const char* path, int flags, bool block_devices,
                              __u64* calls) {
    const long handle = counted(syscall(SYS_openat, dirfd, path, O_PATH | O_CLOEXEC), calls);
    if (handle < 0) return handle;
    long result = check_type((int)handle, block_devices, calls);
    bool has_proc = true;
    if (result == 0) {
        char link[sizeof THREAD_FDS + MAX_DIGITS] = THREAD_FDS;
        write_decimal(&link[sizeof THREAD_FDS - 1], (unsigned)handle);
        result = counted(syscall(SYS_openat, AT_FDCWD, link, flags), calls);
        // Whether an error is the file's, or that of the way to it.
        struct stat status;
        if (result < 0) has_proc = counted(lstat(link, &status), calls) == 0;
    }
    counted(syscall(SYS_close, handle), calls);
    return has_proc ? result : reopen_by_name(dirfd, path, flags, block_devices, calls);
}

long ac_native_regular_openat(int dirfd, const char* path, int flags, bool block_devices,
                              __u64* calls) {
    if ((flags & ~ANYCALL_REGULAR_FLAGS) != 0) return -EINVAL;
    if (ac_has_openat2_regular()) {
        const long result = openat2_regular(dirfd, path, flags, calls);
        const bool refused = (result == -EPERM || result == -ENOSYS || result == -EINVAL) &&
                             probe_openat2_regular() != -ANYCALL_EFTYPE;
        if (!refused && !(block_devices && result == -ANYCALL_EFTYPE)) return result;
    }
    return open_through_proc(dirfd, path, flags, block_devices, calls);
}
