#pragma once

#include "bpf/program.h"

enum { ECHO_BYTES = 16 * 1024 };  // a power of two

struct echo_window {
    __s32 listener;
    __u32 clients_left;
    __s32 error;   // 0, or the errno of an accept that failed
    __s32 client;  // negative while there is none
    __u32 received;
    __u32 sent;
    char bytes[ECHO_BYTES];
};

extern const struct ac_program echo_program;
