// The calls of a program that has only its window. Each address that it gives is checked with the
// length that the kernel will use, and then replaced with the host's. An address whose length is
// not known here is refused, so a new kernel call is closed until it has a rule.
//
// The host's addresses never enter the window: a structure that holds some is built on the stack.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "libanycall/bytecode/machine.h"

enum { MAX_VECTOR = 16 };
#define UNKNOWN_LENGTH (~0ULL)

// One call on its way to the host.
struct translation {
    const struct ac_run* window;
    bool faults;          // it gives EFAULT, and is not made
    const char* refusal;  // it is a violation, for this reason
    struct anycall_xattr_value value;
    struct msghdr message;
    struct iovec vector[MAX_VECTOR];
};

static void refuse(struct translation* call, const char* reason) {
    if (!call->refusal) call->refusal = reason;
}

// The kit's own calls give AC_NO_ADDRESS when they mean to get EFAULT.
static char* on_host(struct translation* call, __u64 address, __u64 length) {
    const __u64 offset = address - call->window->address;
    if (ac_fits(call->window, offset, length)) return (char*)call->window->window + offset;
    if (address == AC_NO_ADDRESS) {
        call->faults = true;
    } else if (address == 0) {
        call->faults |= length > 0;
    } else {
        refuse(call, "memory outside the window");
    }
    return NULL;
}

static char* optional_on_host(struct translation* call, __u64 address, __u64 length) {
    return address != 0 ? on_host(call, address, length) : NULL;
}

// Leaves *INTO alone if the call is not to be made.
static void copy_in(struct translation* call, __u64 address, void* into, size_t size) {
    const char* from = on_host(call, address, size);
    if (from) memcpy(into, from, size);
}

static char* text_on_host(struct translation* call, __u64 address, bool may_be_null) {
    char* text = may_be_null ? optional_on_host(call, address, 1) : on_host(call, address, 1);
    if (text && !memchr(text, 0, call->window->size - (address - call->window->address))) {
        refuse(call, "text that does not end in the window");
    }
    return text;
}

// The kernel answers a negative length with EINVAL.
static __u64 length_from(long value, enum anycall_argument kind) {
    return kind == ANYCALL_A_INT && value < 0 ? 0 : (__u64)value;
}

static __u64 length_at(struct translation* call, __u64 address) {
    int length = 0;
    copy_in(call, address, &length, sizeof length);
    return length_from(length, ANYCALL_A_INT);
}

// Of an A_ADDRESS that leads to no other address. The arguments after INDEX are still the
// program's.
static __u64 length_of(struct translation* call, int number, const long* arguments, int index) {
    switch (number) {
        case ANYCALL_NR_bind:
        case ANYCALL_NR_connect:
        case ANYCALL_NR_getdents64:
        case ANYCALL_NR_openat2:
            return length_from(arguments[index + 1], ac_call_shapes[number].arguments[index + 1]);
        case ANYCALL_NR_accept4:
        case ANYCALL_NR_getpeername:
        case ANYCALL_NR_getsockname:
            return index == 1 ? length_at(call, arguments[2]) : sizeof(int);
        case ANYCALL_NR_getsockopt: return index == 3 ? length_at(call, arguments[4]) : sizeof(int);
        case ANYCALL_NR_copy_file_range:
        case ANYCALL_NR_sendfile64: return sizeof(__s64);
        case ANYCALL_NR_epoll_ctl: return sizeof(struct epoll_event);
        // These two refuse a signal mask, without reading it.
        case ANYCALL_NR_epoll_pwait:
            return index == 1
                       ? length_from(arguments[2], ANYCALL_A_INT) * sizeof(struct epoll_event)
                       : 0;
        case ANYCALL_NR_ppoll:
            if (index == 0) return arguments[1] * sizeof(struct pollfd);
            return index == 2 ? sizeof(struct timespec) : 0;
        case ANYCALL_NR_newfstatat: return sizeof(struct stat);
        case ANYCALL_NR_statx: return sizeof(struct statx);
        case ANYCALL_NR_utimensat: return 2 * sizeof(struct timespec);
        default: return UNKNOWN_LENGTH;
    }
}

static void* value_on_host(struct translation* call, __u64 address) {
    copy_in(call, address, &call->value, sizeof call->value);
    call->value.address = (__u64)on_host(call, call->value.address, call->value.size);
    return &call->value;
}

static struct iovec* vector_on_host(struct translation* call, __u64 address, __u64 count) {
    if (count > MAX_VECTOR) refuse(call, "more than 16 buffers");
    for (size_t index = 0; index < count && !call->refusal && !call->faults; index++) {
        struct iovec* part = &call->vector[index];
        copy_in(call, address + index * sizeof *part, part, sizeof *part);
        part->iov_base = on_host(call, (__u64)part->iov_base, part->iov_len);
    }
    return call->vector;
}

