// --top, --json and --progress.
#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "tests/du/fixture.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

class OwnOptions : public DuTest {
  protected:
    OwnOptions() {
        sized("t/big/film", 5000);
        sized("t/big/small", 1000);
        sized("t/notes", 3000);
        sized("t/src/main.c", 900);
        sized("t/src/x", 100);
    }
};
IN_EVERY_MODE(OwnOptions, false);

TEST_P(OwnOptions, TopDrawsTheLargestAsATree) {
    EXPECT_EQ(run(narrow({"--top=4", "-b", "t"})), (Result{0,
                                                           "10000 100.0% ########## t/\n"
                                                           " 6000  60.0% ######.... |- big/\n"
                                                           " 5000  50.0% #####..... |  `- film\n"
                                                           " 3000  30.0% ###....... |- notes\n"
                                                           " 1000  10.0% #......... `- src/\n",
                                                           ""}));
}

TEST_P(OwnOptions, TopPutsSeveralOperandsUnderTheirTotal) {
    EXPECT_EQ(run(narrow({"--top", "-As", "t/src", "t/notes"})).out,
              "4.0K 100.0% ########## total\n"
              "3.0K  75.0% ########.. |- t/notes\n"
              "1000  25.0% ###....... `- t/src/\n");
}

TEST_P(OwnOptions, TopBridgesTheGapsThatAThresholdLeaves) {
    EXPECT_EQ(run(narrow({"--top=2", "-b", "-t-5000", "t"})).out.substr(0, 65),
              "10000 100.0% ########## total\n"
              " 5000  50.0% #####..... |- t/big/fi");
}

TEST_P(OwnOptions, TopFitsTheTerminalAndShowsNamesAsText) {
    sized("t/\033[31m" + std::string(100, 'n'), 10'000);
    Command utf8 = command({"--top", "-b", "t"});
    utf8.environment.emplace_back("LC_ALL=C.UTF-8");
    EXPECT_EQ(Terminal(44, 5).run(utf8), (Result{0,
                                                 "20000 100.0% ███████████ t/\n"
                                                 "10000  50.0% ██████░░░░░ ├─ ''$'\\033''[31mn…\n"
                                                 " 6000  30.0% ███░░░░░░░░ └─ big/\n",
                                                 ""}));
}

TEST_P(OwnOptions, JsonHasALineForEachOfGnus) {
    EXPECT_EQ(call({"--json", "-Ach", "-t2000", "t"}).out,
              R"({"path":"t/big","depth":1,"type":"directory","size":6000,"inodes":3}
{"path":"t","depth":0,"type":"directory","size":10000,"inodes":8}
{"type":"total","size":10000,"inodes":8}
)");
    EXPECT_EQ(call({"--json", "--top=1", "-A", "t/src"}).out,
              R"({"path":"t/src","depth":0,"type":"directory","size":1000,"inodes":3}
{"path":"t/src/main.c","depth":1,"type":"file","size":900,"inodes":1}
)");
}

TEST_P(OwnOptions, JsonKeepsEveryByteOfAName) {
    const std::string name = "\xff\n\"";
    sized(name, 1);
    const std::array<timespec, 2> times = {{{0, 0}, {-3, 7}}};
    utimensat(AT_FDCWD, (dir / name).c_str(), times.data(), 0);
    EXPECT_EQ(call({"--json", "-A", "--time", name}).out,
              "{\"path\":\"\ufffd\\n\\\"\",\"path_base64\":\"/woi\",\"depth\":0,\"type\":\"file\","
              "\"size\":1,\"inodes\":1,\"time\":-3,\"time_ns\":7}\n");
}

TEST_P(OwnOptions, ProgressLeavesTheOutputAlone) {
    const Result result = call({"--progress", "-bs", "t"});
    EXPECT_EQ(result.out, "10000\tt\n");
    EXPECT_THAT(result.err, StartsWith("1 entry, 0, in 't'\n"));
    EXPECT_THAT(result.err, EndsWith("8 entries, 9.8K, done\n"));
}

TEST_P(OwnOptions, OnATerminalProgressIsErasedAndTopShowsItUnasked) {
    const std::string drawn = "\r\033[K1 entry, 0, in 't'";
    const std::string screen = Terminal().run(command({"--progress", "-bs", "t"}), true).out;
    EXPECT_THAT(screen, StartsWith(drawn));
    EXPECT_THAT(screen, EndsWith("\r\033[K10000\tt\n"));
    EXPECT_THAT(Terminal().run(command({"--top", "-b", "t"}), true).out, StartsWith(drawn));
    EXPECT_EQ(Terminal().run(command({"-bs", "t"}), true).out, "10000\tt\n");
}

TEST_P(OwnOptions, BadUsesNameTheirCause) {
    EXPECT_THAT(call({"--top=0"}).err, HasSubstr("invalid --top value '0'"));
    EXPECT_THAT(call({"--json", "-0"}).err, HasSubstr("--null does not go with"));
}

}  // namespace
}  // namespace ac::test
