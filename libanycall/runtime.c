// A job holds the device only for one ioctl at a time, and never while it is idle. So after a
// fall-back the device closes promptly, and takes the pins of all the windows with it.
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "libanycall/runtime_private.h"

struct ac_runtime {
    bool demanded;
    _Atomic __u64 transitions;
    _Atomic __u64 kernel_calls;

    pthread_mutex_t mutex;  // for the rest
    bool tried;
    bool in_kernel;
    int device;  // open while the runtime is in the kernel, or has holders
    bool owns_device;
    unsigned holders;
    struct ac_obstacle obstacle;  // why it is not in the kernel
};

struct ac_runtime* ac_runtime_create(bool demanded) {
    struct ac_runtime* runtime = malloc(sizeof *runtime);
    if (!runtime) return NULL;
    *runtime = (struct ac_runtime){.demanded = demanded,
                                   .mutex = PTHREAD_MUTEX_INITIALIZER,
                                   .device = -1,
                                   .obstacle = {"a native mode was asked for", "ask for auto"}};
    return runtime;
}

void ac_runtime_destroy(struct ac_runtime* runtime) {
    if (!runtime) return;
    if (runtime->in_kernel && runtime->owns_device) close(runtime->device);
    pthread_mutex_destroy(&runtime->mutex);
    free(runtime);
}

bool ac_runtime_is_demanded(const struct ac_runtime* runtime) { return runtime->demanded; }

bool ac_runtime_begin_try(struct ac_runtime* runtime) {
    pthread_mutex_lock(&runtime->mutex);
    const bool is_first = !runtime->tried;
    runtime->tried = true;
    pthread_mutex_unlock(&runtime->mutex);
    return is_first;
}

void ac_runtime_end_try(struct ac_runtime* runtime, int device,
                        const struct ac_obstacle* obstacle) {
    pthread_mutex_lock(&runtime->mutex);
    runtime->device = device;
    runtime->in_kernel = runtime->owns_device = device >= 0;
    if (device < 0) runtime->obstacle = *obstacle;
    pthread_mutex_unlock(&runtime->mutex);
}

bool ac_runtime_is_in_kernel(struct ac_runtime* runtime, struct ac_obstacle* obstacle) {
    if (ac_runtime_hold_device(runtime, obstacle) < 0) return false;
    ac_runtime_release_device(runtime);
    return true;
}

int ac_runtime_hold_device(struct ac_runtime* runtime, struct ac_obstacle* obstacle) {
    pthread_mutex_lock(&runtime->mutex);
    const int device = runtime->in_kernel ? runtime->device : -1;
    if (device >= 0) {
        runtime->holders++;
    } else {
        *obstacle = runtime->obstacle;
    }
    pthread_mutex_unlock(&runtime->mutex);
    return device;
}

void ac_runtime_release_device(struct ac_runtime* runtime) {
    pthread_mutex_lock(&runtime->mutex);
    const bool is_last = --runtime->holders == 0 && !runtime->in_kernel && runtime->owns_device;
    pthread_mutex_unlock(&runtime->mutex);
    if (is_last) close(runtime->device);
}

void ac_runtime_fall_back(struct ac_runtime* runtime, const struct ac_obstacle* obstacle) {
    pthread_mutex_lock(&runtime->mutex);
    if (runtime->in_kernel) runtime->obstacle = *obstacle;
    runtime->in_kernel = false;
    pthread_mutex_unlock(&runtime->mutex);
}

void ac_runtime_disown_device(struct ac_runtime* runtime) {
    pthread_mutex_lock(&runtime->mutex);
    runtime->owns_device = false;
    pthread_mutex_unlock(&runtime->mutex);
}

void ac_runtime_move_device_aside(struct ac_runtime* runtime) {
    // Just under the usual limit: a higher number would make the kernel's table large.
    enum { USUAL_LIMIT = 1024, ROOM = 32 };
    const int limit = getdtablesize() < USUAL_LIMIT ? getdtablesize() : USUAL_LIMIT;
    const int moved =
        runtime->in_kernel ? fcntl(runtime->device, F_DUPFD_CLOEXEC, limit - ROOM) : -1;
    if (moved < 0) return;
    close(runtime->device);
    runtime->device = moved;
}

struct ac_counts ac_runtime_counts(const struct ac_runtime* runtime) {
    return (struct ac_counts){runtime->transitions, runtime->kernel_calls};
}

void ac_runtime_add_counts(struct ac_runtime* runtime, struct ac_counts counts) {
    runtime->transitions += counts.transitions;
    runtime->kernel_calls += counts.kernel_calls;
}
