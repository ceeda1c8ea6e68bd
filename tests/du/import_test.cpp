// --import of stored, unusual and damaged files. It scans nothing, so the mode does not matter.
#include "tests/du/fixture.h"
#include "tests/support/sandbox.h"

namespace ac::test {
namespace {

using namespace std::string_literals;

Command importing(const std::string& text, const Strings& options) {
    return {
        .argv = Strings{tool("du-ac"), "--import=-"} + options, .input = text, .called_as = "du"};
}

Result imported(const std::string& text, const Strings& options = {"-aB1"}) {
    return run(importing(text, options));
}

std::string scan_with(const std::string& entries) {
    return R"([1,2,{},[{"name":"/r"},)" + entries + "]]";
}

// --export wrote this file. Users keep such files, so do not regenerate it when the format grows.
TEST(Import, TheFirstStoredFormatOpensWhole) {
    const std::string sample = read_file(ANYCALL_SOURCE_DIR "/tests/du/first_saved_scan.json");
    EXPECT_EQ(imported(sample, {"-aB1", "--time"}),
              (Result{0,
                      "4096\t2023-11-14 22:13\t/srv/odd \xff\x1b\n\"é\n"
                      "0\t2023-11-14 22:13\t/srv/fifo\n"
                      "0\t2023-11-14 22:13\t/srv/link\n"
                      "0\t1969-12-31 00:00\t/srv/sparse\n"
                      "12288\t2023-11-14 22:13\t/srv/again\n"
                      "0\t2023-11-14 22:13\t/srv/nox\n"
                      "0\t2023-11-14 22:13\t/srv/locked\n"
                      "0\t2023-11-14 22:13\t/srv/www/empty\n"
                      "0\t2023-11-14 22:13\t/srv/www\n"
                      "16384\t2023-11-14 22:13\t/srv\n",
                      "du: warning: the saved scan could not read everything\n"}));
    EXPECT_EQ(imported(sample, {"-sb"}).out, "1058587\t/srv\n");
    // So every field is kept, also those that no line shows.
    const auto from_time = [](const std::string& text) {
        return text.substr(text.find("timestamp"));
    };
    EXPECT_EQ(from_time(imported(sample, {"--export=-"}).out), from_time(sample));
}

TEST(Import, PassesOverWhatALaterVersionMayAdd) {
    EXPECT_EQ(imported("\xef\xbb\xbf[1, 99, {\"new\": [{\"timestamp\": []}]},\r\n"
                       R"([{"x": {"name": [1e9, null]}, "name": "/r"},
                           {"dsize": 7, "name": "\u00e9\ud83d\ude00", "ino": 1, "nlink": 2},
                           {"dsize": 7, "name": "again", "ino": 1, "nlink": 2},
                           {"dsize": 1, "name": "a", "hlnkc": true},
                           {"dsize": 1, "name": "b", "hlnkc": true},
                           {"dsize": 5, "name": "c", "excluded": "new"}], [{}], 3])"),
              (Result{0, "7\t/r/é😀\n1\t/r/a\n1\t/r/b\n9\t/r\n", ""}));
}

TEST(Import, TakesWholeNumbersWithAPoint) {
    EXPECT_EQ(imported(R"([1.0,2.0,{},[{"name":"/r","dsize":4100.00}]])").out, "4100\t/r\n");
}

TEST(Import, TopKeepsTheRowOfADirectoryThatIsLargeByItself) {
    const std::string text =
        scan_with(R"([{"name":"spool","dsize":1048576},{"name":"last","dsize":1}])");
    EXPECT_THAT(imported(text, {"--top=1"}).out, testing::EndsWith("`- spool/\n"));
}

