#include "utils/du/browse/signals.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>

namespace ac::du {
namespace {

constexpr std::array noted_signals = {SIGWINCH, SIGTSTP, SIGCONT};
constexpr std::array harmless_signals = {SIGCHLD, SIGURG, SIGTTIN, SIGTTOU};

std::array<std::atomic<bool>, NSIG> has_arrived;
std::atomic<bool> child_has_keyboard;

std::atomic<bool> must_restore;
std::array<char, 512> reset_bytes;
size_t reset_length;
termios first_modes;

void note_signal(int signal) { has_arrived[signal] = true; }

// endwin is not safe in a handler, and the thread that draws may be the one that crashed.
void restore_and_die(int signal) {
    if (child_has_keyboard && (signal == SIGINT || signal == SIGQUIT)) return;
    if (must_restore.exchange(false)) {
        [[maybe_unused]] const ssize_t written =
            write(STDOUT_FILENO, reset_bytes.data(), reset_length);
        tcsetattr(STDOUT_FILENO, TCSAFLUSH, &first_modes);
    }
    std::signal(signal, SIG_DFL);
    raise(signal);
}

}  // namespace

Signals::Signals() {
    sigset_t noted;
    sigemptyset(&noted);
    for (const int signal : noted_signals) sigaddset(&noted, signal);
    pthread_sigmask(SIG_BLOCK, &noted, &first_mask_);
    waiting_mask_ = first_mask_;
    for (const int signal : noted_signals) sigdelset(&waiting_mask_, signal);

    for (int signal = 1; signal < NSIG; signal++) {
        struct sigaction before{};
        if (std::ranges::count(harmless_signals, signal) != 0) continue;
        if (sigaction(signal, nullptr, &before) != 0 || before.sa_handler != SIG_DFL) continue;
        struct sigaction action{};
        action.sa_handler = sigismember(&noted, signal) != 0 ? note_signal : restore_and_die;
        action.sa_flags = SA_RESTART;
        sigfillset(&action.sa_mask);
        if (sigaction(signal, &action, nullptr) == 0) replaced_.emplace_back(signal, before);
    }
}

Signals::~Signals() {
    leave_terminal_on_death();
    for (const auto& [signal, before] : replaced_) sigaction(signal, &before, nullptr);
    pthread_sigmask(SIG_SETMASK, &first_mask_, nullptr);
}

void Signals::restore_on_death(std::string_view reset, const termios& modes) {
    must_restore = false;
    reset_length = reset.copy(reset_bytes.data(), reset_bytes.size());
    first_modes = modes;
    must_restore = true;
}

void Signals::leave_terminal_on_death() { must_restore = false; }

bool Signals::take(int signal) { return has_arrived[signal].exchange(false); }

void Signals::stop_process() {
    struct sigaction by_default{};
    struct sigaction ours{};
    by_default.sa_handler = SIG_DFL;
    sigaction(SIGTSTP, &by_default, &ours);
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    raise(SIGTSTP);
    pthread_sigmask(SIG_UNBLOCK, &stop, nullptr);
    pthread_sigmask(SIG_BLOCK, &stop, nullptr);
    sigaction(SIGTSTP, &ours, nullptr);
}

void Signals::for_child(const std::function<void()>& run) const {
    sigset_t ours;
    child_has_keyboard = true;
    pthread_sigmask(SIG_SETMASK, &first_mask_, &ours);
    run();
    pthread_sigmask(SIG_SETMASK, &ours, nullptr);
    child_has_keyboard = false;
}

SignalsBlocked::SignalsBlocked() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS, SIGTRAP}) {
        sigdelset(&blocked, fault);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
}

}  // namespace ac::du
