#include "utils/magicgrep/path_list.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

#include "common/format/quote.h"

namespace ac::magicgrep {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr size_t shown_of_long_line = 60;

bool is_utf16(std::string_view line) {
    const bool marked = line.starts_with("\xff\xfe") || line.starts_with("\xfe\xff");
    return marked && line.find('\0') != std::string_view::npos;
}

// What a line may mean, if an editor has added to it. Empty if it can only mean itself.
std::vector<std::string_view> plainer_readings(std::string_view line, bool first) {
    std::vector<std::string_view> readings;
    const auto without_return = [&] {
        if (line.ends_with('\r')) readings.push_back(line.substr(0, line.size() - 1));
    };
    without_return();
    if (first && line.starts_with(byte_order_mark)) {
        line.remove_prefix(byte_order_mark.size());
        readings.push_back(line);
        without_return();
    }
    if (line.find_first_not_of(" \t\r") == std::string_view::npos) {
        readings.push_back(line.substr(0, 0));
    }
    return readings;
}

}  // namespace

PathList::PathList(char delimiter, const Exclusions& exclusions)
    : delimiter_(delimiter),
      exclusions_(exclusions),
      reader_(STDIN_FILENO, delimiter, PATH_MAX - 1) {}

Problem PathList::bad_line(std::string_view fault) const {
    const char* unit = delimiter_ == '\n' ? "line" : "entry";
    return {fmt::format("standard input, {} {}: {}", unit, reader_.number(), fault), false};
}

void PathList::add_line(Chunk& chunk, std::string_view line) {
    std::vector<std::string_view> plainer;
    if (delimiter_ == '\n') plainer = plainer_readings(line, reader_.number() == 1);
    if (exclusions_.excludes(plainer.empty() ? line : plainer.back())) return;
    if (plainer.empty()) {
        chunk.add(line);
    } else {
        chunk.add_doubtful(line, std::move(plainer));
    }
}

bool PathList::fill(Chunk& chunk) {
    while (chunk.has_room() && !abandoned_) {
        const auto record = reader_.next();
        if (!record) {
            if (!chunk.empty()) return true;
            if (reader_.refill()) continue;
            if (reader_.error() != 0) {
                chunk.end_with({with_cause("standard input", reader_.error()), false});
            }
            return false;
        }

        const std::string_view line = record->bytes;
        if (reader_.number() == 1 && is_utf16(line)) {
            chunk.end_with(bad_line("the list is in UTF-16; convert it with 'iconv -f UTF-16'"));
            abandoned_ = true;
        } else if (line.find('\0') != std::string_view::npos) {
            chunk.end_with(bad_line("a path cannot hold a NUL; for a NUL-separated list, use -0"));
        } else if (record->cut) {
            const std::string start = quote_name(line.substr(0, shown_of_long_line)) + "...";
            chunk.end_with({bad_line(with_cause(start, ENAMETOOLONG)).message});
        } else if (!line.empty()) {
            add_line(chunk, line);
        }
    }
    return !abandoned_;
}

}  // namespace ac::magicgrep
