#include "utils/tarx/console.h"

#include <unistd.h>

#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"

namespace ac::tarx {

Console::Console(Warnings warnings, Quoting quoting, bool lists_to_stderr)
    : Messages(warnings, std::move(quoting)),
      listing_(lists_to_stderr ? STDERR_FILENO : STDOUT_FILENO) {}

// A listing that cannot be written does not stop the extraction.
void Console::on_listing(const auto& action) {
    try {
        action();
    } catch (const Error& error) {
        if (listing_error_.empty()) listing_error_ = error.what();
    }
}

void Console::say(Type type, std::string_view text) {
    if (type == Type::listing) {
        if (listing_error_.empty()) on_listing([&] { listing_.write(text); });
        return;
    }
    // Even with nothing to list, for the sake of the hook.
    on_listing([&] { listing_.flush(); });
    if (type == Type::raw) {
        write_all(STDERR_FILENO, text);
    } else {
        ac::warn(text);
    }
    if (type == Type::error) failed_ = true;
}

void Console::flush() {
    if (!listing_.text().empty()) on_listing([&] { listing_.flush(); });
}

void Console::close_listing() {
    flush();
    on_listing([&] { listing_.finish(); });
    if (!listing_error_.empty()) error("stdout: " + listing_error_);
}

int Console::finish() {
    close_listing();
    if (!failed_) return 0;
    notice("Exiting with failure status due to previous errors");
    return failure_status;
}

int Console::finish_after_fatal(std::string_view why) {
    error(why);
    close_listing();
    notice("Error is not recoverable: exiting now");
    return failure_status;
}

}  // namespace ac::tarx
