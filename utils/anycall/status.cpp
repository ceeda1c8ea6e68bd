#include "utils/anycall/status.h"

#include <fmt/core.h>
#include <sys/ioctl.h>

#include "bpf/copy.h"
#include "bpf/magic.h"
#include "bpf/pack.h"
#include "bpf/unpack.h"
#include "bpf/walk.h"
#include "common/fs/accounts.h"
#include "common/run/engine.h"
#include "common/run/ring.h"
#include "utils/anycall/device.h"
#include "utils/anycall/load_record.h"
#include "utils/anycall/module.h"
#include "utils/anycall/policy.h"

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

// What the tools cannot afford to find out: why the module or its programs are not there.
struct Trouble {
    std::string text;
    std::string remedy;  // in place of theirs, unless it is empty
};

Trouble find_trouble() {
    const bool loaded = ac_module_is_loaded();
    if (const auto none = loaded ? std::nullopt : why_there_is_no_module()) {
        return {"  " + none->cause + "\n", none->remedy};
    }
    const std::string failure = last_load_failure();
    const std::string load = "run 'anycall load' as root";
    if (failure.empty()) return {"", loaded ? "" : load};
    return {"  the last load failed: " + failure + "\n",
            loaded ? "" : "mend that failure, then " + load};
}

std::string remedy_for(const Obstacle& obstacle, const Trouble& trouble) {
    if (obstacle.mode == Mode::anycall && !trouble.remedy.empty()) return trouble.remedy;
    const bool names_group =
        obstacle.remedy.find(fmt::format("group '{}'", default_group)) != std::string::npos;
    if (!names_group || fs::group_id(default_group)) return obstacle.remedy;
    return fmt::format("{} (there is no such group yet: 'groupadd --system {}' makes it)",
                       obstacle.remedy, default_group);
}

// Makes the very choice that the tool would make.
std::string tool_text(std::string_view tool, const Backends& job, const Trouble& trouble) {
    const Engine engine({}, {&job});
    std::string text = fmt::format("{}: auto takes {}\n", tool, name_of(engine.mode()));
    if (engine.obstacles().empty()) {
        text += "  the best mode: its programs are registered, and this user can run them\n";
    }
    for (const Obstacle& obstacle : engine.obstacles()) {
        text += fmt::format("  not {}, because {}\n    to get it: {}\n", name_of(obstacle.mode),
                            obstacle.cause, remedy_for(obstacle, trouble));
    }
    return text;
}

}  // namespace

std::string status_text() {
    const Trouble trouble = find_trouble();
    std::string text = module_text() + trouble.text;
    if (verifier_was_flawed()) text += fmt::format("  {}\n", verifier_flaw);
    text += tool_text("magicgrep", {.program = &magic_program, .uring = try_ring}, trouble);
    text += tool_text("du-ac", {.program = &walk_program}, trouble);
    text += "lsx: as du-ac, but a small listing stays in burst\n";
    text += "findx: as du-ac, but a small search stays in burst\n";
    text += tool_text("rmx", {.program = &remove_program}, trouble);
    text += tool_text("cpx", {.program = &copy_program}, trouble);
    text += tool_text("tarx", {.program = &unpack_program}, trouble);
    return text + tool_text("tarx -c", {.program = &pack_program}, trouble);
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
