// From options and made-up files to text, with no file system.
#include "utils/lsx/renderer.h"

#include <gmock/gmock.h>
#include <sys/sysmacros.h>

#include "common/format/testing.h"
#include "utils/lsx/layout.h"

namespace ac::lsx {
namespace {

using test::Strings;
using testing::ElementsAre;
using testing::HasSubstr;

File file(std::string_view name, uint16_t mode = S_IFREG | 0644, uint64_t size = 0) {
    return {
        .name = name, .size = size, .links = 1, .mode = mode, .has_status = true, .has_time = true};
}

class RendererTest : public test::LocaleTest {
  protected:
    RendererTest() {
        for (const char* name : {"LS_COLORS", "COLUMNS", "TABSIZE", "QUOTING_STYLE", "TIME_STYLE",
                                 "LS_BLOCK_SIZE", "BLOCK_SIZE", "BLOCKSIZE", "POSIXLY_CORRECT"}) {
            unsetenv(name);
        }
        setenv("TERM", "xterm", 1);
        setenv("TZ", "UTC0", 1);
    }

    static Settings parse(Strings words, std::optional<Terminal> terminal = {}) {
        words.insert(words.begin(), "lsx");
        std::vector<char*> arguments;
        for (std::string& word : words) arguments.push_back(word.data());
        return parse_settings(arguments, terminal);
    }

