// The calls of a program that has only its window, once their addresses are the host's. Some
// descriptors lead to the process's memory too, so the calls that make or use those have rules.
#include "libanycall/bytecode/machine.h"

static bool use_own_set(struct ac_machine* machine, int call, long* fd) {
    if (*fd < 0) return true;
    *fd = ac_epoll_held_fd(machine, *fd);
    return *fd >= 0 || AC_VIOLATION(machine, "let the program create a set of its own",
                                    "it calls %s on a descriptor that is not its own epoll set",
                                    ac_call_shapes[call].name);
}

bool ac_call_with_checked_descriptors(struct ac_machine* machine, int kfunc,
                                      long arguments[ANYCALL_MAX_ARGUMENTS], long* result) {
    const int call = ac_call_of(kfunc);
    switch (call) {
        case ANYCALL_NR_openat:
        case ANYCALL_NR_openat2: return ac_open_within_window(machine, kfunc, arguments, result);
        case ANYCALL_NR_close:
            ac_epoll_forget(machine, arguments[0]);
            *result = ac_close_unless_held(machine, (int)arguments[0]);
            return true;
        case ANYCALL_NR_epoll_create1:
            *result = ac_epoll_create(machine, arguments[0]);
            return true;
        case ANYCALL_NR_epoll_ctl:
        case ANYCALL_NR_epoll_pwait:
            if (!use_own_set(machine, call, &arguments[0])) return false;
            break;
        case ANYCALL_NR_fcntl:
            if (arguments[1] != F_DUPFD && arguments[1] != F_DUPFD_CLOEXEC) break;
            if (ac_epoll_held_fd(machine, arguments[0]) < 0) break;
            *result = ac_epoll_duplicate(machine, arguments[0], arguments[1], arguments[2]);
            return true;
        default: break;
    }
    *result = ac_call_with_host_addresses(machine, kfunc, arguments);
    return true;
}
