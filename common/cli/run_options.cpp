#include "common/cli/run_options.h"

#include <cstdlib>

#include "common/format/quote.h"
#include "common/io/diagnostics.h"

namespace ac {
namespace {

constexpr unsigned max_threads = 1024;

void set_mode(RunOptions& run, const ParsedOption& given) {
    run.mode = mode_named(given.value);
    if (!run.mode) {
        throw UsageError("invalid " + given.option + " value " + quote_value(given.value) +
                         ": the modes are auto, anycall, uring, burst, bytecode, sys and libc");
    }
}

void set_threads(RunOptions& run, const ParsedOption& given) {
    run.threads = static_cast<unsigned>(number_in_range(given, 1, max_threads));
}

std::optional<ParsedOption> from_environment(const char* name) {
    const char* value = getenv(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return ParsedOption{name, value};
}

}  // namespace

void add_run_options(Options& options, RunOptions& run,
                     const std::function<bool(std::string_view)>& take_gnu_mode) {
    options.own_options();
    options.value("--mode", "MODE",
                  "how to make the system calls: auto, anycall, uring (magicgrep only), burst, "
                  "bytecode, sys or libc (default: $ANYCALL_MODE, or auto)",
                  [&run, take_gnu_mode](const ParsedOption& given) {
                      if (!take_gnu_mode || !take_gnu_mode(given.value)) set_mode(run, given);
                  });
    options.offer("auto anycall uring burst bytecode sys libc");
    options.value("--threads", "N",
                  "use at most N threads (default: $ANYCALL_THREADS, or by the number of CPUs; "
                  "one in sys and libc)",
                  [&run](const ParsedOption& given) { set_threads(run, given); });
    options.flag("--stats", "print the mode that ran, why, and its counts to stderr", run.stats);
}

void apply_run_environment(RunOptions& run) {
    if (const auto given = from_environment("ANYCALL_MODE"); given && !run.mode) {
        set_mode(run, *given);
        run.mode_from_environment = true;
    }
    if (const auto given = from_environment("ANYCALL_THREADS"); given && !run.threads) {
        set_threads(run, *given);
    }
}

}  // namespace ac
