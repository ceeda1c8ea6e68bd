#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include "tests/cpx/trees.h"
#include "tests/support/every_mode.h"
#include "tests/support/reference.h"

namespace ac::test {

class CpxTest : public ModeTest {
  protected:
    CpxTest() : ModeTest("cpx") {}

    Command cp_command(const Strings& arguments, const std::string& input = "") const {
        Command cp = command(arguments, input);
        cp.called_as = "cp";
        return cp;
    }
    Result cp(const Strings& arguments, const std::string& input = "") const {
        return run(cp_command(arguments, input));
    }
    std::string read(const std::string& name) const { return read_file(dir / name); }
};

}  // namespace ac::test
