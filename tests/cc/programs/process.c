// process CASE: regions among signals, faults, threads and children.
#include <anycall/region.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static int ends[2];  // of a pipe
static volatile sig_atomic_t ticks, has_started;

// Returns the byte, or a negative errno.
ANYCALL_REGION
static int wait_for_byte(int with_poll) {
    struct pollfd polled = {ends[0], POLLIN, 0};
    char byte = 0;
    has_started = 1;
    if (with_poll && poll(&polled, 1, -1) < 0) return -errno;
    return read(ends[0], &byte, 1) == 1 ? byte : -errno;
}

// Goes on until the handler has run that often.
ANYCALL_REGION
static long count(long* cells, long size, int min_ticks) {
    long total = 0;
    long rounds = 0;
    has_started = 1;
    do {
        for (long index = 0; index < size; index++) total += ++cells[index];
        total -= size * rounds++;
        if (lseek(ends[0], 0, SEEK_SET) == 0 || errno != ESPIPE) return -1;
    } while (ticks < min_ticks);
    return total / rounds + (cells[size - 1] - rounds);
}

// NOLINTBEGIN(bugprone-*,clang-analyzer-*): the faults are the point
ANYCALL_REGION
static int give_up(int how, char* place) {
    char small[4];
    if (write(STDOUT_FILENO, "before\n", 7) != 7) return 1;
    errno = ENOTDIR;
    switch (how) {
        case 'r': how = *place; break;
        case 'w': *place = 1; break;
        case 'a': abort();
        case 'e': exit(3);
        case 'o': how = *(char*)memcpy(small, place, strlen(place)); break;
        default: perror(place);
    }
    return (int)write(STDOUT_FILENO, "after\n", 6) + how;
}
// NOLINTEND(bugprone-*,clang-analyzer-*)

static long count_afresh(int min_ticks) {
    long cells[300] = {0};
    return count(cells, 300, min_ticks);
}

static void tick(int number) {
    (void)number;
    if (has_started && ++ticks == 20 && write(ends[1], "x", 1) != 1) _exit(1);
}

static void tick_in_region(int number) {
    const int error = errno;
    if (has_started && count_afresh(0) != 300) _exit(1);
    errno = error;
    tick(number);
}

// From then on, the module refuses the thread.
static void tick_and_confine(int number) {
    struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    const struct sock_fprog filter = {1, &allow};
    if (ticks == 5 && (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
                       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)) {
        _exit(1);
    }
    tick(number);
}

static void start_timer(void (*handler)(int), int flags) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL);
}

static void* count_on_thread(void* unused) {
    (void)unused;
    return (void*)(count_afresh(0) + count_afresh(0));
}

static void* wait_on_thread(void* unused) {
    (void)unused;
    return (void*)(long)wait_for_byte(0);
}

static long in_threads(void* (*work)(void*), int cancel) {
    pthread_t threads[8];
    long total = 0;
    for (int index = 0; index < 8; index++) pthread_create(&threads[index], NULL, work, NULL);
    if (cancel) usleep(100000);
    for (int index = 0; index < 8; index++) {
        void* result = NULL;
        if (cancel) pthread_cancel(threads[index]);
        pthread_join(threads[index], &result);
        total += (long)result;
    }
    return total;
}

// With a cancellation pending. Nothing here is a cancellation point.
static void* count_while_cancelled(void* unused) {
    pthread_cancel(pthread_self());
    return count_on_thread(unused);
}

// As a daemon does. The second region's device may get the first one's number.
static long after_closing_all(int with_own) {
    const long first = count_afresh(0);
    closefrom(ends[1] + 1);
    if (with_own) {
        for (int fd = 0; fd >= 0 && fd < 1000;) fd = dup(0);
    } else if (write(ends[1], "x", 1) != 1 || wait_for_byte(0) != 'x') {
        return -1;
    }
    const long second = count_afresh(0);
    for (int fd = 0; with_own && fd < 1000; fd++) {
        if (close(dup(fd)) != 0) return -fd;
    }
    return first + second;
}

static long in_child(void) {
    const long first = count_afresh(0);
    if (fork() == 0) _exit(count_afresh(0) == first ? 7 : 1);
    int status = 0;
    wait(&status);
    return status + count_afresh(0);
}

static long run_case(const char* name) {
    if (strcmp(name, "threads") == 0) return in_threads(count_on_thread, 0);
    if (strcmp(name, "cancel") == 0) return in_threads(wait_on_thread, 1);
    if (strcmp(name, "pending") == 0) return in_threads(count_while_cancelled, 0);
    if (strncmp(name, "close-", 6) == 0) return after_closing_all(name[6] == 'o');
    if (strcmp(name, "fork") == 0) return in_child();
    if (strcmp(name, "descriptors") == 0) return count_afresh(0) == 300 ? dup(0) : -1;
    if (strncmp(name, "give-up-", 8) == 0) {
        char* page = mmap(NULL, 4096, name[8] == 'w' ? PROT_READ : PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        return give_up(name[8], strchr("rw", name[8]) ? page : (char*)name);
    }

    start_timer(strcmp(name, "nested") == 0    ? tick_in_region
                : strcmp(name, "confine") == 0 ? tick_and_confine
                                               : tick,
                strcmp(name, "interrupt") == 0 ? 0 : SA_RESTART);
    if (strcmp(name, "interrupt") == 0 || strcmp(name, "restart") == 0) return wait_for_byte(0);
    return strcmp(name, "poll") == 0 ? wait_for_byte(1) : count_afresh(20);
}

int main(int argc, char** argv) {
    if (argc != 2 || pipe(ends) != 0) return 2;
    printf("%ld\n", run_case(argv[1]));
}
