#include "utils/anycall/verifier_log.h"

#include <algorithm>
#include <array>
#include <vector>

namespace ac::admin {
namespace {

// With control characters disarmed, because the log quotes the object's source.
std::vector<std::string> lines_of_log(std::string_view log) {
    std::vector<std::string> lines(1);
    for (const char c : log) {
        if (c == '\n') {
            lines.emplace_back();
        } else {
            lines.back() += c != '\t' && iscntrl(static_cast<unsigned char>(c)) != 0 ? '?' : c;
        }
    }
    std::erase(lines, "");
    return lines;
}

// The verifier gives a file's name without its directory.
bool is_in_kit(std::string_view place) {
    constexpr std::array headers = {
        "anycall.h:", "calls.h:", "calls_socket.h:", "calls_write.h:", "portable.h:", "record.h:"};
    return std::ranges::any_of(headers, [&](const char* name) { return place.starts_with(name); });
}

}  // namespace

std::string rejected_line(std::string_view log) {
    std::string found;
    // It quotes a line as "; SOURCE @ FILE:LINE".
    for (const std::string& line : lines_of_log(log)) {
        const size_t split = line.rfind(" @ ");
        if (!line.starts_with("; ") || split == std::string::npos) continue;
        const std::string place = line.substr(split + 3);
        if (is_in_kit(place) || place.ends_with(":0")) continue;
        found = " at " + place;
        if (split > 2) found.append(": ").append(line, 2, split - 2);
    }
    return found;
}

std::string tail_of(std::string_view log) {
    constexpr size_t lead_up = 25;
    const std::vector<std::string> lines = lines_of_log(log);
    // Later verifiers follow their reason with a long explanation.
    const auto explanation = std::ranges::find_if(
        lines, [](const std::string& line) { return line.starts_with("Verification failed: "); });
    const auto end = static_cast<size_t>(explanation - lines.begin());
    std::string tail;
    for (size_t at = end - std::min(lead_up, end); at < lines.size(); at++) {
        tail.append("\n").append(lines[at]);
    }
    return tail;
}

}  // namespace ac::admin
