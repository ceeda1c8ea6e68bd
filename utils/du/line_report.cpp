#include <sys/stat.h>

#include "common/format/json.h"
#include "utils/du/report.h"

namespace ac::du {
namespace {

std::string_view type_name(unsigned mode) {
    switch (mode & S_IFMT) {
        case 0: return "total";
        case S_IFDIR: return "directory";
        case S_IFREG: return "file";
        case S_IFLNK: return "symlink";
        default: return "other";
    }
}

}  // namespace

bool is_selected(const Settings& settings, size_t depth, uint64_t amount) {
    if (depth > 0 && std::cmp_greater(depth, settings.max_depth)) return false;
    const auto threshold = static_cast<uint64_t>(settings.threshold);
    return settings.threshold < 0 ? amount <= -threshold : amount >= threshold;
}

std::string growth_text(uint64_t amount, uint64_t earlier, const BlockSize& unit) {
    std::string text = amount == earlier ? "" : amount > earlier ? "+" : "-";
    append_size(text, std::max(amount, earlier) - std::min(amount, earlier), unit);
    return text;
}

LineReport::LineReport(const Settings& settings, Output& output)
    : settings_(settings), output_(output), time_formatter_(settings.time_format) {}

void LineReport::append_amount(std::string& out, const Usage& usage) const {
    const uint64_t amount = usage.amount(settings_.inodes);
    if (amount == fs::too_large) {
        out += "Infinity";
    } else {
        append_size(out, amount, settings_.unit);
    }
}

void LineReport::append_time(std::string& out, const Usage& usage) {
    const auto [seconds, nanoseconds] = usage.latest;
    if (!time_formatter_.append(out, {seconds, nanoseconds})) {
        output_.warn(time_range_error(seconds));
    }
}

void LineReport::append_json(std::string& out, const Line& line) const {
    out += '{';
    if (line.mode != 0) {
        append_json_name(out, "path", line.path);
        append_decimal(out += R"(,"depth":)", line.depth);
        out += ',';
    }
    out.append(R"("type":")").append(type_name(line.mode));
    append_decimal(out += R"(","size":)", line.usage.bytes);
    append_decimal(out += R"(,"inodes":)", line.usage.inodes);
    if (line.earlier) {
        const std::string growth =
            growth_text(line.usage.amount(settings_.inodes), *line.earlier, BlockSize{1});
        out += R"(,"growth":)" + growth.substr(growth.starts_with('+') ? 1 : 0);
    }
    if (settings_.time && line.usage.inodes > 0) {
        out += R"(,"time":)" + std::to_string(line.usage.latest.first);
        append_decimal(out += R"(,"time_ns":)", line.usage.latest.second);
    }
    out += '}';
}

void LineReport::add(const Line& line) {
    std::string& out = output_.text();
    if (settings_.json) {
        append_json(out, line);
    } else {
        append_amount(out, line.usage);
        if (settings_.time) append_time(out += '\t', line.usage);
        (out += '\t') += line.path;
    }
    out += settings_.line_end;
    output_.wrote();
}

void LineReport::finish(const Line& total) {
    if (settings_.total) add(total);
}

}  // namespace ac::du
