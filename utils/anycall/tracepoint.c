#include "utils/anycall/tracepoint.h"

#include <tracefs.h>

bool ac_mount_tracefs(void) { return tracefs_tracing_dir() != NULL; }

char* ac_read_tracepoint_format(const char* name, int* size) {
    return tracefs_event_file_read(NULL, "anycall", name, "format", size);
}
