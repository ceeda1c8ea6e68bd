// What the tests of the formats share.
#pragma once

#include <gtest/gtest.h>

#include <clocale>
#include <cstddef>
#include <cstdlib>
#include <random>
#include <string>
#include <string_view>

#include "tests/support/command.h"
#include "tests/support/reference.h"

namespace ac::test {

// A test that may change the locale, for itself and for the GNU tools that it runs.
class LocaleTest : public testing::Test {
  protected:
    ~LocaleTest() override { setlocale(LC_ALL, "C"); }

    bool use_locale(const std::string& name) {
        locale_ = name;
        return setlocale(LC_ALL, name.c_str()) != nullptr;
    }

    // Runs a GNU tool in the test's locale, but with messages in English.
    Result gnu(Strings argv, const std::string& directory = "", Strings environment = {}) const {
        const std::string name = argv[0];
        argv[0] = reference(name);
        environment.insert(environment.end(), {"LC_ALL=", "LANG=" + locale_, "LC_MESSAGES=C"});
        if (const char* path = getenv("LOCPATH")) {
            environment.push_back(std::string("LOCPATH=") + path);
        }
        return run(
            {.argv = argv, .directory = directory, .environment = environment, .called_as = name});
    }

    size_t below(size_t limit) { return random_() % limit; }
    std::string pick(const Strings& from) { return from[below(from.size())]; }

    // Between one and `most` random pieces, joined.
    std::string join_random(const Strings& pieces, size_t max) {
        std::string text;
        for (size_t count = 1 + below(max); count > 0; --count) text += pick(pieces);
        return text;
    }

  private:
    std::string locale_ = "C";
    std::mt19937_64 random_{1};
};

// The records of `text`, each of which ends with `terminator`.
inline Strings records(std::string_view text, char terminator) {
    Strings all;
    for (size_t end = 0; (end = text.find(terminator)) != std::string_view::npos;) {
        all.emplace_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    return all;
}

}  // namespace ac::test

#define REQUIRE_LOCALE(name) \
    if (!use_locale(name)) GTEST_SKIP() << "the locale " << (name) << " is not installed"
