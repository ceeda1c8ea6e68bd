#include "common/format/timestamp.h"

#include "common/format/testing.h"

namespace ac::test {
namespace {

class Timestamp : public LocaleTest {
  protected:
    Timestamp() { use_zone("CET-1"); }
    ~Timestamp() override { use_zone("UTC0"); }

    static void use_zone(const char* zone) {
        setenv("TZ", zone, 1);
        tzset();
    }
};

// The default is 2021-02-03 04:05:06.012 in CET.
std::string show(std::string_view format, timespec time = {1612321506, 12000000}) {
    std::string out;
    EXPECT_TRUE(TimestampFormatter(format).append(out, time));
    return out;
}

TEST_F(Timestamp, Utc) {
    std::string out;
    TimestampFormatter("%H:%M %z", TimestampFormatter::Zone::utc).append(out, {3660, 0});
    EXPECT_EQ(out, "01:01 +0000");
}

TEST_F(Timestamp, FullIso) {
    EXPECT_EQ(show("%Y-%m-%d %H:%M:%S.%N %z"), "2021-02-03 04:05:06.012000000 +0100");
    EXPECT_EQ(show(""), "");
}

TEST_F(Timestamp, FlagsAndWidths) {
    EXPECT_EQ(show("%-d|%_m|%0e|%3q|%^a|%#Z|%6b|%06b|%s"),
              "3| 2|03|001|WED|cet|   Feb|000Feb|1612321506");
    EXPECT_EQ(show("%3N|%-N|%_5N|%11N"), "012|012|012  |01200000000");
    EXPECT_EQ(show("%+5Y|%12F|%_12F"), "+2021|002021-02-03|  2021-02-03");
}

TEST_F(Timestamp, ZoneOffsets) {
    EXPECT_EQ(show("%:z|%::z|%:::z|%-z|%_:z"), "+01:00|+01:00:00|+01|+100| +1:00");
    use_zone("XXX0:30");
    EXPECT_EQ(show("%z|%:::z"), "-0030|-00:30");
    use_zone("<-00>0");
    EXPECT_EQ(show("%z"), "-0000");
}

TEST_F(Timestamp, UnknownFieldsAreCopied) {
    EXPECT_EQ(show("%%|%f|%5f|%Ed|%::::z|%-%Y|%"), "%|%f|  %5f|%Ed|%::::z|%-2021|%");
}

TEST_F(Timestamp, DistantYears) {
    EXPECT_EQ(show("%F|%C|%y", {-62200000000, 0}), "-002-12-17|-0|02");
    EXPECT_EQ(show("%F|%Y", {400000000000, 0}), "+14645-06-30|14645");
}

TEST_F(Timestamp, RemembersOnlyWhatStaysTheSame) {
    TimestampFormatter formatter("%S.%1N%% ");
    std::string out;
    EXPECT_TRUE(formatter.append(out, {1, 100000000}));
    EXPECT_TRUE(formatter.append(out, {1, 200000000}));
    EXPECT_FALSE(formatter.append(out, {-100000000000000000, 0}));
    EXPECT_TRUE(formatter.append(out, {1, 0}));
    EXPECT_TRUE(formatter.append(out, {2, 0}));
    EXPECT_EQ(out, "01.1% 01.2% -10000000000000000001.0% 02.0% ");
    EXPECT_EQ(time_range_error(99999999999999999), "time '99999999999999999' is out of range");
}

TEST_F(Timestamp, FollowsTheLocale) {
    REQUIRE_LOCALE("de_DE.UTF-8");
    EXPECT_EQ(show("%A|%x|%c"), "Mittwoch|03.02.2021|Mi 03 Feb 2021 04:05:06");
}

TEST_F(Timestamp, AgreesWithGnuDate) {
    REQUIRE_REFERENCE("date");
    Strings conversions = {":z", "::z", ":::z", ":"};
    for (const char c : std::string_view("aAbBcCdDeFgGhHIjklmMNpPqrRsStTuUVwWxXyYzZ%f")) {
        conversions.emplace_back(1, c);
    }
    const char* const zones[] = {"UTC0", "CET-1CEST,M3.5.0,M10.5.0/3", "<-0530>5:30:15"};
    for (const char* locale : {"C", "en_US.UTF-8", "de_DE.UTF-8"}) {
        REQUIRE_LOCALE(locale);
        for (int round = 0; round < 12; ++round) {
            // Odd rounds fall near a new year, where week numbers are delicate.
            const time_t years = static_cast<time_t>(below(round % 4 == 1 ? 100 : 16000)) - 4000;
            const time_t seconds =
                years * 31556952 + static_cast<time_t>(below(round % 2 == 1 ? 200000 : 31556952));
            Strings fields;
            std::string format = "+";
            while (fields.size() < 300) {
                std::string field = "%";
                field += join_random({"", "", "_", "-", "0", "+", "^", "#"}, 2);
                field += pick({"", "", "1", "3", "5", "12"});
                field += pick({"", "", "", "E", "O"});
                field += pick(conversions);
                // date, unlike du and ls, makes this the resolution of the clock.
                if (field == "%-N") continue;
                fields.push_back(field + "|");
                format += fields.back();
            }
            const char* const zone = zones[round % 3];
            use_zone(zone);
            const std::string date = std::string("--date=@").append(std::to_string(seconds));
            const Strings expected =
                records(gnu({"date", date, format}, "", {std::string("TZ=") + zone}).out, '|');
            ASSERT_EQ(expected.size(), fields.size());
            for (size_t i = 0; i < fields.size(); ++i) {
                ASSERT_EQ(show(fields[i], {seconds, 0}), expected[i] + "|")
                    << fields[i] << ' ' << date << ' ' << zone << ' ' << locale;
            }
        }
    }
}

}  // namespace
}  // namespace ac::test
