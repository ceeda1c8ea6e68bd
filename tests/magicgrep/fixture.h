#pragma once

#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "tests/support/every_mode.h"

namespace ac::test {

inline std::multiset<std::string> nul_separated(const std::string& text) {
    std::istringstream stream(text);
    std::multiset<std::string> all;
    for (std::string one; std::getline(stream, one, '\0');) all.insert(one);
    return all;
}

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
