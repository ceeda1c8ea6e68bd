// SPDX-License-Identifier: GPL-2.0 OR MIT
// The part of libc that a region may use. anycall-cc compiles this against the system's headers,
// and puts the body of LIBC(NAME) wherever the region calls NAME. A call with fewer
// arguments, as of open without a mode, gets zeros for the rest.
#include "checked.h"
#include "directories.h"
#include "files.h"
#include "process.h"
#include "sockets.h"
#include "text.h"
