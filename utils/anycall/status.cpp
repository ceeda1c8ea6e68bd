#include "utils/anycall/status.h"

#include <fmt/core.h>
#include <sys/ioctl.h>

#include "bpf/magic.h"
#include "bpf/unpack.h"
#include "bpf/walk.h"
#include "common/run/engine.h"
#include "common/run/ring.h"
#include "utils/anycall/load_record.h"
#include "utils/anycall/module.h"

namespace ac::admin {
namespace {

// Stands in for a tool's uring mode: the engine only needs to know whether a ring can be had.
std::unique_ptr<UringExecutor> try_ring() {
    const Ring ring(1);
    return nullptr;
}

std::string module_text() {
    try {
        const Device device;
        const anycall_info info = device.info();
        std::string names;
        for (const anycall_program_id& id : device.programs()) names.append(" ").append(id.name);
        return fmt::format(
            "module: loaded; {} runs under way, {} windows, {} KiB pinned\n"
            "programs:{}\n",
            info.runs, info.windows, info.pinned_bytes / 1024, names.empty() ? " none" : names);
    } catch (const Unavailable&) {
        return ac_module_is_loaded() ? "module: loaded, but out of reach\n"
                                     : "module: not loaded\n";
    }
}

std::string trouble_text() {
    if (const std::string cause = ac_module_is_loaded() ? "" : why_there_is_no_module();
        !cause.empty()) {
        return "  " + cause + "\n";
    }
    const std::string cause = last_load_failure();
    return cause.empty() ? "" : "  the last load failed: " + cause + "\n";
}

// Makes the very choice that the tool would make.
std::string tool_text(std::string_view tool, const JobKind& job) {
    const Engine engine({}, {&job});
    std::string text = fmt::format("{}: auto takes {}\n", tool, name_of(engine.mode()));
    if (engine.obstacles().empty()) {
        text += "  the best mode: its programs are registered, and this user can run them\n";
    }
    for (const Obstacle& obstacle : engine.obstacles()) {
        text += fmt::format("  not {}, because {}\n    to get it: {}\n", name_of(obstacle.mode),
                            obstacle.cause, obstacle.remedy);
    }
    return text;
}

}  // namespace

std::string status_text() {
    std::string text = module_text() + trouble_text();
    text += tool_text("magicgrep", {.program = &magic_program, .uring = try_ring});
    text += tool_text("du-ac", {.program = &walk_program});
    text += "lsx: as du-ac, but a small listing stays in burst\n";
    return text + tool_text("tarx", {.program = &unpack_program});
}

std::string stats_text() {
    if (!ac_module_is_loaded()) throw Error("the module is not loaded");
    const auto row = [](const auto&... cells) {
        return fmt::format("{:<14} {:>9} {:>12} {:>12} {:>8} {:>12} {:>7} {:>10}\n", cells...);
    };
    std::string text = row("program", "runs", "calls", "saved", "refusals", "budget_stops",
                           "windows", "pinned_kib");
    const Device device;
    for (const anycall_program_id& id : device.programs()) {
        anycall_stats stats = {id};
        if (ioctl(device.fd(), ANYCALL_STATS, &stats) != 0) {
            throw Error(with_cause("the module gives no counts", errno));
        }
        const uint64_t saved = stats.kernel_calls - std::min(stats.kernel_calls, stats.runs);
        text += row(id.name, stats.runs, stats.kernel_calls, saved, stats.refusals,
                    stats.budget_stops, stats.windows, stats.pinned_bytes / 1024);
    }
    return text;
}

}  // namespace ac::admin
