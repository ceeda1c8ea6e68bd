#include "utils/tarx/console.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/io/diagnostics.h"

namespace ac::tarx {

// A listing that cannot be written does not stop the extraction.
Console::Console(Warnings warnings, Quoting quoting, bool lists_to_stderr)
    : Messages(warnings, std::move(quoting)),
      listing_(lists_to_stderr ? STDERR_FILENO : STDOUT_FILENO) {
    listing_.defer_errors();
}

void Console::list_to(const std::string& file) {
    index_.reset(open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666));
    if (!index_) throw Error(about(file, with_cause("Cannot open", errno)));
    listing_name_ = file;
    listing_ = Output(index_.get());
    listing_.defer_errors();
}

void Console::say(Type type, std::string_view text) {
    if (type == Type::difference) differs_ = true;
    if (type == Type::listing || type == Type::difference) return listing_.write(text);
    // Even with nothing to list, for the sake of the hook.
    listing_.flush();
    if (type == Type::raw) {
        write_all(STDERR_FILENO, text);
    } else {
        ac::warn(text);
    }
    if (type == Type::error) failed_ = true;
}

void Console::flush() {
    if (!listing_.text().empty()) listing_.flush();
}

void Console::close_listing() {
    try {
        listing_.finish();
        if (index_ && close(index_.release()) != 0) throw Error(with_cause("write error", errno));
    } catch (const Error& failure) {
        listing_.defer_errors();
        error(about(listing_name_, failure.what()));
    }
}

int Console::finish() {
    close_listing();
    if (!failed_) return differs_ ? 1 : 0;
    notice("Exiting with failure status due to previous errors");
    return failure_status;
}

int Console::finish_after_fatal(std::string_view why) {
    error(why);
    close_listing();
    notice(not_recoverable);
    return failure_status;
}

}  // namespace ac::tarx
