#include "libanycall/region_state.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "libanycall/obstacle.h"
#include "libanycall/runtime_private.h"

// As env and timeout use it: the failure is not the program's own.
enum { EXIT_CANNOT_RUN = 125 };

struct ac_region_state {
    struct ac_region* region;
    struct ac_region_state* next;
    struct ac_program program;
    char object_name[64];
    enum ac_mode mode;
    struct ac_runtime* runtime;
    pthread_key_t job_key;
    atomic_bool is_native;
    struct ac_obstacle obstacle;  // why
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;  // for the list, and each obstacle
static struct ac_region_state* states;

// Stands for the job of a thread that could not have one, as past RLIMIT_MEMLOCK.
static char no_job;

static struct ac_region_state* state_of(const struct ac_region* region) {
    return __atomic_load_n(&region->state, __ATOMIC_ACQUIRE);
}

static void end_process(const char* name, const struct ac_obstacle* obstacle) {
    fprintf(stderr, "%s: cannot run '%s' as ANYCALL_MODE asks: %s; %s\n",
            program_invocation_short_name, name, obstacle->cause, obstacle->remedy);
    exit(EXIT_CANNOT_RUN);
}

static void close_job(void* job) {
    if (job != &no_job) ac_job_close(job);
}

static void print_stats(void) {
    pthread_mutex_lock(&mutex);
    for (const struct ac_region_state* state = states; state; state = state->next) {
        const struct ac_counts counts = ac_runtime_counts(state->runtime);
        if (state->is_native && counts.transitions == 0) {
            fprintf(stderr, "%s: natively, because %s\n", state->program.name,
                    state->obstacle.cause);
            continue;
        }
        fprintf(stderr, "%s: %llu calls in %llu transitions, %s%s\n", state->program.name,
                counts.kernel_calls, counts.transitions,
                state->is_native             ? "in the kernel until "
                : state->mode == AC_BYTECODE ? "as bytecode"
                                             : "in the kernel",
                state->is_native ? state->obstacle.cause : "");
    }
    pthread_mutex_unlock(&mutex);
}

static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }

// A device serves only the process that opened it, so a child starts afresh.
static void forget_states(void) {
    for (; states; states = states->next) states->region->state = NULL;
    unlock();
}

// A shared library can be unloaded before the threads that have used it end.
__attribute__((destructor)) static void delete_keys(void) {
    for (struct ac_region_state* state = states; state; state = state->next) {
        state->is_native = true;
        pthread_key_delete(state->job_key);
    }
}

static void set_up_process(void) {
    pthread_atfork(lock, unlock, forget_states);
    const char* stats = secure_getenv("ANYCALL_STATS");
    if (stats && *stats && strcmp(stats, "0") != 0) atexit(print_stats);
}

// Null, with the reason in *obstacle, if the job cannot run in the state's mode.
static struct ac_job* create_job(struct ac_region_state* state, bool is_first,
                                 struct ac_obstacle* obstacle) {
    struct ac_job* job = ac_job_create(state->runtime, &state->program);
    if (!job) {
        ac_refuse_for_memory(obstacle);
        return NULL;
    }
    const bool is_ready = state->mode == AC_BYTECODE ? ac_job_use_bytecode(job)
                          : is_first ? ac_runtime_enter_kernel(state->runtime, job, NULL, 0)
                                     : ac_job_prepare(job, AC_SPARE);
    if (is_ready) return job;
    *obstacle = *ac_job_obstacle(job);
    ac_job_close(job);
    return NULL;
}

// Under the mutex. Null without memory.
static struct ac_region_state* create_state(struct ac_region* region, enum ac_mode mode) {
    struct ac_region_state* state = malloc(sizeof *state);
    struct ac_runtime* runtime = ac_runtime_create(mode == AC_KERNEL);
    pthread_key_t key = 0;
    if (!state || !runtime || pthread_key_create(&key, close_job) != 0) {
        ac_runtime_destroy(runtime);
        free(state);
        return NULL;
    }
    *state =
        (struct ac_region_state){.region = region,
                                 .next = states,
                                 .program = {.name = region->name,
                                             .hash = region->hash,
                                             .window_size = region->window_size,
                                             .object = state->object_name,
                                             .bytecode = region->object,
                                             .bytecode_end = region->object + region->object_size},
                                 .mode = mode,
                                 .runtime = runtime,
                                 .job_key = key,
                                 .obstacle = {"a native mode was asked for"}};
    snprintf(state->object_name, sizeof state->object_name, "%s.bpf.o",
             program_invocation_short_name);

    struct ac_job* job = mode == AC_NATIVE ? NULL : create_job(state, true, &state->obstacle);
    if (job) ac_runtime_move_device_aside(runtime);
    pthread_setspecific(key, job);
    state->is_native = !job;
    states = state;
    __atomic_store_n(&region->state, state, __ATOMIC_RELEASE);
    return state;
}

static bool is_demanded(enum ac_mode mode) { return mode == AC_KERNEL || mode == AC_BYTECODE; }

static struct ac_region_state* first_call(struct ac_region* region) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up_process);
    enum ac_mode mode = AC_AUTO;
    struct ac_obstacle obstacle;
    if (!ac_mode_from_environment(&mode, &obstacle)) end_process(region->name, &obstacle);

    // open and close are cancellation points.
    int cancel_state = PTHREAD_CANCEL_ENABLE;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    lock();
    struct ac_region_state* state = region->state ? region->state : create_state(region, mode);
    unlock();
    pthread_setcancelstate(cancel_state, &cancel_state);
    ac_refuse_for_memory(&obstacle);
    if (is_demanded(mode) && (!state || state->is_native)) {
        end_process(region->name, state ? &state->obstacle : &obstacle);
    }
    return state;
}

bool ac_region_is_native(const struct ac_region* region) {
    const struct ac_region_state* state = state_of(region);
    return state && state->is_native;
}

struct ac_job* ac_region_job(struct ac_region* region) {
    struct ac_region_state* state = state_of(region);
    if (!state) state = first_call(region);
    if (!state || state->is_native) return NULL;

    void* job = pthread_getspecific(state->job_key);
    if (!job) {
        struct ac_obstacle obstacle;
        job = create_job(state, false, &obstacle);
        if (!job && is_demanded(state->mode)) end_process(region->name, &obstacle);
        pthread_setspecific(state->job_key, job ? job : &no_job);
    }
    return job == &no_job ? NULL : job;
}

void ac_region_fall_back(struct ac_region* region, const struct ac_job* job) {
    struct ac_region_state* state = state_of(region);
    if (!state) return;  // a signal's handler has forked
    if (is_demanded(state->mode)) end_process(region->name, ac_job_obstacle(job));
    lock();
    if (!state->is_native) state->obstacle = *ac_job_obstacle(job);
    state->is_native = true;
    unlock();
}

void ac_region_count_host_call(const struct ac_region* region) {
    const struct ac_region_state* state = state_of(region);
    if (state) ac_runtime_add_counts(state->runtime, (struct ac_counts){1, 1});
}
