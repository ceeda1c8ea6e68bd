#include "common/format/size.h"

#include "common/format/testing.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

class Size : public LocaleTest {
  protected:
    Size() { clear_environment(); }
    ~Size() override { clear_environment(); }

    static void clear_environment() {
        for (const char* name : {"DU_BLOCK_SIZE", "BLOCK_SIZE", "BLOCKSIZE", "POSIXLY_CORRECT"}) {
            unsetenv(name);
        }
    }
};

BlockSize unit(std::string_view spec) {
    const Parsed<BlockSize> parsed = parse_block_size(spec);
    EXPECT_TRUE(parsed.ok()) << spec;
    return parsed.value;
}

std::string show(uint64_t bytes, const BlockSize& in) {
    std::string out;
    append_size(out, bytes, in);
    return out;
}

std::string show_blocks(uint64_t blocks, std::string_view spec) {
    std::string out;
    append_blocks(out, blocks, unit(spec));
    return out;
}

TEST_F(Size, OnlyABareUnitIsEchoed) {
    EXPECT_EQ(show(3200000, unit("1M")), "4");
    EXPECT_EQ(show(3200000, unit("m")), "4M");
    EXPECT_EQ(show(3200000, unit("KB")), "3200kB");
    EXPECT_EQ(show(3200000, unit("kiB")), "3125KiB");
    EXPECT_EQ(show(3200000, unit("KD")), "3200K");
    EXPECT_EQ(show(0, unit("E")), "0E");
}

TEST_F(Size, HumanReadableRoundsUp) {
    const std::pair<uint64_t, const char*> cases[] = {
        {0, "0"},          {1023, "1023"},         {1024, "1.0K"}, {1025, "1.1K"},
        {10137, "9.9K"},   {10138, "10K"},         {10241, "11K"}, {1047552, "1023K"},
        {1047553, "1.0M"}, {UINT64_MAX - 1, "16E"}};
    for (const auto& [bytes, text] : cases) EXPECT_EQ(show(bytes, unit("h")), text);
    EXPECT_EQ(show(999000, BlockSize::si()), "999k");
    EXPECT_EQ(show(999001, BlockSize::si()), "1.0M");
}

TEST_F(Size, Blocks) {
    EXPECT_EQ(show_blocks(3, "1K"), "2");
    EXPECT_EQ(show_blocks(8, "h"), "4.0K");
    EXPECT_EQ(show_blocks(1000, "1000"), "512");
    EXPECT_EQ(show_blocks(UINT64_MAX, "1"), "9444732965739290426880");
    EXPECT_EQ(show_blocks(UINT64_MAX, "h"), "8.0Z");
#ifdef __x86_64__
    EXPECT_EQ(show_blocks(12000, "15"), "409601");
#endif
}

TEST_F(Size, CountsKeepOnlyScalingAndTheB) {
    EXPECT_EQ(show(5000, unit("M").for_counts()), "5000");
    EXPECT_EQ(show(5000, unit("KiB").for_counts()), "5000B");
    EXPECT_EQ(show(5000, unit("si").for_counts()), "5.0k");
}

TEST_F(Size, FollowsTheLocale) {
    EXPECT_EQ(show(1234567, unit("'1")), "1234567");
    REQUIRE_LOCALE("de_DE.UTF-8");
    EXPECT_EQ(show(1234567, unit("'1")), "1.234.567");
    EXPECT_EQ(show(1234567, unit("1")), "1234567");
    EXPECT_EQ(show(1234567, unit("h")), "1,2M");
    EXPECT_EQ(show(1023001, unit("'h")), "1.000K");
}

TEST_F(Size, ZeroIsInvalidWhateverFollows) {
    for (const char* spec : {"", "'", "0", "0x", "0Z", "six"}) {
        EXPECT_EQ(parse_block_size(spec).status, NumberStatus::invalid) << spec;
    }
}

TEST_F(Size, TheFirstVariableSetDecidesEvenIfBad) {
    const auto after_setting = [](const char* name, const char* value) {
        setenv(name, value, 1);
        return block_size_from_environment("DU_BLOCK_SIZE");
    };
    EXPECT_EQ(block_size_from_environment("DU_BLOCK_SIZE"), unit("1024"));
    EXPECT_EQ(after_setting("POSIXLY_CORRECT", ""), unit("512"));
    EXPECT_EQ(after_setting("BLOCKSIZE", "M"), unit("M"));
    EXPECT_EQ(after_setting("BLOCK_SIZE", "si"), BlockSize::si());
    EXPECT_EQ(after_setting("DU_BLOCK_SIZE", "x"), unit("512"));
    EXPECT_EQ(after_setting("DU_BLOCK_SIZE", "'0"), unit("'512"));
    EXPECT_EQ(after_setting("DU_BLOCK_SIZE", "'KBx"), unit("1000"));
    EXPECT_EQ(after_setting("DU_BLOCK_SIZE", "Z").bytes, UINT64_MAX);
}

TEST_F(Size, AgreesWithGnuDu) {
    REQUIRE_REFERENCE("du");
    const TempDir dir;
    Strings sizes;
    for (int i = 0; i < 200; ++i) {
        // Just around the points where rounding changes.
        const uint64_t base = i % 2 == 0 ? 1000 : 1024;
        const uint64_t tenths[] = {10, 99, 100, (base - 1) * 10, 10 + below(10000)};
        uint64_t size = tenths[below(5)];
        for (size_t power = below(4); power > 0; --power) size *= base;
        size = size / 10 + below(3) - 1;
        sizes.push_back(std::to_string(size));
        dir.hole(sizes.back(), size);
    }
    for (const char* locale : {"C", "de_DE.UTF-8"}) {
        REQUIRE_LOCALE(locale);
        for (const char* spec : {"h", "si", "'h", "'1", "7", "'kB", "MiB", "GD", "3K", "0x200"}) {
            std::string ours;
            for (const std::string& size : sizes) {
                append_size(ours, std::stoull(size), unit(spec));
                ours.append("\t").append(size).append("\n");
            }
            EXPECT_EQ(ours, gnu(Strings{"du", "-bl", "-B", spec} + sizes, dir.path()).out) << spec;
        }
    }
}

}  // namespace
}  // namespace ac::test