    static Text text_of(const Strings& options, const std::vector<File>& files) {
        const Settings settings = parse(options);
        std::vector<const File*> pointers;
        pointers.reserve(files.size());
        for (const File& one : files) pointers.push_back(&one);
        Renderer renderer(settings);
        Text text;
        renderer.append_files(text, pointers, renderer.measure(pointers), "d");
        return text;
    }
    static std::string render(const Strings& options, const std::vector<File>& files) {
        return text_of(options, files).bytes;
    }
};

TEST_F(RendererTest, ATerminalChangesTheDefaults) {
    const Settings piped = parse({"--color=auto"});
    EXPECT_EQ(piped.format, Format::single_column);
    EXPECT_EQ(piped.quoting, QuotingStyle::literal);
    EXPECT_FALSE(piped.palette);

    setenv("COLUMNS", "50", 1);
    const Settings shown = parse({"--color=auto"}, Terminal{120});
    EXPECT_EQ(shown.format, Format::vertical);
    EXPECT_EQ(shown.quoting, QuotingStyle::shell_escape);
    EXPECT_TRUE(shown.palette);
    EXPECT_EQ(shown.line_width, 120);
    EXPECT_EQ(parse({}, Terminal{0}).line_width, 50);
}

TEST_F(RendererTest, OptionsThatDependOnOthers) {
    EXPECT_EQ(parse({"-l1"}).format, Format::long_rows);
    EXPECT_EQ(parse({"-lC"}).format, Format::vertical);
    EXPECT_EQ(parse({"-u"}).order.key, SortKey::time);
    EXPECT_EQ(parse({"-lu"}).order.key, SortKey::name);
    EXPECT_EQ(parse({"-F"}).follow, Follow::never);
    EXPECT_EQ(parse({"-p"}).follow, Follow::operands_to_directories);
    EXPECT_FALSE(parse({"-D", "--hyperlink"}).dired);
    EXPECT_THROW(parse({"-D", "--zero"}), Error);
    EXPECT_THROW(parse({"--sort=x"}), BadChoice);
}

TEST(LayoutTest, TakesTheMostColumnsThatLeaveTheLastOneFree) {
    const std::vector<size_t> widths = {1, 10, 2, 3, 4};
    EXPECT_THAT(fit_grid(widths, 29, true).columns, ElementsAre(3, 12, 4, 5, 4));
    EXPECT_EQ(fit_grid(widths, 28, true).rows, 2);
    EXPECT_THAT(fit_grid(widths, 20, false).columns, ElementsAre(6, 10));
    EXPECT_EQ(fit_grid(widths, 1, true).rows, 5);
}

TEST(LayoutTest, GapsUseTabsWhereTheySave) {
    const auto gap = [](size_t from, size_t to, size_t tab_size) {
        std::string out;
        append_gap(out, from, to, tab_size);
        return out;
    };
    EXPECT_EQ(gap(3, 18, 8), "\t\t  ");
    EXPECT_EQ(gap(7, 9, 8), "  ");
    EXPECT_EQ(gap(3, 8, 0), "     ");
}

TEST_F(RendererTest, ColumnsAndCommas) {
    const std::vector files = {file("one"), file("two"), file("three"), file("four")};
    EXPECT_EQ(render({"-C", "-w14", "-T0"}, files), "one  three\ntwo  four\n");
    EXPECT_EQ(render({"-x", "-w12", "-T0"}, files), "one    two\nthree  four\n");
    EXPECT_EQ(render({"-m", "-w14"}, files), "one, two,\nthree, four\n");
    EXPECT_EQ(render({"-C", "-w0"}, files), "one  two  three  four\n");
}

TEST_F(RendererTest, ColumnsGoByDisplayWidth) {
    REQUIRE_LOCALE("C.UTF-8");
    EXPECT_EQ(render({"-x", "-w10", "-T0"}, {file("日本"), file("a"), file("é"), file("b")}),
              "日本  a\né     b\n");
}

TEST_F(RendererTest, UnquotedNamesLineUpWithQuotedOnes) {
    const std::vector files = {file("a b"), file("c")};
    EXPECT_EQ(render({"-C", "-w1", "--quoting-style=shell"}, files), "'a b'\n c\n");
    EXPECT_EQ(render({"-1", "--quoting-style=shell"}, files), "'a b'\nc\n");
    EXPECT_EQ(render({"-q"}, {file("a\nb\xff")}), "a?b?\n");
}

TEST_F(RendererTest, Indicators) {
    const std::vector files = {file("d", S_IFDIR), file("x", S_IFREG | 0010), file("l", S_IFLNK),
                               file("p", S_IFIFO), file("s", S_IFSOCK)};
    EXPECT_EQ(render({"-mF"}, files), "d/, x*, l@, p|, s=\n");
    EXPECT_EQ(render({"-m", "--file-type"}, files), "d/, x, l@, p|, s=\n");
    EXPECT_EQ(render({"-mp"}, files), "d/, x, l, p, s\n");
}

TEST_F(RendererTest, LongRowsLineUp) {
    std::vector files = {file("big", S_IFREG | 06754, 123456789), file("dev", S_IFCHR | 0600),
                         file("link", S_IFLNK | 0777, 1), File{.name = "lost", .mode = S_IFDIR}};
    files[0].mark = Mark::acl;
    files[0].uid = 1000;
    files[1].device = makedev(1, 30);
    files[1].has_time = false;
    files[2].target = "t";
    files[2].time.tv_sec = INT64_MAX;
    EXPECT_EQ(render({"-no"}, files),
              "-rwsr-sr--+ 1 1000 123456789 Jan  1  1970 big\n"
              "crw-------  1    0     1, 30            ? dev\n"
              "lrwxrwxrwx  1    0         1 9223372036854775807 link -> t\n"
              "d?????????? ? ?            ?            ? lost\n");
}

TEST_F(RendererTest, OnlyThePastSixMonthsAreRecent) {
    std::vector files(3, file("f"));
    constexpr time_t day = 24 * 3600;
    files[0].time.tv_sec = time(nullptr) - 190 * day;
    files[1].time.tv_sec = time(nullptr) - 175 * day;
    files[2].time.tv_sec = time(nullptr) + day;
    EXPECT_EQ(render({"-go", "--time-style=+far\nnear"}, files),
              "-rw-r--r-- 1 0 far f\n-rw-r--r-- 1 0 near f\n-rw-r--r-- 1 0 far f\n");
}

TEST_F(RendererTest, DiredOffsetsLeaveColoursOut) {
    const Text text =
        text_of({"-Dgo", "--color", "--time-style=+"}, {file("d", S_IFDIR), file("ff")});
    EXPECT_EQ(text.bytes, "  d--------- 1 0  \033[01;34md\033[0m\n  -rw-r--r-- 1 0  ff\n");
    EXPECT_THAT(text.name_offsets, ElementsAre(18, 19, 38, 40));
    EXPECT_EQ(text.first_color, 18);
}

TEST_F(RendererTest, HyperlinksEscapeTheirPath) {
    File linked = file("n");
    linked.location = "/a b/\xc3\xa9~";
    EXPECT_THAT(render({"--hyperlink"}, {linked}),
                HasSubstr("/a%20b/%c3%a9~\033\\n\033]8;;\033\\"));
}

TEST_F(RendererTest, JsonKeepsEveryByteOfAName) {
    EXPECT_EQ(render({"--json", "-nF", "--color"}, {file("\xff", S_IFREG | 0755, 3)}),
              R"({"path":"d/)"
              "\ufffd"
              R"(","path_base64":"ZC//","name":")"
              "\ufffd"
              R"(","name_base64":"/w==","type":"file","mode":"0755","size":3,"blocks":0,)"
              R"("inode":0,"links":1,"uid":0,"gid":0,"time":0,"time_ns":0})"
              "\n");
}

