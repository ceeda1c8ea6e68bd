// The browser's signals. There is one of these at a time, on the thread that draws.
#pragma once

#include <termios.h>

#include <csignal>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

namespace ac::du {

class Signals {
  public:
    // Catches each signal that would end the process, and SIGWINCH, SIGTSTP and SIGCONT. Those
    // three arrive only under waiting_mask(). Ignored signals stay ignored.
    Signals();
    ~Signals();
    Signals(const Signals&) = delete;
    Signals& operator=(const Signals&) = delete;

    // From now on, a fatal signal first writes RESET to stdout and gives it these modes.
    static void restore_on_death(std::string_view reset, const termios& modes);
    static void leave_terminal_on_death();

    const sigset_t& waiting_mask() const { return waiting_mask_; }
    // Whether it has arrived since the last time of asking.
    static bool take(int signal);

    // Does what SIGTSTP does by default, and returns when the process is continued.
    static void stop_process();
    // Calls RUN with the signal mask that the process began with. As in system(3), SIGINT and
    // SIGQUIT are meanwhile for its child alone.
    void for_child(const std::function<void()>& run) const;

  private:
    sigset_t first_mask_{};
    sigset_t waiting_mask_{};
    std::vector<std::pair<int, struct sigaction>> replaced_;
};

// Threads that start while this lives leave all signals but their own faults to other threads.
class SignalsBlocked {
  public:
    SignalsBlocked();
    ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
    SignalsBlocked(const SignalsBlocked&) = delete;
    SignalsBlocked& operator=(const SignalsBlocked&) = delete;

  private:
    sigset_t before_{};
};

}  // namespace ac::du