TEST(Import, ABadFileGetsAnErrorThatNamesTheCause) {
    const std::pair<std::string, std::string> cases[] = {
        {"", "it is empty"},
        {"\x1f\x8b\x08", "it is compressed; pipe it through 'gzip -dc'"},
        {"\x28\xb5\x2f\xfd", "'zstd -dc'"},
        {"\xbfncduEX1", "it has ncdu's binary format"},
        {"\xff\xfe[\0"s, "it is in UTF-16"},
        {"4\t/etc\n", R"(not a scan in ncdu's JSON format: it starts with '4\t/etc\n')"},
        {R"({"path":"x"})", "it is not a scan"},
        {"[3,4,5]", "it is not a scan"},
        {R"([2,0,{},"new"])", "it has version '2' of ncdu's format, and du-ac reads only 1"},
        {"[1,0,{}] ", "no directory follows the header"},
        {R"([1,0,{},[{"name":"/r"},{"na)", "it is cut short, after 27 bytes"},
        {R"([1,0,{},[{"name":"/r"}])", "it is cut short"},
        {R"([1,0,{},[{"name":"/r"})" + std::string(9, '\0'),
         "it is damaged at byte 22: a NUL byte"},
        {scan_with("{}"), "an entry has no name"},
        {scan_with("[]"), "a directory has no name"},
        {scan_with("3"), "an entry is not an object or array"},
        {scan_with(R"({"name":"a"}{"name":"b"})"), "at byte 35: missing a comma"},
        {scan_with(R"({"name":"a"})") + "[", "must not be followed by other values"},
        {scan_with(R"({"name":".."})"), "'..' cannot be the name of a file"},
        {scan_with(R"({"name":"\u001b/x"})"), R"('\033/x' cannot be the name of a file)"},
        {scan_with(R"({"name":"a\u0000"})"), "a name has a NUL in it"},
        {scan_with(R"({"name":7})"), "'name' is not a string"},
        {scan_with(R"({"dsize":"7"})"), "'dsize' is not a number"},
        {scan_with(R"({"dsize":-1})"), "'dsize' is '-1', not a whole number from 0 to"},
        {scan_with(R"({"asize":9223372036854775808})"), "not a whole number"},
        {scan_with(R"({"asize":0.5e-99999999999})"), "not a whole number"},
        {scan_with("\"" + std::string(9 << 20, 'n')), "a value is longer than 8 MiB"}};
    for (const auto& [text, cause] : cases) {
        const Result result = imported(text);
        EXPECT_EQ(result.status, 1) << cause;
        EXPECT_EQ(result.out, "");
        EXPECT_THAT(result.err,
                    testing::StartsWith("du: cannot read the saved scan on standard input: "));
        EXPECT_THAT(result.err, testing::HasSubstr(cause));
    }
    EXPECT_THAT(imported(scan_with(R"({"name":"a"})"), {"--time"}).err,
                testing::HasSubstr("has no times"));
}

TEST(Import, HugeSizesAndEscapesDoNoHarm) {
    const std::string huge = R"({"name":"\u001b[2J","dsize":9223372036854775807})";
    const std::string text = scan_with(huge + "," + huge + "," + huge);
    EXPECT_EQ(imported(text, {"-s"}).out, "Infinity\t/r\n");
    EXPECT_THAT(imported(text, {"--top=1"}).out, testing::EndsWith("`- ''$'\\033''[2J'\n"));
}

TEST(Import, AnyDepthTakesLittleStackAndLinearTime) {
    const size_t depth = emulated() ? 20'000 : 200'000;
    std::string entries;
    for (size_t level = 1; level <= depth; level++) {
        entries += R"([{"name":"directory"},{"name":"f","dsize":)" + std::to_string(level) + "},";
    }
    entries.pop_back();
    Command deep =
        importing(scan_with(entries + std::string(depth, ']')), {"--top=1", "--files", "-B1"});
    deep.prepare = [] {
        set_limit(RLIMIT_STACK, 1 << 20);
        set_limit(RLIMIT_CPU, 20);
    };
    const Result result = run(deep);
    EXPECT_THAT(result.out,
                testing::StartsWith(std::to_string(depth * (depth + 1) / 2) + " 100.0% "));
    EXPECT_THAT(result.out, testing::EndsWith("/directory/f\n"));
}

}  // namespace
}  // namespace ac::test
