// SPDX-License-Identifier: GPL-2.0 OR MIT
// The table of host calls: what each line of kernel/calls.h is outside the kernel. A call is the
// system call of its name, unless make_call has a case for it.
#include <linux/openat2.h>
#include <sys/xattr.h>

#include "bpf/run.h"
#include "libanycall/host_private.h"
#include "libanycall/host_status.h"

#ifndef SYS_fchmodat2
#define SYS_fchmodat2 AC_SYS_FCHMODAT2
#endif
#ifndef SYS_getxattrat
#define SYS_getxattrat AC_SYS_GETXATTRAT
#define SYS_listxattrat AC_SYS_LISTXATTRAT
#endif
#ifndef SYS_sendfile64
#define SYS_sendfile64 SYS_sendfile
#endif

static const short system_call_numbers[ANYCALL_CALL_COUNT] = {
#define ANYCALL_COPY_CALL(name, ...) -1,
#define ANYCALL_CALL(name, ...) SYS_##name,
#include "kernel/calls.h"
};

bool ac_missing_calls[ANYCALL_CALL_COUNT];

void ac_probe_call(enum anycall_call call) {
    if (syscall(system_call_numbers[call], -1L, 0L, 0L, 0L, 0L, 0L) < 0 &&
        ac_may_be_refusal(errno)) {
        __atomic_store_n(&ac_missing_calls[call], true, __ATOMIC_RELAXED);
    }
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): a call's arguments are numbers
static void* pointer(long address) { return (void*)address; }

// The older ways read and write arguments themselves, where the kernel would give EFAULT.
static bool is_address(long address) { return address != 0 && (__u64)address != AC_NO_ADDRESS; }

static bool asks_for_beneath(long address, long size) {
    const struct open_how* how = pointer(address);
    return is_address(address) && size == sizeof *how && how->flags == AC_BENEATH_FLAGS &&
           how->mode == 0 && how->resolve == AC_BENEATH_RESOLVE;
}

// ac_native_xattr takes only a file's name, so the other cases are settled here.
static long xattr_at(int dirfd, long address, int flags, const char* name, void* into, __u32 size) {
    if (flags & ~(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH)) return ac_fail_with(EINVAL);
    if (!is_address(address)) return ac_fail_with(EFAULT);
    const char* path = pointer(address);
    if (*path != '\0') {
        return ac_native_xattr(dirfd, path, flags & AT_SYMLINK_NOFOLLOW, name, into, size);
    }
    if (!(flags & AT_EMPTY_PATH)) return ac_fail_with(ENOENT);
    return name ? fgetxattr(dirfd, name, into, size) : flistxattr(dirfd, into, size);
}

static long get_xattr_at(int dirfd, long path, int flags, long name, long arguments) {
    if (!is_address(name) || !is_address(arguments)) return ac_fail_with(EFAULT);
    const struct anycall_xattr_value* value = pointer(arguments);
    if (value->flags != 0) return ac_fail_with(EINVAL);
    return xattr_at(dirfd, path, flags, pointer(name), pointer((long)value->address), value->size);
}

// Fails with -1 and errno. CALL is a constant, so each entry keeps only its own case.
AC_INLINE long make_call(enum anycall_call call, long a, long b, long c, long d, long e) {
    if (ANYCALL_HAS_REFUSED_ARGUMENT(call, b, d, e)) return ac_fail_with(EINVAL);
    switch (call) {
        case ANYCALL_NR_copy_from_caller: return ac_copy_if_readable(pointer(a), pointer(b), c);
        case ANYCALL_NR_copy_to_caller: return ac_copy_if_writable(pointer(a), pointer(b), c);
        case ANYCALL_NR_fchmodat2:
            if ((int)d == 0) return syscall(SYS_fchmodat, a, b, c);
            if ((int)d != AT_SYMLINK_NOFOLLOW) break;
            return ac_native_lchmodat((int)a, pointer(b), (mode_t)c);
        case ANYCALL_NR_getxattrat: return get_xattr_at((int)a, b, (int)c, d, e);
        case ANYCALL_NR_listxattrat: return xattr_at((int)a, b, (int)c, NULL, pointer(d), (__u32)e);
        case ANYCALL_NR_openat2:
            if (!is_address(b) || !asks_for_beneath(c, d)) break;
            return ac_native_open_beneath((int)a, pointer(b));
        case ANYCALL_NR_statx:
            if (!is_address(e)) break;
            return ac_host_statx((int)a, pointer(b), (int)c, (unsigned)d, pointer(e));
        default: break;
    }
    return syscall(system_call_numbers[call], a, b, c, d, e, 0L);
}

#define ANYCALL_CALL(name, ...)                                          \
    static long host_##name(long a, long b, long c, long d, long e) {    \
        const long result = make_call(ANYCALL_NR_##name, a, b, c, d, e); \
        return result < 0 ? -errno : result;                             \
    }
#include "kernel/calls.h"

ac_host_call* const ac_host_calls[ANYCALL_CALL_COUNT] = {
#define ANYCALL_CALL(name, ...) host_##name,
#include "kernel/calls.h"
};
