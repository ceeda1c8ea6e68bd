#pragma once

#include <functional>

#include "common/io/output.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

// Where messages end up.
class Console : public Messages {
  public:
    Console(Warnings warnings, Quoting quoting, bool lists_to_stderr);

    void say(Type type, std::string_view text) override;
    void flush();
    // HOOK runs before anything is printed.
    void before_printing(std::function<void()> hook) { listing_.before_flush(std::move(hook)); }

    // Returns the exit status.
    int finish();
    // The same, after an error that ends the run.
    int finish_after_fatal(std::string_view why);

  private:
    void on_listing(const auto& action);
    void close_listing();

    Output listing_;
    std::string listing_error_;  // the first, after which nothing more is listed
    bool failed_ = false;
};

constexpr int failure_status = 2;

}  // namespace ac::tarx
