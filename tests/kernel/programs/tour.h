// SPDX-License-Identifier: GPL-2.0 OR MIT
#pragma once

#include <linux/stat.h>

#include "bpf/program.h"

struct tour_window {
    __s32 directory;
    char old_name[4];
    char new_name[4];
    char text[8];
    char address[112];  // a sockaddr_un
    __u32 address_size;

    struct {
        long write, fsync, lseek, read, fstatx, renameat, renameat_again;
        long bind, listen, connect, setsockopt, getsockopt, early_recv, send, recv, sendmsg,
            recvmsg;
        long shutdown, last_recv, late_send;
    } results;
    char read[8], received[8], message_received[8];
    __s32 option, option_back;
    __u32 option_size;
    char peer[112];
    __u32 peer_size;
    struct statx status;
    __u64 message[16];  // an ac_message
};

extern const struct ac_program tour_program;
