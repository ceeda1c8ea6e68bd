#pragma once

#include <functional>

#include "utils/tarx/messages.h"

namespace ac::tarx {

// Where messages end up.
class Console : public Messages {
  public:
    Console(Warnings warnings, Quoting quoting, bool lists_to_stderr);

    void say(Type type, std::string_view text) override;
    void flush();
    // HOOK runs before anything is printed.
    void before_printing(std::function<void()> hook) { before_printing_ = std::move(hook); }

    // Returns the exit status.
    int finish();
    // The same, after an error that ends the run.
    int give_up(std::string_view why);

  private:
    void make_way();
    void close_listing();

    bool lists_to_stderr_;
    std::string listing_;
    int listing_error_ = 0;
    bool failed_ = false;
    std::function<void()> before_printing_;
};

constexpr int failure_status = 2;

}  // namespace ac::tarx
