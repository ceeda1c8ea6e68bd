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

// The application has closed the device. Its number may be in use again, so it is not ours to
// close.
void ac_runtime_disown_device(struct ac_runtime* runtime);

// Gives the device a high number, so that the application's descriptors get the numbers that they
// would have had without it. Only while no job holds it.
void ac_runtime_move_device_aside(struct ac_runtime* runtime);

// One transition, as by ac_device_run_interruptibly, and with no native run after a fall-back.
int ac_job_run_interruptibly(struct ac_job* job);

bool ac_mode_from_environment(enum ac_mode* mode, struct ac_obstacle* obstacle);

#pragma GCC visibility pop
