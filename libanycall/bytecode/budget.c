// A budget of calls and of CPU time, as in the module. Reading a thread's CPU time is a system
// call, so instructions and calls burn fuel, and the clock is read only when that runs out. A short
// run never reads it.
#include <time.h>

#include "libanycall/bytecode/machine.h"

// About a millisecond of instructions, or 64 calls.
enum { FULL_FUEL = 1 << 19, FUEL_FOR_A_CALL = FULL_FUEL / 64 };
enum { FUEL_FOR_A_COPY = 64, BYTES_PER_FUEL = 8 };

static const char remedy[] = "give it less work, or a larger budget";

void ac_budget_renew(struct ac_machine* machine) {
    machine->budget = (struct ac_budget){.fuel = FULL_FUEL};
}

bool ac_budget_refuel(struct ac_machine* machine) {
    struct timespec time;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time) != 0) {
        return AC_VIOLATION(machine, "allow clock_gettime", "its CPU time cannot be measured");
    }
    struct ac_budget* budget = &machine->budget;
    const __u64 now = time.tv_sec * 1000000000ULL + time.tv_nsec;
    if (budget->deadline == 0) budget->deadline = now + machine->rights.max_time_ms * 1000000ULL;
    budget->fuel = FULL_FUEL;
    return now < budget->deadline ||
           AC_VIOLATION(machine, remedy, "it has used up its budget of %u ms of CPU time",
                        machine->rights.max_time_ms);
}

bool ac_budget_charge_call(struct ac_machine* machine) {
    machine->budget.fuel -= FUEL_FOR_A_CALL;
    return machine->budget.calls++ < machine->rights.max_calls ||
           AC_VIOLATION(machine, remedy, "it has used up its budget of %llu calls",
                        machine->rights.max_calls);
}

void ac_budget_charge_copy(struct ac_machine* machine, __u32 size) {
    machine->budget.fuel -= FUEL_FOR_A_COPY + size / BYTES_PER_FUEL;
}
