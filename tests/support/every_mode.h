// Behaviour tests run once for each mode.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/command.h"
#include "tests/support/temp_dir.h"

namespace ac::test {

// Those in $ANYCALL_TEST_MODES, which is "anycall" in the VM, or else the ones that need no module.
Strings modes_under_test(bool with_uring);

// Whether this is the test VM, where a process costs twenty times as much.
bool emulated();

bool anycall_is_under_test();

// A fixture with a directory, in which it runs one of our tools in the mode under test.
class ModeTest : public testing::TestWithParam<std::string> {
  protected:
    explicit ModeTest(const std::string& name) : tool_(tool(name)) {}
    // Skips, and says so, where this machine has io_uring switched off.
    void SetUp() override;

    Command command(const Strings& arguments, const std::string& input = "") const;
    Result call(const Strings& arguments, const std::string& input = "") const {
        return run(command(arguments, input));
    }

    TempDir dir{memory_directory()};

  private:
    std::string tool_;
};

}  // namespace ac::test

#define IN_EVERY_MODE(fixture, with_uring)                                              \
    INSTANTIATE_TEST_SUITE_P(Modes, fixture,                                            \
                             testing::ValuesIn(ac::test::modes_under_test(with_uring)), \
                             [](const auto& one) { return one.param; })