static void* message_on_host(struct translation* call, __u64 address) {
    struct msghdr* message = &call->message;
    copy_in(call, address, message, sizeof *message);
    // Control messages carry descriptors, and in some protocols addresses.
    if (message->msg_controllen != 0) refuse(call, "a control message");
    message->msg_control = NULL;
    message->msg_name = optional_on_host(call, (__u64)message->msg_name, message->msg_namelen);
    message->msg_iov = vector_on_host(call, (__u64)message->msg_iov, message->msg_iovlen);
    return message;
}

// Its argument is a number or an address, by the command. Some others have signals sent.
static void* fcntl_argument_on_host(struct translation* call, long command, __u64 argument) {
    switch (command) {
        case F_DUPFD:
        case F_DUPFD_CLOEXEC:
        case F_GETFD:
        case F_SETFD:
        case F_GETFL: return (void*)argument;
        case F_SETFL:
            if (argument & O_ASYNC) refuse(call, "a command that needs a trusted grant");
            return (void*)argument;
        case F_GETLK:
        case F_SETLK:
        case F_SETLKW:
        case F_OFD_GETLK:
        case F_OFD_SETLK:
        case F_OFD_SETLKW: return on_host(call, argument, sizeof(struct flock));
        default: refuse(call, "a command that needs a trusted grant"); return NULL;
    }
}

static void return_message(struct translation* call, __u64 address) {
    char* message = on_host(call, address, sizeof call->message);
    if (!message) return;
    memcpy(message + offsetof(struct msghdr, msg_namelen), &call->message.msg_namelen,
           sizeof call->message.msg_namelen);
    memcpy(message + offsetof(struct msghdr, msg_flags), &call->message.msg_flags,
           sizeof call->message.msg_flags);
}

static void* address_on_host(struct translation* call, int number, const long* arguments,
                             int index) {
    const __u64 address = arguments[index];
    switch (number) {
        case ANYCALL_NR_fcntl: return fcntl_argument_on_host(call, arguments[1], address);
        case ANYCALL_NR_getxattrat: return value_on_host(call, address);
        case ANYCALL_NR_readv:
        case ANYCALL_NR_writev:
            return vector_on_host(call, address, length_from(arguments[2], ANYCALL_A_INT));
        case ANYCALL_NR_recvmsg:
        case ANYCALL_NR_sendmsg: return message_on_host(call, address);
        default: break;
    }
    // Most of these may be left out. A null that may not gives EFAULT at its first byte.
    if (address == 0) return NULL;
    return on_host(call, address, length_of(call, number, arguments, index));
}

// A list of the harmless: some other options hold addresses, or count in larger units than bytes.
static bool is_plain_option(long level, long name) {
    if (level == IPPROTO_IPV6) return name == IPV6_V6ONLY;
    if (level == IPPROTO_TCP) return name >= TCP_NODELAY && name <= TCP_KEEPCNT;
    return level == SOL_SOCKET && name >= SO_REUSEADDR && name <= SO_SNDTIMEO;
}

static void translate(struct translation* call, int number, long* arguments) {
    const enum anycall_argument* kinds = ac_call_shapes[number].arguments;
    if ((number == ANYCALL_NR_getsockopt || number == ANYCALL_NR_setsockopt) &&
        !is_plain_option(arguments[1], arguments[2])) {
        refuse(call, "an option that needs a trusted grant");
    }
    for (int index = 0; index < ANYCALL_MAX_ARGUMENTS; index++) {
        long* argument = &arguments[index];
        if (kinds[index] == ANYCALL_A_TEXT) {
            *argument = (long)text_on_host(call, *argument, number == ANYCALL_NR_utimensat);
        } else if (kinds[index] == ANYCALL_A_ADDRESS) {
            *argument = (long)address_on_host(call, number, arguments, index);
        } else if (kinds[index] == ANYCALL_A_BYTES_IN || kinds[index] == ANYCALL_A_BYTES_OUT) {
            const __u64 length = index + 1 < ANYCALL_MAX_ARGUMENTS
                                     ? length_from(argument[1], kinds[index + 1])
                                     : UNKNOWN_LENGTH;
            *argument = (long)on_host(call, *argument, length);
        }
    }
}

bool ac_call_within_window(struct ac_machine* machine, int kfunc,
                           long arguments[ANYCALL_MAX_ARGUMENTS], long* result) {
    const int number = ac_call_of(kfunc);
    const __u64 message = arguments[1];
    struct translation call = {.window = &machine->host};
    translate(&call, number, arguments);
    if (call.refusal) {
        return AC_VIOLATION(machine, "correct the program", "it calls %s with %s",
                            ac_call_shapes[number].name, call.refusal);
    }
    *result = -EFAULT;
    if (call.faults) return true;
    if (!ac_call_with_checked_descriptors(machine, kfunc, arguments, result)) return false;
    if (number == ANYCALL_NR_recvmsg && *result >= 0) return_message(&call, message);
    return true;
}
