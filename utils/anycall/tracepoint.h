// libtracefs, whose header in Debian 12 is not valid C++.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Whether tracefs is mounted afterwards. Sets errno if not.
bool ac_mount_tracefs(void);

// The text that describes the module's tracepoint NAME, for free(), or null with errno.
char* ac_read_tracepoint_format(const char* name, int* size);

#ifdef __cplusplus
}
#endif
