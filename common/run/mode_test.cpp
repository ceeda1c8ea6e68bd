#include "common/run/mode.h"

#include <gtest/gtest.h>

namespace ac {
namespace {

TEST(Mode, EachHasItsOwnName) {
    for (const auto& [mode, name] : {std::pair{Mode::automatic, "auto"},
                                     {Mode::anycall, "anycall"},
                                     {Mode::uring, "uring"},
                                     {Mode::burst, "burst"},
                                     {Mode::sys, "sys"},
                                     {Mode::libc, "libc"},
                                     {Mode::bytecode, "bytecode"}}) {
        EXPECT_EQ(name_of(mode), name);
        EXPECT_EQ(mode_named(name), mode);
    }
}

}  // namespace
}  // namespace ac
