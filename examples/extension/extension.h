// The window: all that the application shares with an extension, which measures a file.
#pragma once

#include <linux/types.h>

enum { BUFFER_SIZE = 4096 };  // a power of two

struct extension_window {
    __s32 fd;      // the request
    __s32 remove;  // and whether to remove the file afterwards
    char path[4096];
    __s64 result;  // the reply: a number, or a negative errno
    char buffer[BUFFER_SIZE];
};
