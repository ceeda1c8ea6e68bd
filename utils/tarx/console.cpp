#include "utils/tarx/console.h"

#include <unistd.h>

#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"

namespace ac::tarx {
namespace {

constexpr size_t flush_size = 60 * 1024;

}  // namespace

Console::Console(Warnings warnings, Quoting quoting, bool lists_to_stderr)
    : Messages(warnings, std::move(quoting)), lists_to_stderr_(lists_to_stderr) {}

void Console::say(Type type, std::string_view text) {
    if (type == Type::listing) {
        if (listing_.append(text).size() >= flush_size) flush();
        return;
    }
    flush();
    make_way();
    if (type == Type::raw) {
        write_all(STDERR_FILENO, text);
    } else {
        ac::warn(text);
    }
    if (type == Type::error) failed_ = true;
}

void Console::make_way() {
    if (before_printing_) before_printing_();
}

// A listing that cannot be written does not stop the extraction.
void Console::flush() {
    if (listing_.empty()) return;
    make_way();
    if (listing_error_ == 0) {
        listing_error_ = write_all(lists_to_stderr_ ? STDERR_FILENO : STDOUT_FILENO, listing_);
    }
    listing_.clear();
}

void Console::close_listing() {
    flush();
    if (close(STDOUT_FILENO) != 0 && listing_error_ == 0) listing_error_ = errno;
    if (listing_error_ != 0) error(with_cause("stdout: write error", listing_error_));
}

int Console::finish() {
    close_listing();
    if (!failed_) return 0;
    notice("Exiting with failure status due to previous errors");
    return failure_status;
}

int Console::give_up(std::string_view why) {
    error(why);
    close_listing();
    notice("Error is not recoverable: exiting now");
    return failure_status;
}

}  // namespace ac::tarx
