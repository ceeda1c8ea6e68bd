#include "common/format/number.h"

#include "common/format/testing.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

using enum NumberStatus;
using Number = LocaleTest;

TEST_F(Number, AcceptsBasesSignsAndSuffixes) {
    const std::pair<const char*, int64_t> cases[] = {
        {"10", 10},        {"010", 8},  {"0x1E", 30},      {" \t+7", 7},
        {"-1K", -1024},    {"K", 1024}, {"2kB", 2000},     {"2KD", 2000},
        {"1MiB", 1 << 20}, {"0Q", 0},   {"-8E", INT64_MIN}};
    for (const auto& [text, value] : cases) {
        const Parsed<int64_t> parsed = parse_signed(text, threshold_letters);
        EXPECT_EQ(parsed.status, ok) << text;
        EXPECT_EQ(parsed.value, value) << text;
    }
}

TEST_F(Number, TellsFailuresApart) {
    for (const char* text : {"", "x", "-0", "-1", " K", "+K", "R"}) {
        EXPECT_EQ(parse_unsigned(text, block_size_letters).status, invalid) << text;
    }
    for (const char* text : {"1x", "1 ", "08", "0x", "1.5K", "Ki", "p", "99999999999999999999x"}) {
        EXPECT_EQ(parse_unsigned(text, block_size_letters).status, invalid_suffix) << text;
    }
    for (const char* text : {"16E", "Z", "18446744073709551616"}) {
        EXPECT_EQ(parse_unsigned(text, block_size_letters).status, too_large) << text;
    }
    EXPECT_EQ(parse_signed("1K").status, invalid_suffix);
}

TEST_F(Number, SaturatesWhenTooLarge) {
    EXPECT_EQ(parse_unsigned("18446744073709551616").value, UINT64_MAX);
    EXPECT_EQ(parse_signed("8E", threshold_letters).value, INT64_MAX);
    EXPECT_EQ(parse_signed("-9E", threshold_letters).value, INT64_MIN);
}

TEST_F(Number, Messages) {
    EXPECT_EQ(number_error(invalid, "--block-size", "a'b"), "invalid --block-size argument 'a'b'");
    EXPECT_EQ(number_error(invalid_suffix, "-B", "1x"), "invalid suffix in -B argument '1x'");
    EXPECT_EQ(number_error(too_large, "-t", "8E"), "-t argument '8E' too large");
}

TEST_F(Number, AgreesWithGnuDuOnThresholds) {
    REQUIRE_REFERENCE("du");
    const TempDir dir;
    for (int i = 0; i < 80; ++i) {
        std::string text = pick({"", "", "", " ", "+", "-"});
        text += pick({"", "1", "8", "017", "0xb", "9223372036854775808"});
        text += pick({"", "", "k", "m", "g", "G", "E", "Q", "b"});
        text += pick({"", "", "", "B", "iB", "D", "i"});
        const Parsed<int64_t> parsed = parse_signed(text, threshold_letters);
        const std::string error = number_error(parsed.status, "-t", text);
        EXPECT_EQ(gnu({"du", "-t", text, dir.path()}).err,
                  parsed.ok() ? "" : "du: " + error + "\n");
    }
}

}  // namespace
}  // namespace ac::test
