#include "utils/tarx/interrupts.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

namespace ac::tarx::interrupts {
namespace {

std::atomic<int> pending;
std::atomic<bool> is_idle;
std::atomic<bool> has_dropped_output;

void die_of(int number) {
    signal(number, SIG_DFL);
    raise(number);
    // The first process of a container is immune to its own signals.
    _exit(128 + number);
}

void handle(int number, void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_NODEFER;
    sigaction(number, &action, nullptr);
}

// What holds us up may be a pager that does not read the listing.
void on_alarm(int /*number*/) {
    if (has_dropped_output.exchange(true)) die_of(pending);
    const int error = errno;
    if (const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC); nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    alarm(1);
    errno = error;
}

void on_signal(int number) {
    int none = 0;
    if (pending.compare_exchange_strong(none, number)) {
        if (is_idle) die_of(number);
        handle(SIGALRM, on_alarm);
        alarm(1);
    }
}

}  // namespace

void defer() {
    for (const int number : {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ}) {
        struct sigaction old{};
        if (sigaction(number, nullptr, &old) == 0 && old.sa_handler == SIG_DFL) {
            handle(number, on_signal);
        }
    }
}

bool is_pending() { return pending.load(std::memory_order_relaxed) != 0; }

void set_idle(bool idle) {
    if (is_idle.load(std::memory_order_relaxed) != idle) is_idle = idle;
    if (idle && pending != 0) die_of(pending);
}

}  // namespace ac::tarx::interrupts
