#include "utils/anycall/trace.h"

#include <sys/wait.h>
#include <unistd.h>

#include "common/io/diagnostics.h"
#include "utils/anycall/call_text.h"
#include "utils/anycall/child.h"
#include "utils/anycall/device.h"
#include "utils/anycall/events.h"

namespace ac::admin {
namespace {

std::string lines_for(const std::vector<KernelCall>& calls, uint32_t first_task) {
    std::string lines;
    for (const KernelCall& call : calls) {
        if (call.task != first_task) lines += "[pid " + std::to_string(call.task) + "] ";
        lines += call_text(call) + "\n";
    }
    return lines;
}

}  // namespace

int trace(std::span<const std::string_view> command, const std::string& output) {
    if (!ac_module_is_loaded()) throw Error("the module is not loaded");
    const UniqueFd file = create_report(output);
    HeldChild child(command);
    CallEvents events(child.pid());
    child.release();

    int status = 0;
    int error = 0;
    for (bool ended = false; !ended;) {
        events.wait();
        ended = waitpid(child.pid(), &status, WNOHANG) != 0;
        const std::string lines = lines_for(events.take(), child.pid());
        if (error == 0) error = write_all(file ? file.get() : STDERR_FILENO, lines);
    }
    if (error != 0) throw Error(with_cause("cannot write the trace", error));
    if (const uint64_t lost = events.lost(); lost > 0) {
        warn(std::to_string(lost) + " kernel calls came too fast, and are not shown");
    }
    return exit_status_of(status);
}

}  // namespace ac::admin
