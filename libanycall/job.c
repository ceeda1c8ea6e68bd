#include "libanycall/job.h"

#include <stdlib.h>
#include <unistd.h>

#include "libanycall/mode_names.h"
#include "libanycall/obstacle.h"

struct ac_job {
    const struct ac_program* program;
    void* window;
    size_t size;
    int device;  // -1 once the job is native
    __u32 pinned;
    bool demanded;
    struct ac_counts counts;
    struct ac_obstacle obstacle;
};

// One setting serves the tools and the library, so all of the tools' modes have a meaning here.
static bool mode_from_environment(enum ac_mode* mode, struct ac_obstacle* obstacle) {
    const char* name = secure_getenv("ANYCALL_MODE");
    const int found = ac_find_mode(name && *name ? name : "auto");
    if (found < 0) {
        return ac_refuse(obstacle, "set it to auto, anycall or burst",
                         "ANYCALL_MODE names no mode");
    }
    *mode = ac_mode_names[found].in_library;
    return true;
}

// A child may still hold the descriptor, so closing it might not unpin the window.
static void leave_kernel(struct ac_job* job) {
    if (job->device < 0) return;
    if (job->pinned != 0) ac_device_unpin(job->device, job->pinned);
    close(job->device);
    job->device = -1;
}

static bool enter_kernel(struct ac_job* job) {
    job->device = ac_device_open(&job->obstacle);
    if (job->device >= 0 && ac_device_check_caller(job->device, job->demanded, &job->obstacle)) {
        job->pinned =
            ac_device_pin(job->device, job->window, job->size, job->program, &job->obstacle);
    }
    if (job->pinned == 0) leave_kernel(job);
    return job->pinned != 0;
}

struct ac_job* ac_job_open(const struct ac_program* program, enum ac_mode mode,
                           struct ac_obstacle* obstacle) {
    if (mode == AC_AUTO && !mode_from_environment(&mode, obstacle)) return NULL;
    size_t size = program->window_size;
    struct ac_job* job = malloc(sizeof *job);
    void* window = job ? ac_window_map(&size) : NULL;
    if (!window) {
        free(job);
        ac_refuse(obstacle, "free some", "there is no memory for a window");
        return NULL;
    }
    *job = (struct ac_job){program, window, size, .device = -1, .demanded = mode == AC_KERNEL};

    if (mode == AC_NATIVE) {
        ac_refuse(&job->obstacle, "ask for auto", "a native mode was asked for");
    } else if (!enter_kernel(job) && job->demanded) {
        *obstacle = job->obstacle;
        ac_job_close(job);
        return NULL;
    }
    return job;
}

void ac_job_close(struct ac_job* job) {
    if (!job) return;
    leave_kernel(job);
    ac_window_unmap(job->window, job->size);
    free(job);
}

bool ac_job_run(struct ac_job* job) {
    if (job->device >= 0) {
        job->obstacle.cause[0] = job->obstacle.remedy[0] = '\0';
        int status = AC_AGAIN;
        while (status == AC_AGAIN) {
            status =
                ac_device_run(job->device, job->program, job->pinned, &job->counts, &job->obstacle);
        }
        if (status == AC_DONE || job->demanded) return status == AC_DONE;
        leave_kernel(job);
    }
    ac_run_natively(job->program, job->window, &job->counts);
    return true;
}

void* ac_job_window(struct ac_job* job) { return job->window; }

const struct ac_program* ac_job_program(const struct ac_job* job) { return job->program; }

enum ac_mode ac_job_mode(const struct ac_job* job) {
    return job->device >= 0 ? AC_KERNEL : AC_NATIVE;
}

const struct ac_obstacle* ac_job_obstacle(const struct ac_job* job) { return &job->obstacle; }

struct ac_counts ac_job_counts(const struct ac_job* job) { return job->counts; }
