#include "libanycall/bytecode/machine.h"

#include <stdlib.h>

#include "libanycall/obstacle.h"

static void lay_out(struct ac_machine* machine, void* window, __u32 window_size) {
    struct ac_memory* segments = machine->segments;
    segments[AC_SEGMENT_CONTEXT] = (struct ac_memory){
        (char*)&machine->context, sizeof machine->context, sizeof machine->context};
    segments[AC_SEGMENT_STACK] =
        (struct ac_memory){(char*)machine->stack, sizeof machine->stack, sizeof machine->stack};
    segments[AC_SEGMENT_WINDOW] = (struct ac_memory){window, window_size, window_size};
    segments[AC_SEGMENT_CONSTANTS] =
        (struct ac_memory){machine->code.constants, machine->code.constants_size, 0};

    const struct ac_rights* rights = &machine->rights;
    machine->host = (struct ac_run){
        .window = window,
        .address = rights->has_caller_memory ? (__u64)window : ac_pointer(AC_SEGMENT_WINDOW, 0),
        .size = window_size,
        .denied_calls = ~rights->granted,
        .denied_open_flags = rights->declares_writing ? 0 : ~(__u64)AC_READING_FLAGS};
}

struct ac_machine* ac_machine_create(struct ac_span object, void* window, size_t window_size,
                                     const struct ac_grant* grant, struct ac_obstacle* obstacle) {
    struct ac_machine* machine = calloc(1, sizeof *machine);
    if (!machine) {
        ac_refuse_for_memory(obstacle);
        return NULL;
    }
    if (!ac_code_link(&machine->code, object, obstacle) ||
        !ac_find_rights(&machine->rights, &machine->code.elf, grant, obstacle) ||
        !ac_code_check(&machine->code, machine->rights.declared, obstacle)) {
        ac_machine_destroy(machine);
        return NULL;
    }
    lay_out(machine, window, (__u32)window_size);
    return machine;
}

void ac_machine_destroy(struct ac_machine* machine) {
    if (!machine) return;
    ac_epoll_forget_all(machine);
    ac_code_free(&machine->code);
    free(machine);
}

static bool run_to_end(struct ac_machine* machine) {
    const __u64 arguments[ANYCALL_MAX_ARGUMENTS] = {ac_pointer(AC_SEGMENT_CONTEXT, 0)};
    __u64 status = AC_AGAIN;
    while ((int)status == AC_AGAIN) {
        machine->context = (struct anycall_context){machine->host.address, machine->host.size};
        if (!ac_interpret(machine, 0, 0, arguments, &status)) return false;
    }
    if ((int)status == AC_DONE) return true;
    if ((int)status == AC_NO_WINDOW) {
        return ac_refuse(machine->obstacle, "build both with the same header",
                         "the program needs a window of more than %llu bytes", machine->host.size);
    }
    return ac_refuse(machine->obstacle, AC_REBUILD_OBJECT, "the program ended with the status %d",
                     (int)status);
}

bool ac_machine_run(struct ac_machine* machine, struct ac_counts* counts,
                    struct ac_obstacle* obstacle) {
    machine->obstacle = obstacle;
    machine->host.calls = 0;
    // A local that was never set shows nothing of an earlier request.
    memset(machine->stack, 0, sizeof machine->stack);
    ac_budget_renew(machine);
    const bool is_done = run_to_end(machine);
    counts->transitions += machine->host.calls;
    counts->kernel_calls += machine->host.calls;
    return is_done;
}
