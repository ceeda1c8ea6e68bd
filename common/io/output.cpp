#include "common/io/output.h"

#include <unistd.h>

#include <cerrno>

#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"

namespace ac {

void Output::flush() {
    if (before_flush_) before_flush_();
    if (error_ == 0) error_ = write_all(fd_, text_);
    text_.clear();
    if (error_ != 0 && !defers_errors_) throw Error(with_cause("write error", error_));
}

void Output::warn(std::string_view message) {
    flush();
    ac::warn(message);
}

void Output::finish() {
    defers_errors_ = false;
    flush();
    // An interrupted close may have lost data too.
    if (close(STDOUT_FILENO) != 0) throw Error(with_cause("write error", errno));
}

}  // namespace ac
