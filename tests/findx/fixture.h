#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "tests/support/every_mode.h"
#include "tests/support/reference.h"

namespace ac::test {

// The same command for GNU find, with its messages in English.
inline Command for_gnu_find(Command command) {
    command.argv[0] = reference("find");
    command.environment.emplace_back("LANGUAGE=en");
    return command;
}

inline testing::AssertionResult same_results(const Command& command, const Result& expected,
                                             const Result& got) {
    if (got == expected) return testing::AssertionSuccess();
    const auto from_difference = [](const std::string& one, const std::string& other) {
        const size_t at = std::ranges::mismatch(one, other).in1 - one.begin();
        return testing::PrintToString(one.substr(at - std::min<size_t>(at, 80), 240));
    };
    std::string words;
    for (const std::string& word : command.argv) words += "'" + word + "' ";
    return testing::AssertionFailure()
           << testing::PrintToString(words) << testing::PrintToString(command.environment)
           << (command.unprivileged ? " unprivileged" : "") << "\nstatus " << expected.status
           << " from GNU, and " << got.status
           << "\nGNU's stdout: " << from_difference(expected.out, got.out)
           << "\nour stdout:   " << from_difference(got.out, expected.out)
           << "\nGNU's stderr: " << from_difference(expected.err, got.err)
           << "\nour stderr:   " << from_difference(got.err, expected.err);
}

// Whether a command of ours does just what GNU find does in its place.
inline testing::AssertionResult same_as_gnu_find(Command command, const Strings& own_options = {}) {
    command.called_as = "find";
    const Result expected = run(for_gnu_find(command));
    command.argv.insert(command.argv.begin() + 1, own_options.begin(), own_options.end());
    return same_results(command, expected, run(command));
}

// The words of TEXT, in which '' is an empty one.
inline Strings words_of(const std::string& text) {
    Strings words;
    std::istringstream stream(text);
    for (std::string word; stream >> word;) words.push_back(word == "''" ? "" : word);
    return words;
}

class FindTest : public ModeTest {
  protected:
    FindTest() : ModeTest("findx") {}

    // The lines that it prints, sorted, of a run that must succeed.
    Strings found(const std::string& arguments) const {
        const Result result = call(words_of(arguments));
        EXPECT_EQ(result.status, 0) << arguments;
        EXPECT_EQ(result.err, "") << arguments;
        Strings lines;
        std::istringstream stream(result.out);
        for (std::string line; std::getline(stream, line);) lines.push_back(line);
        std::ranges::sort(lines);
        return lines;
    }
};

}  // namespace ac::test
