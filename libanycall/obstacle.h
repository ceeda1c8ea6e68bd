// Private to the library.
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include "libanycall/device.h"

// Returns false, for the caller to pass on.
__attribute__((format(printf, 3, 4))) static inline bool ac_refuse(struct ac_obstacle* obstacle,
                                                                   const char* remedy,
                                                                   const char* cause, ...) {
    va_list arguments;
    va_start(arguments, cause);
    vsnprintf(obstacle->cause, sizeof obstacle->cause, cause, arguments);
    va_end(arguments);
    snprintf(obstacle->remedy, sizeof obstacle->remedy, "%s", remedy);
    return false;
}

static inline bool ac_refuse_for_memory(struct ac_obstacle* obstacle) {
    return ac_refuse(obstacle, "free some", "there is no memory for a job");
}
