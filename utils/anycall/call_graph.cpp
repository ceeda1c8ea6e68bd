#include "utils/anycall/call_graph.h"

#include <fmt/core.h>

#include <algorithm>

namespace ac::admin {
namespace {

// Only a program that calls at random has more.
constexpr size_t max_loops = 100'000;

std::string_view take_span(std::string_view& text, std::string_view of) {
    const std::string_view span = text.substr(0, text.find_first_not_of(of));
    text.remove_prefix(span.size());
    return span;
}

}  // namespace

void CallGraph::read(std::string_view line) {
    const std::string thread(take_span(line, "0123456789"));
    take_span(line, " ");
    const std::string call(take_span(line, "abcdefghijklmnopqrstuvwxyz0123456789_"));
    if (line.starts_with("+++")) paths_.erase(thread);
    if (!call.empty() && line.starts_with('(')) add(paths_[thread], call);
}

void CallGraph::add(std::vector<std::string>& path, const std::string& call) {
    total_++;
    calls_[call]++;
    if (!path.empty()) edges_[{path.back(), call}]++;
    const auto earlier = std::ranges::find(path, call);
    if (earlier != path.end()) {
        // A loop is the same wherever it is entered. It reads best from the call that opens.
        std::vector<std::string> loop(earlier, path.end());
        const auto rank = [](const std::string& name) {
            return std::pair(!name.starts_with("open"), std::string_view(name));
        };
        std::ranges::rotate(loop, std::ranges::min_element(loop, {}, rank));
        if (loops_.size() < max_loops || loops_.contains(loop)) loops_[loop]++;
        path.erase(earlier, path.end());
    }
    path.push_back(call);
}

std::vector<CallGraph::Loop> CallGraph::loops() const {
    std::vector<Loop> loops;
    loops.reserve(loops_.size());
    for (const auto& [calls, turns] : loops_) loops.push_back({calls, turns});
    std::ranges::stable_sort(loops, std::greater(), &Loop::weight);
    return loops;
}

std::string CallGraph::dot() const {
    std::string text = "digraph calls {\n";
    for (const auto& [call, count] : calls_) {
        text += fmt::format("  \"{0}\" [label=\"{0}\\n{1}\"];\n", call, count);
    }
    uint64_t heaviest = 1;
    for (const auto& edge : edges_) heaviest = std::max(heaviest, edge.second);
    for (const auto& [ends, count] : edges_) {
        text += fmt::format("  \"{}\" -> \"{}\" [label={}, penwidth={}];\n", ends.first,
                            ends.second, count, 1 + 7 * count / heaviest);
    }
    return text + "}\n";
}

}  // namespace ac::admin
