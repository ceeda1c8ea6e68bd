// Private to the library: how jobs share their runtime's device.
#pragma once

#include "libanycall/runtime.h"

#pragma GCC visibility push(hidden)

bool ac_runtime_is_demanded(const struct ac_runtime* runtime);

// Claims the runtime's one try at the kernel, which ac_runtime_end_try must then end: with the
// DEVICE, which becomes the runtime's, or with -1 and the reason.
bool ac_runtime_begin_try(struct ac_runtime* runtime);
void ac_runtime_end_try(struct ac_runtime* runtime, int device, const struct ac_obstacle* obstacle);

// The device, which stays open until it is released. Outside the kernel, -1 and the reason.
int ac_runtime_hold_device(struct ac_runtime* runtime, struct ac_obstacle* obstacle);
void ac_runtime_release_device(struct ac_runtime* runtime);

// For a job that holds the device. The first reason is the one that stays.
void ac_runtime_fall_back(struct ac_runtime* runtime, const struct ac_obstacle* obstacle);

#pragma GCC visibility pop
