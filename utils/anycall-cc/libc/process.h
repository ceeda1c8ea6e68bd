// SPDX-License-Identifier: GPL-2.0 OR MIT
// The process, and the ways in which a function gives up. Those are rare, and leave the kernel.
#pragma once

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "request.h"

pid_t LIBC(getpid)(void) { return CALL(getpid, 0); }

void LIBC(perror)(const char* text) { CALL_IN_USER_SPACE(perror, text, 0, 0, 0); }
void LIBC(exit)(int status) { CALL_IN_USER_SPACE(exit, status, 0, 0, 0); }
void LIBC(_exit)(int status) { CALL_IN_USER_SPACE(_exit, status, 0, 0, 0); }
void LIBC(abort)(void) { ac_region_request(AC_REQUEST_ABORT); }

void LIBC(__assert_fail)(const char* text, const char* file, unsigned line, const char* function) {
    CALL_IN_USER_SPACE(__assert_fail, text, file, line, function);
}
