#include "utils/du/progress.h"

#include <unistd.h>

#include "common/format/quote.h"
#include "common/format/size.h"
#include "common/format/width.h"
#include "common/io/descriptors.h"

namespace ac::du {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view clear_line = "\r\033[K";

std::string summary(const Usage& usage) {
    std::string text;
    append_decimal(text, usage.inodes);
    append_size(text += usage.inodes == 1 ? " entry, " : " entries, ", usage.bytes,
                BlockSize::human_readable());
    return text;
}

}  // namespace

void Progress::show(Time now, const Usage& so_far, std::string_view path) {
    if (now < next_) return;
    next_ = now + (terminal_ ? 100ms : 1s);
    const std::string text = summary(so_far) + ", in " + quote_name(path);
    std::string line;
    if (terminal_) {
        // One column short, or the cursor would move to the next row.
        append_truncated(line = clear_line, text, terminal_->columns - 1);
        on_screen_ = true;
    } else {
        line = text + "\n";
    }
    write_all(STDERR_FILENO, line);
}

void Progress::erase() {
    if (std::exchange(on_screen_, false)) write_all(STDERR_FILENO, clear_line);
}

void Progress::finish(const Usage& total) {
    erase();
    if (!terminal_) write_all(STDERR_FILENO, summary(total) + ", done\n");
}

}  // namespace ac::du
