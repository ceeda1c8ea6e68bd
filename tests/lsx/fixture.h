#pragma once

#include <gmock/gmock.h>

#include "tests/support/every_mode.h"
#include "tests/support/reference.h"
#include "tests/support/terminal.h"

namespace ac::test {

class LsxTest : public ModeTest {
  protected:
    LsxTest() : ModeTest("lsx") {}

    // Whether a command of ours does just what GNU ls does in its place. With COLUMNS, stdout and
    // stderr share a terminal, which also shows where the diagnostics fall among the output.
    static testing::AssertionResult like_gnu(Command ours, std::optional<unsigned> columns = {}) {
        ours.called_as = "ls";
        const auto result_of = [&](const Command& one) {
            return columns ? Terminal(*columns).run(one, true) : run(one);
        };
        const Result got = result_of(ours);
        ours.argv[0] = reference("ls");
        const Result expected = result_of(ours);
        return testing::AssertionResult(got == expected)
               << testing::PrintToString(ours.argv + ours.environment) << "\nGNU: " << expected
               << "\nours: " << got;
    }

    void fill(const std::string& directory, size_t count) const {
        for (size_t n = 0; n < count; n++) dir.file(directory + "/f" + std::to_string(n), "");
    }
};

}  // namespace ac::test
