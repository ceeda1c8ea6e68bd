#pragma once

#include <gmock/gmock.h>

#include "tests/support/every_mode.h"

namespace ac::test {

class MagicgrepTest : public ModeTest {
  protected:
    MagicgrepTest() : ModeTest("magicgrep") {}

    static constexpr const char* script = "#!/bin/sh\n";
    const Strings shebang = {"--magic", "#!"};

    struct Many {
        std::string list;
        std::string matches;
    };

    // A list of COUNT paths to a few hundred files, in which every third is a script.
    Many many(size_t count) const {
        constexpr size_t files = 300;
        Many made;
        for (size_t n = 0; n < count; n++) {
            const std::string name = "f" + std::to_string(n % files);
            if (n < files) dir.file(name, n % 3 == 0 ? script : "text");
            made.list += name + "\n";
            if (n % 3 == 0) made.matches += name + "\n";
        }
        return made;
    }
};

}  // namespace ac::test
