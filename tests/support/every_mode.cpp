#include "tests/support/every_mode.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

namespace ac::test {

Strings modes_under_test(bool with_uring) {
    const char* chosen = getenv("ANYCALL_TEST_MODES");
    std::istringstream list(chosen != nullptr ? chosen : "libc,sys,burst,bytecode,uring,auto");
    Strings modes;
    for (std::string mode; std::getline(list, mode, ',');) {
        if (with_uring || mode != "uring") modes.push_back(mode);
    }
    return modes;
}

bool emulated() { return getenv("ANYCALL_VM") != nullptr; }

bool anycall_is_under_test() { return std::ranges::count(modes_under_test(false), "anycall") > 0; }

void ModeTest::SetUp() {
    // Where io_uring is on, the call gets as far as its missing argument.
    if (GetParam() == "uring" && syscall(SYS_io_uring_setup, 1, nullptr) < 0 && errno != EFAULT) {
        GTEST_SKIP() << "io_uring is not available here";
    }
}

Command ModeTest::command(const Strings& arguments, const std::string& input) const {
    return {.argv = Strings{tool_} + arguments,
            .input = input,
            .directory = dir.path(),
            .environment = {"ANYCALL_MODE=" + GetParam()}};
}

}  // namespace ac::test
