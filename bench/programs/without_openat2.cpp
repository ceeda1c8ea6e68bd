// without_openat2 COMMAND...: runs it as on a kernel that does not know OPENAT2_REGULAR.
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "common/cli/main.h"
#include "common/io/diagnostics.h"
#include "tests/support/sandbox.h"

int main(int argc, char** argv) {
    return ac::run_main(argc, argv, 2, [](std::span<char*> arguments) -> int {
        if (arguments.size() < 2) throw ac::Error("give a command");
        ac::test::deny_system_call(SYS_openat2, EINVAL);
        execvp(arguments[1], &arguments[1]);
        throw ac::Error(ac::with_cause(arguments[1], errno));
    });
}
