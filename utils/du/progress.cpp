#include "utils/du/progress.h"

#include "common/format/quote.h"
#include "common/format/size.h"

namespace ac::du {
namespace {

std::string summary(const Usage& usage) {
    std::string text;
    append_decimal(text, usage.inodes);
    append_size(text += usage.inodes == 1 ? " entry, " : " entries, ", usage.bytes,
                BlockSize::human_readable());
    return text;
}

}  // namespace

void Progress::show(Time now, const Usage& so_far, std::string_view path) {
    if (line_.is_due(now)) line_.show(now, summary(so_far) + ", in " + quote_name(path));
}

void Progress::finish(const Usage& total) {
    erase();
    if (!line_.is_on_terminal()) line_.leave(summary(total) + ", done");
}

}  // namespace ac::du
