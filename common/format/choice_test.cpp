#include "common/format/choice.h"

#include "common/format/testing.h"

namespace ac::test {
namespace {

using Choose = LocaleTest;

enum class When { always, never, if_tty };

constexpr Choice<When> whens[] = {
    {"always", When::always}, {"yes", When::always}, {"force", When::always},
    {"never", When::never},   {"no", When::never},   {"none", When::never},
    {"auto", When::if_tty},   {"tty", When::if_tty}, {"if-tty", When::if_tty}};

TEST_F(Choose, AnAbbreviationMayFitSeveralSynonyms) {
    EXPECT_EQ(choose("--color", "al", whens).value, When::always);
    EXPECT_EQ(choose("--color", "n", whens).value, When::never);
}

TEST_F(Choose, AWholeWordBeatsLongerOnes) {
    constexpr Choice<int> styles[] = {{"c-maybe", 0}, {"clocale", 1}, {"c", 2}};
    EXPECT_EQ(choose("--quoting-style", "c", styles).value, 2);
}

TEST_F(Choose, ListsSynonymsTogether) {
    const Chosen<When> chosen = choose("--color", "a", whens);
    EXPECT_FALSE(chosen.value);
    EXPECT_EQ(chosen.error,
              "ambiguous argument 'a' for '--color'\n"
              "Valid arguments are:\n"
              "  - 'always', 'yes', 'force'\n"
              "  - 'never', 'no', 'none'\n"
              "  - 'auto', 'tty', 'if-tty'");
}

TEST_F(Choose, TakesAListingOfItsOwn) {
    EXPECT_EQ(choose("time style", "x", whens, "  - iso").error,
              "invalid argument 'x' for 'time style'\nValid arguments are:\n  - iso");
}

TEST_F(Choose, AgreesWithGnuLs) {
    REQUIRE_REFERENCE("ls");
    for (const char* locale : {"C", "C.UTF-8"}) {
        REQUIRE_LOCALE(locale);
        for (int i = 0; i < 15; ++i) {
            const std::string text = join_random({"", "", "a", "n", "o", "if", "'", "é"}, 2);
            const Chosen<When> chosen = choose("--color", text, whens);
            EXPECT_EQ(gnu({"ls", "-d", "--color=" + text}).err,
                      chosen.value
                          ? ""
                          : "ls: " + chosen.error + "\nTry 'ls --help' for more information.\n");
        }
    }
}

}  // namespace
}  // namespace ac::test
