#include "common/format/date.h"

#include "common/format/testing.h"
#include "tests/support/random_tree.h"

namespace ac::test {
namespace {

class DateTest : public LocaleTest {
  protected:
    DateTest() { use_zone("UTC0"); }
    ~DateTest() override { use_zone("UTC0"); }

    static void use_zone(const std::string& zone) {
        setenv("TZ", zone.c_str(), 1);
        tzset();
    }

    // On Thursday, 2024-02-29, at 12:30:45.5 UTC, unless NOW says otherwise.
    static std::string parsed(std::string_view text, timespec now = {1709209845, 500'000'000}) {
        const auto date = parse_date(text, now);
        if (!date) return "invalid";
        return std::to_string(date->tv_sec) + "." +
               std::to_string(date->tv_nsec + 1'000'000'000).substr(1);
    }
};

TEST_F(DateTest, ReadsEachKindOfItem) {
    EXPECT_EQ(parsed(""), "1709164800.000000000");
    EXPECT_EQ(parsed("now"), "1709209845.500000000");
    EXPECT_EQ(parsed("2 days ago"), "1709037045.500000000");
    EXPECT_EQ(parsed("last friday"), "1708646400.000000000");
    EXPECT_EQ(parsed("1970-01-02T00:00:01,25+01:00"), "82801.250000000");
    EXPECT_EQ(parsed("Jan 1, 70 (a (nested) comment) 1pm"), "46800.000000000");
    EXPECT_EQ(parsed("@-1.0000000001"), "-2.999999999");
}

TEST_F(DateTest, RefusesWhatIsNoDate) {
    for (const char* text :
         {"2023-02-29", "24:00", "13pm", "soon", "1:00 2:00", "@1 utc", "1.5 days",
          "99999999999999999999", "9223372036854775807 years", "TZ=\"x"}) {
        EXPECT_EQ(parsed(text), "invalid") << text;
    }
}

TEST_F(DateTest, AZoneRuleHoldsForOneDate) {
    EXPECT_EQ(parsed("TZ=\"<-07>+7\" 1970-01-01"), "25200.000000000");
    EXPECT_STREQ(getenv("TZ"), "UTC0");
    EXPECT_EQ(parsed("1970-01-01"), "0.000000000");
}

TEST_F(DateTest, AgreesWithGnuOnRandomDates) {
    REQUIRE_REFERENCE("date");
    const Strings pieces = {
        "2021-03-14", "2021-11-07", "99-1-2",     "2020-02-30", "11/14", "1/2/2003",    "2003/1/2",
        "nov",        "Sept",       "feb.",       "14",         "3",     "0",           "2022",
        "20220101",   "14-nov-22",  "jan-5-2001", "2:30",       "1:30",  "23:59:59.75", "12",
        "am",         "p.m.",       "T",          "J",          "Z",     "k",           "utc",
        "E.S.T.",     "EST",        "EDT",        "cest",       "dst",   "+1",          "-0530",
        "+05:30",     "-25",        "mon",        "Thurs",      "next",  "last",        "third",
        "this",       "day",        "weeks",      "month",      "year",  "hours",       "min",
        "sec",        "1.5",        "-0.25",      "ago",        "hence", "yesterday",   "today",
        ",",          "-",          ":",          "(x)",        "@"};
    Random random(1);
    for (const char* zone : {"UTC0", "EST5EDT,M3.2.0,M11.1.0"}) {
        use_zone(zone);
        Strings dates;
        std::string input;
        for (unsigned count = rounds(4000); count > 0; count--) {
            // Each has a time of day, so that the clock's own does not matter.
            std::string text = "11:22";
            for (size_t more = random.below(5); more > 0; more--) {
                const std::string piece = random.pick(pieces);
                const char* gap = random.one_in(5) ? "" : " ";
                text = random.one_in(2) ? piece + gap + text : text + gap + piece;
            }
            dates.push_back(text);
            input += text + "\n@-7\n";
        }
        const time_t now = time(nullptr);
        const Result result = run({.argv = {reference("date"), "-f-", "+%s.%N"},
                                   .input = input,
                                   .environment = {std::string("TZ=") + zone}});
        const Strings lines = records(result.out, '\n');
        size_t line = 0;
        for (const std::string& text : dates) {
            const std::string expected =
                lines.at(line) == "-7.000000000" ? "invalid" : lines[line++];
            line++;
            // The time of day may have been taken for a zone.
            if (parsed(text, {now, 0}) != parsed(text, {now, 1})) continue;
            // Midnight may have passed.
            if (parsed(text, {time(nullptr), 0}) == expected) continue;
            EXPECT_EQ(parsed(text, {now, 0}), expected) << text << " in " << zone;
        }
    }
}

}  // namespace
}  // namespace ac::test
