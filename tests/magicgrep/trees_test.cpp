// What to skip in a tree, and saying what was found.
#include <sys/mount.h>

#include "tests/magicgrep/fixture.h"
#include "tests/support/fuse_mount.h"

namespace ac::test {
namespace {

using testing::ElementsAre;

class Trees : public MagicgrepTest {
  protected:
    void scripts(const Strings& names) const {
        for (const std::string& name : names) dir.file(name, script);
    }
    std::multiset<std::string> found(const Strings& arguments,
                                     const std::string& input = "") const {
        const Result result = call(Strings{"-0"} + shebang + arguments, input);
        EXPECT_EQ(result.err, "");
        return nul_separated(result.out);
    }
};
IN_EVERY_MODE(Trees, true);

TEST_P(Trees, ExcludesGoByNameOrEndOfPathAndByKind) {
    scripts(
        {"t/a.sh", "t/b", "t/a.dir/c", "t/vendor/d", "t/src/vendor", "t/src/e.sh", "t/src/deep/f"});
    EXPECT_THAT(found({"--exclude=a.*", "--exclude", "src/*.sh", "--exclude-dir=vendor/",
                       "--exclude-dir=src/deep", "t"}),
                ElementsAre("t/a.dir/c", "t/b", "t/src/vendor"));
    EXPECT_THAT(found({"--exclude=*.sh", "--exclude-dir=vendor", "t/a.sh", "t/vendor/", "t/b"}),
                ElementsAre("t/b"));
}

TEST_P(Trees, ExcludesApplyToAListToo) {
    scripts({"a.sh", "b", "x/vendor/y/c", ".hidden/d"});
    EXPECT_EQ(call(shebang + Strings{"--exclude=*.sh", "--exclude-dir=vendor", "--exclude-dir=.*"},
                   "a.sh\r\n./b\nx/vendor/y/c\n./.hidden/d\nmissing.sh\n"),
              (Result{0, "./b\n"}));
}

TEST_P(Trees, MaxDepthCountsFromTheOperand) {
    scripts({"t/a", "t/d/b", "t/d/e/c"});
    EXPECT_THAT(found({"--max-depth=0", "t", "t/a"}), ElementsAre("t/a"));
    EXPECT_THAT(found({"--max-depth=2", "t"}), ElementsAre("t/a", "t/d/b"));
}

TEST_P(Trees, OtherFileSystemsAndThoseWithoutTypes) {
    REQUIRE_FUSE();
    scripts({"t/a"});
    dir.directory("t/m");
    const FuseMount mount(dir / "t/m", {.no_types = true});
    for (const char* name : {"f", "skip/f", "built/f", "d/built"})
        mount.backing().file(name, script);
    mount.backing().file(".gitignore", "built/\n");
    EXPECT_THAT(found({"--one-file-system", "t"}), ElementsAre("t/a"));
    EXPECT_THAT(found({"--exclude-dir=skip", "--gitignore", "--max-depth=2", "t/m"}),
                ElementsAre("t/m/d/built", "t/m/f"));
    mount.take_requests();
    EXPECT_THAT(found({"--exclude-dir=m", "t"}), ElementsAre("t/a"));
    EXPECT_THAT(mount.take_requests(), testing::IsEmpty());
}

TEST_P(Trees, IdentifySaysTheTypeOrInterpreter) {
    dir.file("elf", "\177ELF\2\1\1");
    dir.file("py", "#!/usr/bin/env -S python3 -u\n");
    dir.file("odd\n\xff", "#!/bin/\033[31m\n");
    dir.file("iso", std::string(32769, '\0') + "CD001");
    dir.file("text", "text");
    EXPECT_EQ(call({"--identify", "elf", "py", "missing", "iso", "text", "odd\n\xff"}),
              (Result{2,
                      "elf: elf\npy: script python3\niso: iso\ntext: unknown\nodd\n\xff: script "
                      "''$'\\033''[31m'\n",
                      "magicgrep: missing: No such file or directory\n"}));
    EXPECT_EQ(
        call({"--json", "-v", "--type=elf", "--chunk=2", "elf", "py", "text", "elf", "odd\n\xff"}),
        (Result{0, R"({"path":"py","type":"script","interpreter":"python3"})"
                   "\n"
                   R"({"path":"text","type":null})"
                   "\n"
                   "{\"path\":\"odd\\n\ufffd\",\"path_base64\":\"b2RkCv8=\","
                   R"("type":"script","interpreter":"\u001b[31m"})"
                   "\n"}));
}

}  // namespace
}  // namespace ac::test
