#include "common/cli/main.h"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <mutex>

#include "common/cli/locale.h"
#include "common/cli/options.h"
#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"

namespace ac {
namespace {

int status_on_failure = 1;
bool has_usage_option = false;

}  // namespace

void mention_usage_option() { has_usage_option = true; }

void report_exception() {
    try {
        throw;
    } catch (const UsageError& error) {
        if (*error.what() != '\0') warn(error.what());
        const std::string name = program_invocation_name;
        const std::string usage = has_usage_option ? " or '" + name + " --usage'" : "";
        write_all(STDERR_FILENO, "Try '" + name + " --help'" + usage + " for more information.\n");
    } catch (const std::bad_alloc&) {
        warn("memory exhausted");
    } catch (const std::exception& error) {
        warn(error.what());
    }
}

int run_main(int argc, char** argv, int failure_status, int (*body)(std::span<char*>)) {
    status_on_failure = failure_status;
    reserve_standard_descriptors();
    adopt_locale();
    try {
        return body({argv, static_cast<size_t>(argc)});
    } catch (const EarlyExit&) {
        return 0;
    } catch (const UsageError& error) {
        report_exception();
        return error.status().value_or(failure_status);
    } catch (...) {
        report_exception();
        return failure_status;
    }
}

void die_of_exception() {
    // Never unlocked: when several threads meet the same failure, the first one speaks.
    static std::mutex first;
    first.lock();
    report_exception();
    _exit(status_on_failure);
}

void die_quietly_on_closed_pipe() {
    signal(SIGPIPE, SIG_DFL);
    sigset_t pipe_only;
    sigemptyset(&pipe_only);
    sigaddset(&pipe_only, SIGPIPE);
    sigprocmask(SIG_UNBLOCK, &pipe_only, nullptr);
}

}  // namespace ac
