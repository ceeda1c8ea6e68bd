#pragma once

#include <gmock/gmock.h>

#include "tests/support/every_mode.h"
#include "tests/support/reference.h"

namespace ac::test {

// Whether a command of ours does just what GNU du does in its place.
inline testing::AssertionResult same_as_gnu(Command command, const Strings& own_options = {}) {
    command.called_as = "du";
    Command gnu = command;
    gnu.argv[0] = reference("du");
    command.argv.insert(command.argv.begin() + 1, own_options.begin(), own_options.end());
    const Result expected = run(gnu);
    const Result got = run(command);
    if (got == expected) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << testing::PrintToString(command.argv) << testing::PrintToString(command.environment)
           << "\nGNU: " << expected << "\nours: " << got;
}

class DuTest : public ModeTest {
  protected:
    DuTest() : ModeTest("du-ac") {}

    void sized(const std::string& name, size_t bytes) const {
        dir.file(name, std::string(bytes, 'x'));
    }

    Command narrow(const Strings& arguments) const {
        Command one = command(arguments);
        one.environment.emplace_back("COLUMNS=40");
        return one;
    }
};

}  // namespace ac::test
