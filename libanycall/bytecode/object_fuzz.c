// For scripts/fuzz: loads its input as an object, and runs it with every call but the two copies.
// The input chooses the arguments, so no call reaches the system: this file has its own table of
// host calls, which only checks that their addresses lie in the window.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "bpf/run.h"
#include "libanycall/bytecode/grant.h"

// Whole pages, so that the guard pages catch an access that gets past the checks.
enum { WINDOW_SIZE = 1 << 20, REQUEST_SIZE = 64 };
static char* window;

static void require_in_window(long address, __u64 size) {
    const __u64 offset = address - (__u64)window;
    if (address != 0 && (offset > WINDOW_SIZE || size > WINDOW_SIZE - offset)) abort();
}

static long check_call(enum anycall_call call, const long* arguments) {
    for (int index = 0; index < ANYCALL_MAX_ARGUMENTS; index++) {
        const enum anycall_argument kind = ac_call_shapes[call].arguments[index];
        const long argument = arguments[index];
        if (kind == ANYCALL_A_NONE && argument != 0) abort();
        if (kind == ANYCALL_A_TEXT && argument != 0) {
            require_in_window(argument, strlen((const char*)argument) + 1);
        }
        if (kind == ANYCALL_A_BYTES_IN || kind == ANYCALL_A_BYTES_OUT) {
            require_in_window(argument, arguments[index + 1] > 0 ? arguments[index + 1] : 0);
        }
    }
    // A descriptor would be examined, and perhaps closed.
    return call == ANYCALL_NR_openat || call == ANYCALL_NR_openat2 ? -ENOENT : 0;
}

#define ANYCALL_CALL(name, ...)                                           \
    static long check_##name(long a, long b, long c, long d, long e) {    \
        return check_call(ANYCALL_NR_##name, (long[]){a, b, c, d, e, 0}); \
    }
#include "kernel/calls.h"

ac_host_call* const ac_host_calls[ANYCALL_CALL_COUNT] = {
#define ANYCALL_CALL(name, ...) check_##name,
#include "kernel/calls.h"
};

long ac_native_regular_openat(int dirfd, const char* path, int flags, bool block_devices,
                              __u64* calls) {
    (void)block_devices, (void)calls;
    return check_openat(dirfd, (long)path, flags, 0, 0);
}

static const char calls[] =
#define ANYCALL_COPY_CALL(name, ...)
#define ANYCALL_CALL(name, ...) #name " "
#include "kernel/calls.h"
    ;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const struct ac_grant grant = {calls, .writes = true, .max_calls = 30, .max_time_ms = 1};
    struct ac_obstacle obstacle = {{0}};
    struct ac_job* job = ac_job_load(data, size, WINDOW_SIZE, &grant, &obstacle);
    if (job) {
        // The input's end is the request as well. An object's header alone is that long.
        window = ac_job_window(job);
        memcpy(window, data + size - REQUEST_SIZE, REQUEST_SIZE);
        if (!ac_job_run(job)) obstacle = *ac_job_obstacle(job);
        ac_job_close(job);
    }
    for (const char* letter = obstacle.cause; *letter; letter++) {
        if (*letter < ' ' || *letter > '~') abort();
    }
    return 0;
}
