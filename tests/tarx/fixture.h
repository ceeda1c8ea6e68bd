#pragma once

#include <gmock/gmock.h>

#include "tests/support/every_mode.h"
#include "tests/support/random_tree.h"
#include "tests/support/tar_builder.h"

namespace ac::test {

// A line for PATH and for each file in it: type, mode, owner, links, time, contents and attributes.
// It opens up the directories that their owner cannot read.
Strings manifest(const std::string& path);

// Bytes that neither repeat nor compress.
std::string noise(size_t size, unsigned seed = 1);

// One extraction or listing, to be made by both tars.
struct Trial {
    std::string archive;  // in the file ../a.tar
    Strings arguments = {"-xvf", "../a.tar"};
    std::string before;  // a shell script, run in the target
    bool unprivileged = false;
    bool same_words = true;  // on stderr too
    Strings own_options;
};

class TarxTest : public ModeTest {
  protected:
    TarxTest() : ModeTest("tarx") {}

    // Runs each tar in a directory of its own, and compares output, exit status and tree.
    testing::AssertionResult same_as_gnu(const Trial& trial) const;

    // tmpfs has them only from Linux 6.6.
    bool has_user_attributes() const;

    // Into dir/out, from standard input.
    Result extract(const std::string& archive, const Strings& options = {}) const;
    // In the directory, with our command as "$@".
    Result shell(const std::string& script) const;
};

}  // namespace ac::test
