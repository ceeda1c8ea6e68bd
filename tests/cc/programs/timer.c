// For LD_PRELOAD: a signal every 2 ms. It also says so if none came.
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

static volatile sig_atomic_t last_signal;

static void note(int number) { last_signal = number; }

__attribute__((constructor)) static void start(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = note, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
}

__attribute__((destructor)) static void finish(void) {
    if (!last_signal) puts("the timer never fired");
}
