/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Every kfunc, with its flags. Define KFUNC, then include this. */
KFUNC(anycall_map, KF_ACQUIRE | KF_RET_NULL)
KFUNC(anycall_bytes, KF_RET_NULL | KF_TRUSTED_ARGS)
KFUNC(anycall_unmap, KF_RELEASE)
KFUNC(anycall_should_stop, KF_SLEEPABLE)
KFUNC(anycall_fused_openat, KF_SLEEPABLE)
KFUNC(anycall_fused_statx, KF_SLEEPABLE)
KFUNC(anycall_regular_openat, KF_SLEEPABLE)
#define ANYCALL_CALL(name, ...) KFUNC(anycall_##name, KF_SLEEPABLE)
#include "calls.h"

#undef KFUNC
