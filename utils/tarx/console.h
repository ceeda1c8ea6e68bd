#pragma once

#include <functional>

#include "common/io/descriptors.h"
#include "common/io/output.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

// Where messages end up.
class Console : public Messages {
  public:
    Console(Warnings warnings, Quoting quoting, bool lists_to_stderr);

    // For --index-file, before anything is listed. Throws Error.
    void list_to(const std::string& file);

    void say(Type type, std::string_view text) override;
    void flush();
    // HOOK runs before anything is printed.
    void before_printing(std::function<void()> hook) { listing_.before_flush(std::move(hook)); }

    // Returns the exit status.
    int finish();
    // The same, after an error that ends the run.
    int finish_after_fatal(std::string_view why);

  private:
    void close_listing();

    Output listing_;
    UniqueFd index_;
    std::string listing_name_ = "stdout";
    bool differs_ = false;
    bool failed_ = false;
};

constexpr int failure_status = 2;
constexpr const char* not_recoverable = "Error is not recoverable: exiting now";

}  // namespace ac::tarx
