// rmx runs only in trees that the test has made, and as `nobody` unless the test is about root.
#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "tests/support/every_mode.h"
#include "tests/support/reference.h"

namespace ac::test {

// The sorted paths of all that is in it.
inline Strings left_in(const std::string& directory) {
    Strings paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(
             directory, std::filesystem::directory_options::skip_permission_denied)) {
        paths.push_back(entry.path().string().substr(directory.size() + 1));
    }
    std::ranges::sort(paths);
    return paths;
}

inline void give_to_nobody(const std::string& path) {
    if (geteuid() != 0) return;
    ASSERT_EQ(run({.argv = {"chown", "-hR", std::to_string(nobody), path}}), Result{});
}

class RmxTest : public ModeTest {
  protected:
    RmxTest() : ModeTest("rmx") {}

    Command rm_command(const Strings& arguments, const std::string& input = "") const {
        give_to_nobody(dir.path());
        Command rm = command(arguments, input);
        rm.unprivileged = true;
        rm.called_as = "rm";
        return rm;
    }
    Result rm(const Strings& arguments, const std::string& input = "") const {
        return run(rm_command(arguments, input));
    }
    Strings left() const { return left_in(dir.path()); }
};

}  // namespace ac::test
