// Private to the library: where a region runs in this process, and the job of each thread.
#pragma once

#include "libanycall/job.h"
#include "libanycall/region.h"

#pragma GCC visibility push(hidden)

// Whether that has been settled for all threads. It is cheap, and leaves errno alone.
bool ac_region_is_native(const struct ac_region* region);

// This thread's job, or null if the function's own code should run.
struct ac_job* ac_region_job(struct ac_region* region);

// After the job's run has failed. Ends the process if its mode was demanded.
void ac_region_fall_back(struct ac_region* region, const struct ac_job* job);

// For calls that the twin has made.
void ac_region_count_host_call(const struct ac_region* region);

#pragma GCC visibility pop
