// What a region cannot contain is a compile error at its line.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/command.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

struct Refused {
    std::string line;  // a whole region, or a helper that the next line's region calls
    std::string reason;
};

std::vector<Refused> refused() {
    return {
        {"int helper(int n) { return n ? helper(n - 1) + 1 : 0; }",
         "call 'helper' here, because that is recursion"},
        {"extern int (*hook)(int); int helper(int n) { return hook(n); }",
         "call through a function pointer"},
        {"int helper(int n) { return printf(\"%d\", n); }",
         "call 'printf': it is not defined in this file"},
        {"int helper(int n) { return malloc(n) != 0; }",
         "call 'malloc': it is not defined in this file"},
        {"int read64(void*); int helper(int n) { return read64(&n); }",
         "call 'read64': it is not defined"},
        {"int link(int, int); int helper(int n) { return link(n, n); }",
         "call 'link': it is not defined"},
        {"int helper(int n) { return n * 1.5; }", "use floating point"},
        {"int helper(int n) { char a[n]; a[0] = 1; return a[0]; }",
         "use alloca or an array of variable length"},
        {"_Atomic int a; int helper(int n) { return a += n; }", "use atomic operations"},
        {"int helper(int n) { __asm__(\"nop\"); return n; }", "contain assembly"},
        {"__int128 w; int helper(int n) { return w / n; }",
         "compute this with numbers of more than 64 bits"},
        {"static int sum(int n, ...) { return n; } int helper(int n) { return sum(n, 1); }",
         "call 'sum', because its arguments vary"},
        {"__attribute__((weak)) int maybe(void) { return 1; } int helper(int n) { return maybe(); "
         "}",
         "call 'maybe', because it is weak"},
        {"DIR* kept; int helper(int n) { return readdir(kept) != 0; }", "share or store a DIR"},
        {"DIR* made; int helper(int n) { made = opendir(\".\"); return n; }",
         "share or store a DIR"},
        {"int helper(int n) { DIR* old = 0; while (n--) { DIR* d = opendir(\".\"); if (old) "
         "closedir(old); old = d; } return n; }",
         "share or store a DIR"},
        {"ANYCALL_REGION int large(int n) { volatile char a[20 << 20]; a[n] = 1; return a[2]; }",
         "have more than 16 MiB"},
        {"ANYCALL_REGION int varied(int n, ...) { return n; }", "take variable arguments"},
    };
}

TEST(Refusals, NameTheLineAndTheReasonAtEveryLevel) {
    const TempDir dir;
    std::string source =
        "#include <anycall/region.h>\n#include <dirent.h>\n#include <stdio.h>\n#include "
        "<stdlib.h>\n";
    Strings errors;
    for (const auto& [line, reason] : refused()) {
        const std::string number = std::to_string(errors.size());
        source += "#undef helper\n#define helper helper" + number + "\n" + line + "\n";
        std::string named = reason;
        if (named.starts_with("call 'helper")) named.insert(12, number);
        errors.push_back("bad.c:" + std::to_string(std::ranges::count(source, '\n')) +
                         ":[0-9]+: error: a region cannot " + named);
        if (!line.starts_with("ANYCALL")) {
            source += "ANYCALL_REGION int region" + number + "(int n) { return helper(n); }\n";
        }
    }
    dir.file("bad.c", source);
    for (const char* level : {"-O0", "-O2"}) {
        const Result result =
            run({.argv = {tool("anycall-cc"), level, "-c", "bad.c"}, .directory = dir.path()});
        EXPECT_EQ(result.status, 1);
        for (const std::string& error : errors)
            EXPECT_THAT(result.err, testing::ContainsRegex(error));
    }
}

TEST(Refusals, ComeAtOnceForHelpersThatMultiply) {
    const TempDir dir;
    std::string source = "#include <anycall/region.h>\nstatic int f0(int n) { return n + 1; }\n";
    for (int level = 1; level <= 40; level++) {
        const std::string below = "f" + std::to_string(level - 1);
        source += "static int f" + std::to_string(level) + "(int n) { return " + below + "(" +
                  below + "(n)); }\n";
    }
    dir.file("large.c", source + "ANYCALL_REGION int region(int n) { return f40(n); }\n");
    EXPECT_THAT(
        run({.argv = {tool("anycall-cc"), "-c", "large.c"}, .directory = dir.path()}).err,
        testing::ContainsRegex("large.c:[0-9]+:[0-9]+: error: a region cannot be this large"));
}

}  // namespace
}  // namespace ac::test
