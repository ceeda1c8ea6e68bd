#include "common/magic/patterns.h"

#include <gtest/gtest.h>

#include "bpf/magic_match.h"
#include "common/io/diagnostics.h"
#include "common/magic/file_types.h"
#include "tests/support/random_tree.h"

namespace ac::magic {
namespace {

struct Verdict {
    bool match;
    int reads;
};

// Runs the matcher over CONTENT, which comes at most STEP bytes a read.
Verdict judge(const Patterns& patterns, std::string_view content, size_t step = SIZE_MAX) {
    const auto window = std::make_unique_for_overwrite<magic_window>();
    compile(patterns, window->rules);
    window->file = {};
    int result = MAGIC_MORE;
    int reads = 0;
    for (magic_start(&window->file); result == MAGIC_MORE; reads++) {
        const magic_read read = magic_next_read(&window->rules, &window->file);
        const size_t count =
            content.copy(reinterpret_cast<char*>(read.into), std::min<size_t>(read.count, step),
                         std::min<size_t>(read.offset, content.size()));
        result = magic_take(&window->rules, &window->file, static_cast<long>(count));
    }
    return {result == MAGIC_MATCH, reads};
}

TEST(Patterns, HexTakesTheUsualSeparators) {
    for (const char* text : {"7f454C46", "7f 45 4c 46", "7f:45:4c:46", "0x7f454c46"}) {
        EXPECT_EQ(parse_hex(text), "\177ELF");
    }
    for (const char* text : {"7", "7f4", "7 f", "zz", "-1", "0x"}) {
        EXPECT_THROW(parse_hex(text), UsageError) << text;
    }
}

TEST(Patterns, AgreeWithAPlainComparisonWhateverTheReadsBring) {
    test::Random random(1);
    const auto text = [&](size_t size) {
        std::string made;
        while (made.size() < size) made += random.one_in(12) ? '\0' : 'a';
        return made;
    };
    int matches = 0;
    for (int round = 0; round < 3000; round++) {
        const std::string content = text(random.below(40));
        Patterns patterns = {.offset = random.below(12)};
        bool expected = false;
        for (size_t n = random.below(3) + 1; n > 0; n--) {
            const std::string& one = patterns.at_offset.emplace_back(text(random.below(26) + 1));
            expected |= content.size() >= patterns.offset &&
                        content.compare(patterns.offset, one.size(), one) == 0;
        }
        matches += expected ? 1 : 0;
        ASSERT_EQ(judge(patterns, content, random.below(30) + 1).match, expected) << round;
    }
    EXPECT_GT(matches, 300);
}

TEST(Patterns, NearOnesShareARead) {
    Patterns patterns = {.signatures = {{0, "ab"}, {257, "ustar"}}};
    EXPECT_EQ(judge(patterns, std::string(50'000, 'x')).reads, 1);
    patterns.signatures.push_back({32769, "CD001"});
    EXPECT_EQ(judge(patterns, std::string(50'000, 'x')).reads, 2);
}

TEST(Patterns, AShortFileThatCannotMatchIsReadOnce) {
    EXPECT_EQ(judge({.interpreters = {"sh"}}, "tiny\n").reads, 1);
    EXPECT_EQ(judge({.interpreters = {"sh"}}, "#!/bin/bash\n").reads, 1);
}

TEST(Patterns, AnInterpreterIsNotJudgedByHalfItsName) {
    EXPECT_FALSE(judge({.interpreters = {"sh"}}, "#!/bin/shell\n", 1).match);
    EXPECT_TRUE(judge({.interpreters = {"sh"}}, "#!/usr/bin/env sh", 1).match);
    const std::string cut = "#!/" + std::string(MAGIC_LINE_BYTES - 6, 'x') + "/shell\n";
    EXPECT_FALSE(judge({.interpreters = {"sh"}}, cut).match);
}

TEST(Patterns, ExceptionsAndWrappersHoldWhateverTheReadsBring) {
    using namespace std::string_literals;
    Patterns patterns;
    for (const char* type : {"ar", "zstd", "iso"}) add_signatures(type, patterns.signatures);
    const std::string skippable = "P*M\x18\3\0\0\0abc"s;
    for (const size_t step : {1, 3, 9, 100}) {
        EXPECT_TRUE(judge(patterns, "!<arch>\n", step).match);
        EXPECT_TRUE(judge(patterns, "!<arch>\ndebian.o/       ", step).match);
        EXPECT_FALSE(judge(patterns, "!<arch>\ndebian-binary   ", step).match);
        EXPECT_TRUE(judge(patterns, skippable + skippable + "(\xb5/\xfd", step).match);
        EXPECT_FALSE(judge(patterns, skippable + "!<arch>\n", step).match);
    }
}

TEST(Patterns, TheLimitsAreErrors) {
    const std::string longest(MAGIC_SPAN_BYTES, 'x');
    EXPECT_TRUE(judge({.at_offset = {longest}}, longest).match);
    EXPECT_THROW(judge({.at_offset = {longest + "x"}}, ""), Error);
    Patterns many = {.at_offset = test::Strings(MAGIC_MAX_WORDS, "no")};
    many.at_offset.back() = "yes";
    EXPECT_TRUE(judge(many, "yes").match);
    many.at_offset.emplace_back("more");
    EXPECT_THROW(judge(many, ""), Error);
}

}  // namespace
}  // namespace ac::magic
