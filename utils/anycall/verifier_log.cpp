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
        "anycall.h:",     "calls.h:",    "calls_poll.h:", "calls_socket.h:",
        "calls_write.h:", "portable.h:", "record.h:"};
    return std::ranges::any_of(headers, [&](const char* name) { return place.starts_with(name); });
}

std::string rejected_line(const std::vector<std::string>& lines) {
    std::string found;
    // It quotes a line as "; SOURCE @ FILE:LINE".
    for (const std::string& line : lines) {
        const size_t split = line.rfind(" @ ");
        if (!line.starts_with("; ") || split == std::string::npos) continue;
        const std::string place = line.substr(split + 3);
        if (is_in_kit(place) || place.ends_with(":0")) continue;
        found = "\n  at " + place;
        if (split > 2) found.append(": ").append(line, 2, split - 2);
    }
    return found;
}

bool starts_with_any(std::string_view line, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view one) { return line.starts_with(one); });
}

// An instruction, a source line, or the state of the registers.
bool is_trace(std::string_view line) {
    const size_t digits = line.find_first_not_of("0123456789");
    return (digits > 0 && digits != line.npos && line[digits] == ':') ||
           starts_with_any(line, {";", " ", "from ", "cur state:", "old state:", "last_idx ",
                                  "regs=", "parent ",
                                  "mark_precise:", "caller:", "callee:", "func#", "libbpf: "});
}

// The last lines of prose before the verifier sums up.
std::string reason_in(const std::vector<std::string>& lines) {
    auto end = std::ranges::find_if(lines, [](const std::string& line) {
        return starts_with_any(line, {"Verification failed: ", "processed ", "-- END PROG LOAD"});
    });
    while (end != lines.begin() && is_trace(end[-1])) end--;
    constexpr int max_lines = 3;
    auto start = end;
    while (start != lines.begin() && end - start < max_lines && !is_trace(start[-1])) start--;
    std::string reason;
    for (; start != end; start++) reason += (reason.empty() ? "" : "; ") + *start;
    return reason;
}

std::string_view hint_for(std::string_view reason) {
    const auto has = [&](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(parts,
                                   [&](auto part) { return reason.find(part) != part.npos; });
    };
    if (has({"program is too large", "too complex", "infinite loop", "back-edge"})) {
        return "the verifier follows every turn of a loop; do one item and return AC_NEXT, or use "
               "ac_loop, and keep the counters in the window";
    }
    if (has({"_or_null"})) return "test the pointer for null before you use it";
    if (has({"Unreleased reference"})) return "call anycall_unmap on every way out";
    if (has({"stack size"})) return "the stack has 512 bytes; move large locals into the window";
    if (has({"unbounded", "min value", "max value", "outside of the allowed", "invalid access to",
             "variable-offset", "variable offset", "out of bounds"})) {
        return "read the index once and mask it with ac_index, and keep the whole access inside "
               "its array";
    }
    if (has({"invalid mem access"})) {
        return "only the mapped window, the stack and constants can be reached; keep offsets in "
               "the window, not pointers, and read other memory with ac_copy_from_caller";
    }
    if (has({"!read_ok", "read from stack"})) return "initialise every local";
    return "docs/kit.md has the rules for a program; anycall-cc takes ordinary C";
}

}  // namespace

std::string explain_rejection(std::string_view log) {
    const std::vector<std::string> lines = lines_of_log(log);
    const std::string reason = reason_in(lines);
    std::string text = "the verifier rejected it" + (reason.empty() ? "" : ": " + reason);
    text.append(rejected_line(lines)).append("\n  hint: ").append(hint_for(reason));
    return text + "\nThe end of its log:" + tail_of(log);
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
