#include "common/io/live_line.h"

#include <unistd.h>

#include <ctime>

#include "common/format/width.h"
#include "common/io/descriptors.h"

namespace ac {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view clear_line = "\r\033[K";

}  // namespace

LiveLine::Time LiveLine::now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return std::chrono::seconds(time.tv_sec) + Time(time.tv_nsec);
}

void LiveLine::show(Time now, std::string_view text) {
    next_ = now + (terminal_ ? 100ms : 1s);
    if (!terminal_) return leave(text);
    // One column short, or the cursor would move to the next row.
    std::string line(clear_line);
    append_truncated(line, text, terminal_->columns - 1);
    write_all(STDERR_FILENO, line);
    on_screen_ = true;
}

void LiveLine::erase() {
    if (std::exchange(on_screen_, false)) write_all(STDERR_FILENO, clear_line);
}

void LiveLine::leave(std::string_view text) {
    erase();
    write_all(STDERR_FILENO, std::string(text) + "\n");
}

}  // namespace ac
