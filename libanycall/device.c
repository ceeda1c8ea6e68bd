#include "libanycall/device.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "libanycall/cancellation.h"
#include "libanycall/obstacle.h"

static const char reload[] = "run 'anycall unload' and this build's 'anycall load' as root";
static const char change_policy[] = "have root change the policy and run 'anycall load'";

static bool cannot_open(int error, struct ac_obstacle* obstacle) {
    if (error != ENOENT && error != ENXIO && error != ENODEV) {
        const char* admit =
            "have root give this user or container access to it; with the packages, join the group "
            "'anycall'";
        return ac_refuse(obstacle, error == EACCES || error == EPERM ? admit : "try again",
                         "cannot open " ANYCALL_DEVICE ": %s", strerror(error));
    }
    if (!ac_kernel_is_supported(obstacle)) return false;
    if (!ac_module_is_loaded()) {
        return ac_refuse(
            obstacle,
            "'anycall status' says whether this kernel has one; if so, run 'anycall load' as root",
            "the module is not loaded");
    }
    return ac_refuse(obstacle, "pass the device into this container or chroot",
                     "the module is loaded, but " ANYCALL_DEVICE " is missing here");
}

static bool is_built_in(const struct ac_program* program) {
    static const char* const names[] = {BUILT_IN_PROGRAMS};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        if (strcmp(program->name, names[index]) == 0) return !program->object;
    }
    return false;
}

// Sets the remedy, and returns false.
static bool advise_loading(const struct ac_program* program, const char* before, const char* after,
                           struct ac_obstacle* obstacle) {
    char* remedy = obstacle->remedy;
    const size_t room = sizeof obstacle->remedy;
    if (is_built_in(program)) {
        snprintf(remedy, room, "run %s'anycall load' as root%s", before, after);
    } else if (!program->object) {
        snprintf(remedy, room, "run 'anycall load %s.bpf.o' as root%s", program->name, after);
    } else if (snprintf(remedy, room, "run 'anycall load %s' as root%s", program->object, after) >=
               (int)room) {
        // Half a path would name no file.
        snprintf(remedy, room, "run 'anycall load %s' as root", basename(program->object));
    }
    return false;
}

static bool cannot_run(const struct ac_program* program, int error, struct ac_obstacle* obstacle) {
    const char* name = program->name;
    switch (error) {
        case ENOENT:
            ac_refuse(obstacle, "", "the program '%s' is not registered", name);
            return advise_loading(program, "", ", with a policy that enables it", obstacle);
        case ESTALE:
            ac_refuse(obstacle, "", "the program '%s' is registered from another build", name);
            return advise_loading(program, "this build's ", "", obstacle);
        case EACCES:
            return ac_refuse(obstacle,
                             "have root add this user to the group 'anycall' or change the policy, "
                             "and run 'anycall load'; then log in again",
                             "the policy does not let this user run the program '%s'", name);
        case EDQUOT:
            return ac_refuse(obstacle, change_policy,
                             "the policy lets this user pin no more memory for the program '%s'",
                             name);
        case ETIME:
            return ac_refuse(
                obstacle, change_policy,
                "one item of the program '%s' takes more than the policy's budget for a run", name);
        case EXDEV:
            return ac_refuse(obstacle, "open another job after a fork",
                             "the program '%s' was set up by another process", name);
        default:
            return ac_refuse(obstacle, reload, "cannot run the program '%s': %s", name,
                             strerror(error));
    }
}

static struct anycall_program_id id_of(const struct ac_program* program) {
    struct anycall_program_id id = {.hash = program->hash};
    memcpy(id.name, program->name, strnlen(program->name, sizeof id.name));
    return id;
}

bool ac_kernel_is_supported(struct ac_obstacle* obstacle) {
    struct utsname system = {0};
    uname(&system);
    return strverscmp(system.release, "6.1") >= 0 ||
           ac_refuse(obstacle, "boot a newer kernel",
                     "the module needs Linux 6.1 or later, and this is %s", system.release);
}

bool ac_module_is_loaded(void) { return access("/sys/module/anycall", F_OK) == 0; }

int ac_device_open(struct ac_obstacle* obstacle) {
    const int device = (int)TEMP_FAILURE_RETRY(open(ANYCALL_DEVICE, O_RDONLY | O_CLOEXEC));
    if (device < 0) cannot_open(errno, obstacle);
    return device;
}

