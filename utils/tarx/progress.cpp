#include "utils/tarx/progress.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/format/size.h"

namespace ac::tarx {
namespace {

constexpr size_t bar_width = 24;

std::string size_text(uint64_t bytes) {
    std::string text;
    append_size(text, bytes, BlockSize::human_readable());
    return text + (bytes < 1024 ? " B" : "iB");
}

std::string time_text(uint64_t seconds) {
    if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
    return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace

std::string Progress::text(Time now, uint64_t bytes) const {
    const double seconds = std::max(std::chrono::duration<double>(now - start_).count(), 0.001);
    const auto rate = static_cast<uint64_t>(static_cast<double>(bytes) / seconds);
    if (!total_) return fmt::format("{}, {}/s", size_text(bytes), size_text(rate));

    const uint64_t total = std::max(*total_, bytes);
    const double share = static_cast<double>(bytes) / static_cast<double>(total);
    const std::string bar(static_cast<size_t>(share * bar_width), '#');
    return fmt::format("[{:-<{}}] {:3}% {} of {}, {}/s, {} left", bar, bar_width,
                       static_cast<int>(share * 100), size_text(bytes), size_text(total),
                       size_text(rate), rate > 0 ? time_text((total - bytes) / rate) : "?");
}

void Progress::show(Time now, uint64_t bytes) {
    if (line_.is_due(now)) line_.show(now, text(now, bytes));
}

void Progress::finish(Time now, uint64_t bytes) { line_.leave(text(now, total_.value_or(bytes))); }

}  // namespace ac::tarx
