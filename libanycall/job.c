#include "libanycall/job.h"

#include <stdlib.h>
#include <unistd.h>

#include "libanycall/bytecode/machine.h"
#include "libanycall/bytecode/object_file.h"
#include "libanycall/cancellation.h"
#include "libanycall/mode_names.h"
#include "libanycall/obstacle.h"
#include "libanycall/runtime_private.h"

struct ac_job {
    struct ac_runtime* runtime;
    const struct ac_program* program;
    void* window;
    size_t size;
    __u32 pinned;  // the window's number, or 0 while the job is native
    bool owns_runtime;
    struct ac_machine* machine;  // in AC_BYTECODE
    char* object;                // if the job was loaded from one
    struct ac_counts counts;
    struct ac_obstacle obstacle;
};

// One setting serves the tools and the library, so all of the tools' modes have a meaning here.
bool ac_mode_from_environment(enum ac_mode* mode, struct ac_obstacle* obstacle) {
    const char* name = secure_getenv("ANYCALL_MODE");
    const int found = ac_find_mode(name && *name ? name : "auto");
    if (found < 0) {
        return ac_refuse(obstacle, "set it to auto, anycall, burst or bytecode",
                         "ANYCALL_MODE names no mode");
    }
    *mode = ac_mode_names[found].in_library;
    return true;
}

static void clear_obstacle(struct ac_job* job) {
    job->obstacle.cause[0] = job->obstacle.remedy[0] = '\0';
}

static bool pin(struct ac_job* job, int device) {
    if (job->pinned == 0) {
        job->pinned = ac_device_pin(device, job->window, job->size, job->program, &job->obstacle);
    }
    return job->pinned != 0;
}

// A child may still hold the descriptor, so closing it might not unpin the window.
static void unpin(struct ac_job* job, int device) {
    if (job->pinned != 0 && !ac_device_unpin(device, job->pinned))
        ac_runtime_disown_device(job->runtime);
    job->pinned = 0;
}

// The runtime's device, to be released, or -1 if the job is native from now on.
static int hold_device(struct ac_job* job) {
    clear_obstacle(job);
    const int device = ac_runtime_hold_device(job->runtime, &job->obstacle);
    if (device < 0) job->pinned = 0;
    return device;
}

// After the module has refused the job. Where the kernel was demanded, the job may try again.
static void fall_back(struct ac_job* job, int device) {
    if (ac_runtime_is_demanded(job->runtime)) return;
    unpin(job, device);
    ac_runtime_fall_back(job->runtime, &job->obstacle);
}

// One transition, by RUN. Returns an ac_status, or -1 if the kernel cannot be had.
static int run_in_kernel(struct ac_job* job, __typeof__(ac_device_run)* run,
                         struct ac_counts* counts) {
    const int device = hold_device(job);
    if (device < 0) return -1;
    const int status =
        pin(job, device) ? run(device, job->program, job->pinned, counts, &job->obstacle) : -1;
    if (status < 0) fall_back(job, device);
    ac_runtime_release_device(job->runtime);
    return status;
}

static struct ac_job* create(struct ac_runtime* runtime, const struct ac_program* program,
                             size_t size) {
    struct ac_job* job = malloc(sizeof *job);
    void* window = job ? ac_window_map(&size) : NULL;
    if (!window) {
        free(job);
        return NULL;
    }
    *job = (struct ac_job){runtime, program, window, size};
    return job;
}

struct ac_job* ac_job_create(struct ac_runtime* runtime, const struct ac_program* program) {
    return create(runtime, program, program->window_size);
}

static struct ac_job* create_with_runtime(bool demanded, const struct ac_program* program,
                                          size_t size, struct ac_obstacle* obstacle) {
    struct ac_runtime* runtime = ac_runtime_create(demanded);
    struct ac_job* job = runtime ? create(runtime, program, size) : NULL;
    if (!job) {
        ac_runtime_destroy(runtime);
        ac_refuse(obstacle, "free some", "there is no memory for a window");
        return NULL;
    }
    job->owns_runtime = true;
    return job;
}

static struct ac_job* close_with_reason(struct ac_job* job, struct ac_obstacle* obstacle) {
    *obstacle = job->obstacle;
    ac_job_close(job);
    return NULL;
}

static bool check_window_size(size_t size, struct ac_obstacle* obstacle) {
    return (size > 0 && size <= ANYCALL_MAX_WINDOW) ||
           ac_refuse(obstacle, "change its layout", "a window has from 1 byte to %u MiB, not %zu",
                     ANYCALL_MAX_WINDOW >> 20, size);
}

bool ac_job_use_bytecode(struct ac_job* job) {
    if (job->machine) return true;
    const struct ac_program* program = job->program;
    if (!program->bytecode) {
        return ac_refuse(&job->obstacle, "build it with clang and libbpf's headers",
                         "the program '%s' was built without its bytecode", program->name);
    }
    if (!check_window_size(program->window_size, &job->obstacle)) return false;
    const struct ac_span object = {program->bytecode, program->bytecode_end - program->bytecode};
    job->machine = ac_machine_create(object, job->window, program->window_size,
                                     &(struct ac_grant){.trusted = true}, &job->obstacle);
    return job->machine != NULL;
}