bool ac_device_info(int device, struct anycall_info* info, struct ac_obstacle* obstacle) {
    return ioctl(device, ANYCALL_INFO, info) == 0 ||
           ac_refuse(obstacle, reload, ANYCALL_DEVICE " does not answer: %s", strerror(errno));
}

bool ac_device_check_caller(int device, bool demanded, struct ac_obstacle* obstacle) {
    struct anycall_info info = {0};
    if (!ac_device_info(device, &info, obstacle)) return false;
    if (info.caller & ANYCALL_CALLER_SECCOMP) {
        return ac_refuse(obstacle, "run it outside the container or sandbox",
                         "this process is under a seccomp filter, which kernel calls would bypass");
    }
    if (info.caller & ANYCALL_CALLER_DISPATCH) {
        return ac_refuse(
            obstacle, "run it outside the emulator",
            "this process is under syscall user dispatch, which kernel calls would bypass");
    }
    if (info.caller & ANYCALL_CALLER_AUDITED) {
        return ac_refuse(obstacle,
                         "only a host without them can have it ('auditctl -l' lists them)",
                         "this host has audit rules, which kernel calls would bypass");
    }
    return demanded || !(info.caller & ANYCALL_CALLER_TRACED) ||
           ac_refuse(obstacle, "ask for the mode by name to run it there all the same",
                     "this process is traced, and the tracer would miss its calls");
}

bool ac_device_check_program(int device, const struct ac_program* program,
                             struct ac_obstacle* obstacle) {
    const struct anycall_program_id id = id_of(program);
    return ioctl(device, ANYCALL_FIND, &id) == 0 || cannot_run(program, errno, obstacle);
}

__u32 ac_device_pin(int device, void* window, size_t size, const struct ac_program* program,
                    struct ac_obstacle* obstacle) {
    if (!program) return ac_refuse(obstacle, "name the one that will run", "a pin needs a program");
    struct anycall_pin_for request = {{.address = (uintptr_t)window, .size = size}, id_of(program)};
    if (ioctl(device, ANYCALL_PIN_FOR, &request) == 0) return request.pin.window;
    const int error = errno;
    if (error != ENOMEM) return cannot_run(program, error, obstacle);
    return ac_refuse(obstacle, "raise RLIMIT_MEMLOCK ('ulimit -l')",
                     "cannot pin a window of %zu KiB: %s", size / 1024, strerror(error));
}

bool ac_device_unpin(int device, __u32 window) {
    return ioctl(device, ANYCALL_UNPIN, &window) == 0 || errno == EXDEV || errno == EPERM;
}

// ERROR is the ioctl's errno, or 0.
static int finish_run(int device, const struct ac_program* program,
                      const struct anycall_run_args* run, int error, struct ac_counts* counts,
                      struct ac_obstacle* obstacle) {
    counts->transitions++;
    counts->kernel_calls += run->kernel_calls;
    if (error == 0 && (run->result == AC_DONE || run->result == AC_AGAIN)) return run->result;
    if (error == EINTR && (run->flags & ANYCALL_RUN_RESTARTS)) return AC_INTERRUPTED;
    if (error != EPERM || ac_device_check_caller(device, true, obstacle)) {
        cannot_run(program, error != 0 ? error : EPROTO, obstacle);
    }
    return -1;
}

int ac_device_run(int device, const struct ac_program* program, __u32 window,
                  struct ac_counts* counts, struct ac_obstacle* obstacle) {
    struct anycall_run_args run = {.id = id_of(program), .window = window};
    const int error = ioctl(device, ANYCALL_RUN, &run) == 0 ? 0 : errno;
    return finish_run(device, program, &run, error, counts, obstacle);
}

int ac_device_run_interruptibly(int device, const struct ac_program* program, __u32 window,
                                struct ac_counts* counts, struct ac_obstacle* obstacle) {
    struct anycall_run_args run = {
        .id = id_of(program), .window = window, .flags = ANYCALL_RUN_RESTARTS};
    const int type = ac_begin_cancellable();
    const int error = ioctl(device, ANYCALL_RUN, &run) == 0 ? 0 : errno;
    ac_end_cancellable(type);
    return finish_run(device, program, &run, error, counts, obstacle);
}

void ac_run_natively(const struct ac_program* program, void* window, struct ac_counts* counts) {
    __u64 calls = 0;
    while (program->run(window, &calls) == AC_AGAIN) {
    }
    counts->transitions += calls;
    counts->kernel_calls += calls;
}
