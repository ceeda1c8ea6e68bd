// One call of a marked function, from the user's side of the window.
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "bpf/run.h"
#include "libanycall/cancellation.h"
#include "libanycall/region_state.h"
#include "libanycall/runtime_private.h"

// While it is set, a signal's handler or exit's would find the thread's window in use.
static _Thread_local bool is_in_region;

// Outside the kernel, the caller's memory is the only copy. If the eBPF build has met a bad
// address, this meets it too, so the process gets the signal that plain C would.
static void empty_cache(struct ac_region_cache* cache) {
    if (cache->write_size > 0)
        memcpy((void*)cache->write_address, cache->write_bytes, cache->write_size);
    cache->write_size = 0;
    cache->valid_lines = 0;
    if (!cache->has_faulted) return;
    (void)*(const volatile char*)cache->fault_address;
    raise(SIGSEGV);
    abort();
}

static void answer(struct ac_region_head* head, long result) {
    head->result = result;
    head->request = AC_REQUEST_NOTHING;
    head->was_interrupted = false;
}

// Returns false if the kernel was lost, after which the twin goes on from the window.
static bool run_program(struct ac_region* region, struct ac_job* job) {
    struct ac_region_head* head = ac_job_window(job);
    const int status = ac_job_run_interruptibly(job);
    empty_cache(&head->cache);
    if (status == AC_INTERRUPTED && head->was_interrupted) answer(head, -EINTR);
    if (status < 0) ac_region_fall_back(region, job);
    return status >= 0;
}

static void run_twin(const struct ac_region* region, struct ac_region_head* head) {
    if (head->request == AC_REQUEST_NOTHING) {
        head->request = (__u32)region->step(head);
        return;
    }
    const long* with = (const long*)head->arguments;
    const int type = ac_begin_cancellable();
    answer(head, ac_host_calls[head->request](with[0], with[1], with[2], with[3], with[4]));
    ac_end_cancellable(type);
    ac_region_count_host_call(region);
}

static void call_function(struct ac_region_head* head) {
    const __u64* with = head->arguments;
    errno = head->error;
    ((void (*)(__u64, __u64, __u64, __u64))with[4])(with[0], with[1], with[2], with[3]);
    head->error = errno;
    answer(head, 0);
}

// A thread that waits in the kernel can be cancelled only if it can be throughout the run. So that
// is kept for regions in which a cancellation point may wait without end.
static bool may_wait(const struct ac_region* region) {
    return region->calls &
           (AC_CALL_BIT(accept4) | AC_CALL_BIT(connect) | AC_CALL_BIT(epoll_pwait) |
            AC_CALL_BIT(fcntl) | AC_CALL_BIT(openat) | AC_CALL_BIT(ppoll) | AC_CALL_BIT(read) |
            AC_CALL_BIT(readv) | AC_CALL_BIT(recvfrom) | AC_CALL_BIT(recvmsg) |
            AC_CALL_BIT(sendmsg) | AC_CALL_BIT(sendto) | AC_CALL_BIT(write) | AC_CALL_BIT(writev));
}

static void run_to_return(struct ac_region* region, struct ac_job* job) {
    struct ac_region_head* head = ac_job_window(job);
    head->address = (__u64)head;
    head->step = 0;
    head->eintr_is_final = ac_job_mode(job) == AC_BYTECODE;
    answer(head, 0);
    for (bool has_program = true; head->request != AC_REQUEST_RETURN;) {
        if (head->request == AC_REQUEST_ABORT) abort();
        if (head->request == AC_REQUEST_FUNCTION) {
            call_function(head);
        } else if (has_program) {
            has_program = run_program(region, job);
        } else {
            run_twin(region, head);
        }
    }
}

int ac_region_run(struct ac_region* region, void* frame) {
    if (ac_region_is_native(region) || is_in_region) return false;
    is_in_region = true;
    int error = errno;
    struct ac_job* job = ac_region_job(region);
    if (job) {
        struct ac_region_head* head = ac_job_window(job);
        memcpy((char*)head + AC_REGION_FRAME, frame, region->frame_size);
        head->error = error;
        int state = PTHREAD_CANCEL_ENABLE;
        if (!may_wait(region)) pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
        run_to_return(region, job);
        if (!may_wait(region)) pthread_setcancelstate(state, &state);
        error = head->error;
        memcpy(frame, (char*)head + AC_REGION_FRAME, region->frame_size);
    }
    errno = error;
    is_in_region = false;
    return job != NULL;
}
