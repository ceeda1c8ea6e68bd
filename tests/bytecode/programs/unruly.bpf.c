// SPDX-License-Identifier: GPL-2.0 OR MIT
// What no verifier would pass. The tests find each act's line by its comment.
#include "bpf/anycall.h"

#include "tests/bytecode/programs/unruly.h"

static const char constant[] = "constant";

// NOLINTNEXTLINE(misc-no-recursion)
__attribute__((noinline)) static long recurse(long depth) {
    volatile long kept = depth;
    if (depth == 0) return 0;
    const long below = recurse(depth - 1);  // recurse
    return below + kept;
}

AC_INLINE int step(struct ac_run* run, struct unruly_window* window) {
    volatile char* bytes = (char*)window;
    const long number = window->number;
    switch (window->act) {
        case UNRULY_READ: window->result = (__u8)bytes[number]; break;                // read
        case UNRULY_WRITE: bytes[number] = 1; break;                                  // write
        case UNRULY_CHANGE_CONSTANT: *(short*)ac_opaque((__u64)constant) = 1; break;  // constant
        case UNRULY_SPIN:
            while (*bytes == UNRULY_SPIN) continue;  // spin
            break;
        case UNRULY_NEVER_FINISH: return AC_NEXT;
        case UNRULY_ALWAYS_AGAIN: return AC_AGAIN;
        case UNRULY_RECURSE: window->result = recurse(number); break;
        case UNRULY_CALL:
            window->result = ac_getpid(run);  // getpid
            return --window->number > 0 ? AC_NEXT : AC_DONE;
        case UNRULY_OPEN:
            window->result = ac_openat(run, AT_FDCWD, window->path, (int)number, 0600);  // open
            break;
        case UNRULY_FUSED_OPEN: {
            // With a mode in the register that this kfunc does not take.
            long (*const open_with_mode)(int, __u64, int, int) = (void*)anycall_fused_openat;
            window->result = open_with_mode(AT_FDCWD, ac_address(run, window->path), O_CREAT, 0700);
            break;
        }
        default:
            window->addresses[0] = (__u64)window;
            window->addresses[1] = run->address;
            window->addresses[2] = (__u64)run;
            window->addresses[3] = (__u64)constant;
    }
    return AC_DONE;
}

AC_WRITES_WITH(getpid, openat)
AC_PROGRAM(unruly, struct unruly_window, step)
