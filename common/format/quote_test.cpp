#include "common/format/quote.h"

#include <set>

#include "common/format/testing.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

using enum QuotingStyle;
using Quote = LocaleTest;

TEST_F(Quote, ShellStylesQuoteOnlyWhatAShellWouldMisread) {
    EXPECT_EQ(quote("a-b.c", shell), "a-b.c");
    EXPECT_EQ(quote("", shell), "''");
    EXPECT_EQ(quote("~a", shell), "'~a'");
    EXPECT_EQ(quote("a~", shell), "a~");
    EXPECT_EQ(quote("{", shell), "'{'");
    EXPECT_EQ(quote("{a}", shell), "{a}");
    EXPECT_EQ(quote("\1", shell), "\1");
    EXPECT_EQ(quote("\1", shell_escape), R"(''$'\001')");
    EXPECT_EQ(quote("a\nb", shell_always), "'a\nb'");
}

TEST_F(Quote, ApostropheTakesDoubleQuotesWhenTheRestAllows) {
    EXPECT_EQ(quote("it's so", shell), R"("it's so")");
    EXPECT_EQ(quote("it's $5", shell), R"('it'\''s $5')");
    EXPECT_EQ(quote("\n'\n", shell_escape), R"(''$'\n'\'''$'\n')");
}

TEST_F(Quote, ExtraCharactersAreEscapedOrForceQuotes) {
    const AsciiSet extra(" @");
    EXPECT_EQ(quote("a b", escape, extra), R"(a\ b)");
    EXPECT_EQ(quote("a@", c, extra), R"("a\@")");
    EXPECT_EQ(quote("a@", c_maybe, extra), R"("a@")");
    EXPECT_EQ(quote("a@", shell, extra), "'a@'");
    EXPECT_EQ(quote("a@", literal, extra), "a@");
}

TEST_F(Quote, AppendsAndReportsAChange) {
    std::string out = ">";
    EXPECT_FALSE(append_quoted(out, "a#", shell));
    EXPECT_TRUE(append_quoted(out, std::string_view("\0", 1), escape));
    EXPECT_EQ(out, R"(>a#\000)");
}

TEST_F(Quote, DiagnosticForms) {
    EXPECT_EQ(quote_name("x"), "'x'");
    EXPECT_EQ(quote_name("é"), R"(''$'\303\251')");
    EXPECT_EQ(quote_if_needed("x"), "x");
    EXPECT_EQ(quote_if_needed("a:b"), "'a:b'");
    EXPECT_EQ(quote_if_needed("a:'"), R"("a:'")");
    EXPECT_EQ(quote_value("a'"), R"('a\'')");
    REQUIRE_LOCALE("C.UTF-8");
    EXPECT_EQ(quote_name("é\xff"), R"('é'$'\377')");
    EXPECT_EQ(quote_value("a'’"), R"(‘a'\’’)");
}

TEST_F(Quote, AgreesWithGnuLs) {
    REQUIRE_REFERENCE("ls");
    Strings pieces = {"é", "日", "’", "\xc2\x85", "\xff", "\xe2\x80", "\n", "\t", "\1", "\x7f"};
    pieces.insert(pieces.end(), 10, "'");
    pieces.insert(pieces.end(), 10, "a");
    for (const char mark : std::string_view(" !\"#$%&()*+,-:;<=>?@[\\]^_`{|}~")) {
        pieces.emplace_back(1, mark);
    }
    std::set<std::string> unique;
    while (unique.size() < 600) unique.insert(join_random(pieces, 4));
    const Strings names(unique.begin(), unique.end());
    const TempDir dir;
    for (const std::string& name : names) dir.file(name, "");

    const Strings styles = {
        "literal", "shell",   "shell-always", "shell-escape", "shell-escape-always",
        "c",       "c-maybe", "escape",       "locale",       "clocale"};
    for (const char* name : {"C", "C.UTF-8"}) {
        REQUIRE_LOCALE(name);
        for (size_t i = 0; i < styles.size(); ++i) {
            const auto style = static_cast<QuotingStyle>(i);
            const AsciiSet extra(style == escape ? " *=>@|" : "*=>@|");
            const Strings ls = {"ls",      "-U", "--zero", "--file-type", "--quoting-style",
                                styles[i], "--"};
            const Strings expected = records(gnu(ls + names, dir.path()).out, '\0');
            ASSERT_EQ(expected.size(), names.size());
            for (size_t n = 0; n < names.size(); ++n) {
                ASSERT_EQ(quote(names[n], style, extra), expected[n]) << name << ' ' << styles[i];
            }
        }
    }
}

}  // namespace
}  // namespace ac::test
