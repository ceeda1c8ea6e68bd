#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <thread>

#include "utils/du/browse/screen.h"

namespace ac::du {

// Work on another thread, which wakes the screen when it ends. The destructor stops it and waits.
class Task {
  public:
    Task(const Screen& screen, std::function<void(const std::stop_token&)> work) {
        const SignalsBlocked blocked;
        thread_ = std::jthread([this, &screen, run = std::move(work)](const std::stop_token& stop) {
            try {
                run(stop);
            } catch (...) {
                failure_ = std::current_exception();
            }
            is_done_ = true;
            screen.wake();
        });
    }

    bool is_done() const { return is_done_; }
    void request_stop() { thread_.request_stop(); }
    bool stop_requested() const { return thread_.get_stop_token().stop_requested(); }
    // What the work threw, once it is done.
    std::exception_ptr failure() const { return failure_; }

  private:
    std::atomic<bool> is_done_ = false;
    std::exception_ptr failure_;
    std::jthread thread_;
};

}  // namespace ac::du
