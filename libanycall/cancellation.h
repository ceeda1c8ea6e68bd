// Private to the library. Neither ioctl nor syscall is a cancellation point. Between these two, a
// thread can be cancelled as in read; that is how glibc long made one of read. Hold no lock there.
#pragma once

#include <pthread.h>

static inline int ac_begin_cancellable(void) {
    int type = PTHREAD_CANCEL_DEFERRED;
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &type);
    return type;
}

static inline void ac_end_cancellable(int type) { pthread_setcanceltype(type, &type); }