// Takes over OBJECT, which is null if it could not be had.
static struct ac_job* load(char* object, size_t object_size, size_t window_size,
                           const struct ac_grant* grant, struct ac_obstacle* obstacle) {
    struct ac_job* job = object && check_window_size(window_size, obstacle)
                             ? create_with_runtime(false, NULL, window_size, obstacle)
                             : NULL;
    if (!job) {
        free(object);
        return NULL;
    }
    job->object = object;
    static const struct ac_grant no_calls;
    if (!grant) grant = &no_calls;
    job->machine = ac_machine_create((struct ac_span){object, object_size}, job->window,
                                     window_size, grant, &job->obstacle);
    return job->machine ? job : close_with_reason(job, obstacle);
}

struct ac_job* ac_job_load(const void* object, size_t object_size, size_t window_size,
                           const struct ac_grant* grant, struct ac_obstacle* obstacle) {
    return load(ac_copy_object(object, object_size, obstacle), object_size, window_size, grant,
                obstacle);
}

struct ac_job* ac_job_load_file(const char* path, size_t window_size, const struct ac_grant* grant,
                                struct ac_obstacle* obstacle) {
    size_t size = 0;
    char* object = ac_read_object(path, &size, obstacle);
    return load(object, size, window_size, grant, obstacle);
}

bool ac_runtime_enter_kernel(struct ac_runtime* runtime, struct ac_job* first,
                             const struct ac_program* const* programs, size_t count) {
    struct ac_obstacle* obstacle = &first->obstacle;
    if (!ac_runtime_begin_try(runtime)) {
        return ac_refuse(obstacle, "create another runtime", "the runtime has had its try");
    }
    clear_obstacle(first);
    const int device = ac_device_open(obstacle);
    bool works =
        device >= 0 && ac_device_check_caller(device, ac_runtime_is_demanded(runtime), obstacle);
    for (size_t index = 0; works && index < count; index++) {
        works = ac_device_check_program(device, programs[index], obstacle);
    }
    works = works && pin(first, device);
    if (!works && device >= 0) close(device);
    ac_runtime_end_try(runtime, works ? device : -1, obstacle);
    return works;
}

bool ac_job_prepare(struct ac_job* job, enum ac_need need) {
    if (job->machine) return true;
    const bool may_be_native = !ac_runtime_is_demanded(job->runtime);
    const int device = hold_device(job);
    if (device < 0) return may_be_native;
    const bool pinned = pin(job, device);
    if (!pinned && need == AC_NEEDED) fall_back(job, device);
    ac_runtime_release_device(job->runtime);
    return pinned || (need == AC_NEEDED && may_be_native);
}

struct ac_job* ac_job_open(const struct ac_program* program, enum ac_mode mode,
                           struct ac_obstacle* obstacle) {
    if (mode == AC_AUTO && !ac_mode_from_environment(&mode, obstacle)) return NULL;
    struct ac_job* job =
        create_with_runtime(mode == AC_KERNEL, program, program->window_size, obstacle);
    if (!job) return NULL;
    if (mode == AC_AUTO || mode == AC_KERNEL) ac_runtime_enter_kernel(job->runtime, job, NULL, 0);
    const bool is_ready =
        mode == AC_BYTECODE ? ac_job_use_bytecode(job) : ac_job_prepare(job, AC_NEEDED);
    return is_ready ? job : close_with_reason(job, obstacle);
}

void ac_job_close(struct ac_job* job) {
    if (!job) return;
    const int device = job->pinned != 0 ? hold_device(job) : -1;
    if (device >= 0) {
        unpin(job, device);
        ac_runtime_release_device(job->runtime);
    }
    if (job->owns_runtime) ac_runtime_destroy(job->runtime);
    ac_machine_destroy(job->machine);
    free(job->object);
    ac_window_unmap(job->window, job->size);
    free(job);
}

static bool run_to_end(struct ac_job* job, struct ac_counts* counts) {
    if (job->machine) {
        clear_obstacle(job);
        return ac_machine_run(job->machine, counts, &job->obstacle);
    }
    int status = AC_AGAIN;
    while (status == AC_AGAIN) status = run_in_kernel(job, ac_device_run, counts);
    if (status == AC_DONE) return true;
    if (ac_runtime_is_demanded(job->runtime)) return false;
    ac_run_natively(job->program, job->window, counts);
    return true;
}

static void add_counts(struct ac_job* job, struct ac_counts counts) {
    job->counts.transitions += counts.transitions;
    job->counts.kernel_calls += counts.kernel_calls;
    ac_runtime_add_counts(job->runtime, counts);
}

bool ac_job_run(struct ac_job* job) {
    struct ac_counts counts = {0};
    const bool is_done = run_to_end(job, &counts);
    add_counts(job, counts);
    return is_done;
}

int ac_job_run_interruptibly(struct ac_job* job) {
    if (job->machine) {
        const int type = ac_begin_cancellable();
        const bool is_done = ac_job_run(job);
        ac_end_cancellable(type);
        return is_done ? AC_DONE : -1;
    }
    struct ac_counts counts = {0};
    const int status = run_in_kernel(job, ac_device_run_interruptibly, &counts);
    add_counts(job, counts);
    return status;
}

void* ac_job_window(struct ac_job* job) { return job->window; }

const struct ac_program* ac_job_program(const struct ac_job* job) { return job->program; }

enum ac_mode ac_job_mode(const struct ac_job* job) {
    if (job->machine) return AC_BYTECODE;
    return job->pinned != 0 ? AC_KERNEL : AC_NATIVE;
}

const struct ac_obstacle* ac_job_obstacle(const struct ac_job* job) { return &job->obstacle; }

struct ac_counts ac_job_counts(const struct ac_job* job) { return job->counts; }
