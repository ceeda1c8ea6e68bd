// anycall-cc in cc's place.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/command.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

class CcCommand : public testing::Test {
  protected:
    // A program whose region has that body.
    void write_program(const std::string& body) const {
        dir.file("prog.c",
                 "#include <anycall/region.h>\n#include <fcntl.h>\n#include <unistd.h>\n"
                 "ANYCALL_REGION int work(char** words) { " +
                     body + " }\n");
        dir.file("main.c",
                 "int work(char**); int main(int n, char** words) { return work(words) + n; }\n");
    }

    Result shell(const std::string& script) const {
        return run({.argv = {"sh", "-ec", "PATH=" + tool("") + ":$PATH\n" + script},
                    .directory = dir.path()});
    }

    std::string declaration_of(const std::string& body) const {
        write_program(body);
        EXPECT_EQ(shell("anycall-cc prog.c main.c"), Result{});
        const std::string object = read_file(dir / "a.out.bpf.o");
        const size_t start = std::min(object.find("reads: "), object.find("writes: "));
        return object.substr(start, object.find('\0', start) - start);
    }

    TempDir dir;
};

TEST_F(CcCommand, LinksObjectsFromArchivesAndResponseFiles) {
    write_program("return words[1][0] - '0';");
    dir.file("words", "main.c libprog.a -Wl,--gc-sections -s -o 'my prog'");
    EXPECT_EQ(
        shell("anycall-cc -Wall -Werror -O2 -flto -c prog.c; test ! -e a.out.bpf.o\n"
              "anycall-cc -Wall -Werror -O2 -c prog.c; ar rc libprog.a prog.o; anycall-cc @words\n"
              "anycall policy check /dev/null 'my prog.bpf.o' >&2\n"
              "ANYCALL_MODE=bytecode './my prog' 5")
            .status,
        7);
}

TEST_F(CcCommand, BuildsSharedLibraries) {
    write_program("return words[1][0] - '0';");
    EXPECT_EQ(shell("anycall-cc -shared -fPIC prog.c -o libprog.so; test -s libprog.so.bpf.o\n"
                    "cc main.c ./libprog.so; ANYCALL_MODE=bytecode ./a.out 4"),
              (Result{6, "", ""}));
}

TEST_F(CcCommand, IsPlainCcWithoutAMark) {
    dir.file("none.c", "int main(void) { return 3; }\n");
    EXPECT_EQ(shell("anycall-cc -v 2>/dev/null; anycall-cc -E none.c >/dev/null; anycall-cc none.c "
                    "-o /dev/null\n"
                    "anycall-cc -x c - -onone <none.c; ./none"),
              (Result{3, "", ""}));
    EXPECT_FALSE(std::filesystem::exists(dir / "none.bpf.o"));
    EXPECT_THAT(shell("anycall-cc --extract none.c").err, HasSubstr("anycall-cc: 'none.c': "));
    EXPECT_THAT(shell("anycall-cc absent.c").err,
                HasSubstr("no such file or directory: 'absent.c'"));
}

TEST_F(CcCommand, LinksOnlyWhereCcWould) {
    dir.file("header.h", "int declared(void);\n");
    EXPECT_EQ(shell("anycall-cc -Werror header.h -o header.gch; anycall-cc -Werror -x c-header - "
                    "-o other.gch <header.h\n"
                    "anycall-cc -v -I . 2>/dev/null"),
              Result{});
}

TEST_F(CcCommand, RefusesTwoRegionsOfOneName) {
    for (const std::string name : {"a", "b"}) {
        dir.file(name + "/util.c",
                 "#include <anycall/region.h>\nANYCALL_REGION static int put(void) { return 1; }\n"
                 "int " +
                     name + "(void) { return put(); }\n");
    }
    EXPECT_THAT(shell("anycall-cc -shared -fPIC a/util.c b/util.c").err,
                HasSubstr("multiple definition of `anycall_region_named_util_put'"));
}

TEST_F(CcCommand, DeclaresOnlyWhatTheRegionNeeds) {
    EXPECT_EQ(declaration_of("char path[] = \".\"; return close(open(path, O_RDONLY));"),
              "reads: close, openat");
    EXPECT_EQ(declaration_of("return open(words[1], O_WRONLY);"),
              "writes: openat, copy_from_caller");
    EXPECT_EQ(declaration_of("*words = 0; return fsync(1);"), "writes: fsync, copy_to_caller");
}

}  // namespace
}  // namespace ac::test
