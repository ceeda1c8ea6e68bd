#include "common/format/width.h"

#include "common/format/testing.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

using Width = LocaleTest;

std::string truncated(std::string_view text, size_t width) {
    std::string out;
    const size_t used = append_truncated(out, text, width);
    EXPECT_EQ(used, display_width(out));
    return out;
}

TEST_F(Width, SingleByteLocaleCountsPrintableBytes) {
    EXPECT_EQ(listing_width("a\tb日"), 2U);
    EXPECT_EQ(truncated("abcdef", 6), "abcdef");
    EXPECT_EQ(truncated("abcdef", 5), "ab...");
    EXPECT_EQ(truncated("abcdef", 2), "..");
}

TEST_F(Width, Utf8CountsCells) {
    REQUIRE_LOCALE("C.UTF-8");
    EXPECT_EQ(listing_width("a日e\xcc\x81"), 4U);
    EXPECT_EQ(listing_width("a\tb"), std::nullopt);
    EXPECT_EQ(listing_width("a\xff"), std::nullopt);
    EXPECT_EQ(display_width("a\t\xff\xe2\x80"), 4U);
}

TEST_F(Width, TruncatesBetweenCharacters) {
    REQUIRE_LOCALE("C.UTF-8");
    EXPECT_EQ(truncated("日本語", 6), "日本語");
    EXPECT_EQ(truncated("日本語", 5), "日本…");
    EXPECT_EQ(truncated("日本語", 4), "日…");
    EXPECT_EQ(truncated("e\xcc\x81xy", 2), "e\xcc\x81…");
    EXPECT_EQ(truncated("ab", 1), "…");
    EXPECT_EQ(truncated("ab", 0), "");
}

TEST_F(Width, AgreesWithGnuLs) {
    REQUIRE_REFERENCE("ls");
    const TempDir dir;
    const std::string widest(20, 'w');
    dir.file(widest, "");
    Strings names = {widest, widest};
    for (int i = 0; i < 100; ++i) {
        names.push_back(join_random({"a", "é", "日", "😀", "\xcc\x81", "\xe2\x80\x8b"}, 5));
        dir.file(names.back(), "");
        names.push_back(widest);
    }
    for (const char* locale : {"C", "C.UTF-8"}) {
        REQUIRE_LOCALE(locale);
        // Two columns, so that the padding after each name shows its width.
        std::string ours;
        for (size_t i = 0; i < names.size(); i += 2) {
            ours.append(names[i]).append(22 - listing_width(names[i]).value(), ' ');
            ours.append(widest).append("\n");
        }
        EXPECT_EQ(ours, gnu(Strings{"ls", "-xNU", "-T0", "-w50"} + names, dir.path()).out);
    }
}

}  // namespace
}  // namespace ac::test
