#include "utils/findx/start_points.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "common/format/quote.h"

namespace ac::findx {
namespace {

// A longer name is cut, and is too long for the kernel all the same.
constexpr size_t max_name_bytes = 64 * 1024;

bool asks_user(const Step& step) {
    const auto* execute = std::get_if<Execute>(&step.primary);
    return execute != nullptr && execute->command->asks();
}

bool is_standard_input(int fd) {
    struct stat one{}, other{};
    return fstat(fd, &one) == 0 && fstat(STDIN_FILENO, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

}  // namespace

StartPoints::StartPoints(const Settings& settings, Sinks& sinks)
    : sinks_(sinks), given_(settings.start_points) {
    if (!settings.start_points_file) {
        if (given_.empty()) given_ = {"."};
        return;
    }
    if (!given_.empty()) {
        warn("extra operand " + quote_value(given_[0]));
        throw Error("file operands cannot be combined with -files0-from");
    }
    const std::string& name = *settings.start_points_file;
    const bool asks = std::ranges::any_of(settings.expression, asks_user);
    file_name_ = quote_value(name == "-" ? "(standard input)" : name);
    if (name != "-") {
        file_.reset(open(name.c_str(), O_RDONLY | O_CLOEXEC));
        if (const int error = errno; !file_)
            throw Error(with_cause("cannot open " + file_name_ + " for reading", error));
        if (asks && is_standard_input(file_.get())) {
            throw Error(
                "option -files0-from: standard input must not refer to the same file when combined "
                "with -ok, -okdir: " +
                file_name_);
        }
    } else if (asks) {
        throw Error(
            "option -files0-from reading from standard input cannot be combined with -ok, -okdir");
    }
    reader_.emplace(file_ ? file_.get() : STDIN_FILENO, '\0', max_name_bytes);
}

std::vector<std::string_view> StartPoints::next() {
    if (!reader_) return std::exchange(given_, {});
    for (names_.clear(); names_.empty();) {
        if (std::exchange(met_empty_name_, false)) {
            sinks_.fail(file_name_ + ":" + std::to_string(reader_->number()) +
                        ": invalid zero-length file name");
        }
        while (const auto record = reader_->next()) {
            met_empty_name_ = record->bytes.empty();
            if (met_empty_name_) break;
            names_.emplace_back(record->bytes);
        }
        if (names_.empty() && !met_empty_name_ && !reader_->refill()) {
            if (reader_->error() != 0)
                sinks_.fail(with_cause(file_name_ + ": read error", reader_->error()));
            break;
        }
    }
    return {names_.begin(), names_.end()};
}

}  // namespace ac::findx