std::string codes(std::string_view colors, const File& one) {
    Palette palette;
    EXPECT_THAT(palette.read(colors), ElementsAre());
    const std::string* found = palette.for_name(one);
    return found != nullptr ? *found : "none";
}

TEST(PaletteTest, TheMostSpecialKindThatHasAColourWins) {
    File tool = file("a.c", S_IFREG | 04755);
    tool.has_capability = true;
    tool.links = 2;
    EXPECT_EQ(codes("su=1:ca=2", tool), "1");
    EXPECT_EQ(codes("su=00:ca=2", tool), "2");
    EXPECT_EQ(codes("su=0:ex=3:mh=4", tool), "3");
    EXPECT_EQ(codes("su=:ex=:mh=4:*.c=5", tool), "4");
    EXPECT_EQ(codes("su=:ex=:*.c=5", tool), "5");
    EXPECT_EQ(codes("tw=0:ow=6", file("d", S_IFDIR | 01777)), "6");
}

TEST(PaletteTest, CaseCountsOnlyWhereItIsGivenAMeaning) {
    EXPECT_EQ(codes("*.tar=1", file("A.TAR")), "1");
    EXPECT_EQ(codes("*.tar=1:*.TAR=2", file("a.tar")), "1");
    EXPECT_EQ(codes("*.tar=1:*.TAR=2", file("a.Tar")), "none");
    EXPECT_EQ(codes("*.tar=1:*.TAR=1", file("a.Tar")), "1");
    EXPECT_EQ(codes("*.tar=1:*r=2", file("a.tar")), "2");
}

TEST(PaletteTest, Links) {
    File link = file("l", S_IFLNK);
    EXPECT_EQ(codes("ln=1", link), "1");
    EXPECT_EQ(codes("ln=1:or=2", link), "2");
    link.target_mode = S_IFDIR;
    EXPECT_EQ(codes("ln=target:di=3", link), "3");
}

TEST(PaletteTest, EscapesAndErrors) {
    EXPECT_EQ(codes(R"(fi=\x41\101\e\_^[\:)", file("f")), "AA\033 \033:");
    EXPECT_THAT(Palette().read("di"), ElementsAre(HasSubstr("unparsable")));
    EXPECT_THAT(Palette().read("xx=1"), ElementsAre("unrecognized prefix: 'xx'", testing::_));
}

}  // namespace
}  // namespace ac::lsx
