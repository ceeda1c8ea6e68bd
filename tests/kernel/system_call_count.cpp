#include "tests/kernel/system_call_count.h"

#include <filesystem>
#include <sstream>

#include "tests/support/temp_dir.h"

namespace ac::test {

SystemCallCount count_system_calls(Command command, const std::string& producer) {
    // An unprivileged strace must write the log, and may be unable to reach the build directory.
    const TempDir scratch;
    scratch.directory("open", 0777);
    const std::string log = scratch / "open/log";
    const std::string copy = scratch / std::filesystem::path(command.argv.at(0)).filename();
    std::filesystem::copy_file(command.argv[0], copy);
    command.argv[0] = copy;

    command.argv = Strings{"strace", "-f", "-qq", "-e", "signal=none", "-o", log} + command.argv;
    if (!producer.empty()) {
        command.argv = Strings{"sh", "-c", producer + R"( | "$@")", "sh"} + command.argv;
    }
    SystemCallCount count = {run(command)};

    // "PID name(...", and a second line "PID <... name resumed>" if another thread came between.
    std::istringstream lines(read_file(log));
    std::string pid;
    for (std::string call; lines >> pid >> std::ws && getline(lines, call);) {
        if (call.starts_with("<...")) continue;
        count.by_name[call.substr(0, call.find('('))]++;
        count.total++;
    }
    return count;
}

}  // namespace ac::test
