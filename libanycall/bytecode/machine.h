// Runs a program's eBPF object in this process, for one job.
//
// The object may be hostile. link.c and check.c settle what can be known before it runs. After
// that, interpreter.c checks each access to memory, kfuncs.c each call, addresses.c what a call
// points to, descriptors.c what it opens or polls, and budget.c the time. The program holds only
// made-up addresses, and its return addresses and saved registers lie on the host's stack, out of
// its reach.
#pragma once

#include <sys/queue.h>

#include "bpf/run.h"
#include "libanycall/bytecode/code.h"
#include "libanycall/bytecode/grant.h"

#pragma GCC visibility push(hidden)

struct ac_memory {
    char* bytes;
    __u32 readable, writable;  // how many
};

struct ac_budget {
    __s64 fuel;  // instructions until the next look at the clock
    __u64 calls;
    __u64 deadline;  // in the thread's CPU time; 0 before the first look
};

// A descriptor of the interpreter's own, which no program that has only its window can close.
struct ac_held_fd {
    int fd;
    LIST_ENTRY(ac_held_fd) link;
};

struct ac_machine {
    struct ac_code code;
    struct ac_rights rights;
    struct ac_memory segments[AC_SEGMENT_COUNT];
    // For ac_call_host. Its address is the window's, as the program's calls must give it.
    struct ac_run host;
    struct ac_budget budget;
    LIST_HEAD(, ac_epoll_set) epoll_sets;
    __u32 epoll_set_count;
    __u32 index;  // of the instruction that a violation would name
    struct ac_obstacle* obstacle;
    struct anycall_context context;
    __u64 stack[(size_t)AC_MAX_FRAMES * AC_FRAME_SIZE / sizeof(__u64)];
};

// machine.c. OBJECT and WINDOW must outlive the machine. Null, with the reason, if it is refused.
struct ac_machine* ac_machine_create(struct ac_span object, void* window, size_t window_size,
                                     const struct ac_grant* grant, struct ac_obstacle* obstacle);
// Takes null too.
void ac_machine_destroy(struct ac_machine* machine);
// Until the program is done, or a violation ends it. Adds to *counts.
bool ac_machine_run(struct ac_machine* machine, struct ac_counts* counts,
                    struct ac_obstacle* obstacle);

// The rest is for the machine's own files. A function that returns false has reported a violation.
#define AC_VIOLATION(machine, remedy, ...) \
    ac_refuse_at(&(machine)->code, (machine)->index, (machine)->obstacle, remedy, __VA_ARGS__)

// interpreter.c. Calls the function at START, with DEPTH frames beneath it.
bool ac_interpret(struct ac_machine* machine, __u32 start, unsigned depth,
                  const __u64 arguments[ANYCALL_MAX_ARGUMENTS], __u64* result);

// kfuncs.c
bool ac_call_kfunc(struct ac_machine* machine, int kfunc,
                   const __u64 arguments[ANYCALL_MAX_ARGUMENTS], __u64* result);

// addresses.c. Makes a granted call for a program that has only its window.
bool ac_call_within_window(struct ac_machine* machine, int kfunc,
                           long arguments[ANYCALL_MAX_ARGUMENTS], long* result);
// kfuncs.c. Makes a granted call whose addresses are the host's.
long ac_call_with_host_addresses(struct ac_machine* machine, int kfunc,
                                 const long arguments[ANYCALL_MAX_ARGUMENTS]);

// descriptors.c. The step between those two.
bool ac_call_with_checked_descriptors(struct ac_machine* machine, int kfunc,
                                      long arguments[ANYCALL_MAX_ARGUMENTS], long* result);

// Counts and makes a call that the interpreter needs, whether or not the program was granted it.
#define AC_OWN_CALL(machine, name, ...) \
    ac_call_unchecked(machine, ANYCALL_NR_##name, AC_FIVE(__VA_ARGS__, 0, 0, 0, 0, 0))
static inline long ac_call_unchecked(struct ac_machine* machine, enum anycall_call call, long a,
                                     long b, long c, long d, long e) {
    machine->host.calls++;
    return ac_host_calls[call](a, b, c, d, e);
}

// open.c. For each kind of open. The addresses are the host's.
bool ac_open_within_window(struct ac_machine* machine, int kfunc,
                           const long arguments[ANYCALL_MAX_ARGUMENTS], long* result);

// epoll.c. Each FD is a number that the program knows.
long ac_epoll_create(struct ac_machine* machine, long flags);
// The descriptor on which to make a call, or -1 if FD is not a set of this job.
int ac_epoll_held_fd(const struct ac_machine* machine, long fd);
// fcntl's F_DUPFD or F_DUPFD_CLOEXEC, for a set of this job.
long ac_epoll_duplicate(struct ac_machine* machine, long fd, long command, long min_fd);
// These leave the program's numbers open.
void ac_epoll_forget(struct ac_machine* machine, long fd);
void ac_epoll_forget_all(struct ac_machine* machine);

// held.c. The first three return the held descriptor, or a negative errno. Another job may have
// replaced FD before ac_hold, so check the file afterwards.
long ac_hold(struct ac_machine* machine, struct ac_held_fd* held, int fd);
long ac_hold_new_epoll(struct ac_machine* machine, struct ac_held_fd* held);
long ac_hold_duplicate(struct ac_machine* machine, struct ac_held_fd* held, int fd);
void ac_close_held(struct ac_machine* machine, struct ac_held_fd* held);
// A held descriptor gives EBADF.
long ac_close_unless_held(struct ac_machine* machine, int fd);

// budget.c
void ac_budget_renew(struct ac_machine* machine);
// Once the fuel has run out: gives more, if there is time left.
bool ac_budget_refuel(struct ac_machine* machine);
bool ac_budget_charge_call(struct ac_machine* machine);
// A copy from or to the caller takes time, but does not count as a call.
void ac_budget_charge_copy(struct ac_machine* machine, __u32 size);

#pragma GCC visibility pop
