#include "utils/tarx/cli/settings.h"

#include <gmock/gmock.h>

#include <sstream>

#include "utils/tarx/cli/testing.h"

namespace ac::tarx {
namespace {

using test::Strings;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::string refusal_of(const Strings& words) {
    try {
        settings_of(words);
    } catch (const Error& error) {
        return error.what();
    }
    return "accepted";
}

TEST(Settings, OldStyleLettersTakeTheirValuesInOrder) {
    const Settings settings = settings_of({"xbzfv", "4", "a.tgz", "-k", "member"});
    EXPECT_EQ(settings.operation, Operation::extract);
    EXPECT_EQ(settings.reader.record_size, 2048);
    EXPECT_EQ(settings.archive, "a.tgz");
    EXPECT_EQ(settings.listing.verbosity, 1);
    EXPECT_EQ(settings.extract.old_files, OldFiles::keep);
    ASSERT_EQ(settings.selection.arguments.size(), 1);
    EXPECT_EQ(settings.selection.arguments[0].value, "member");
}

TEST(Settings, TheCommandLineOverrulesTarOptions) {
    setenv("TAR_OPTIONS", R"(-kP -j --xattrs-include='a b'\ "c")", 1);
    const Settings settings = settings_of({"-xz", "--overwrite", "--one-top-level=d"});
    unsetenv("TAR_OPTIONS");
    EXPECT_EQ(settings.extract.old_files, OldFiles::overwrite);
    EXPECT_FALSE(settings.extract.absolute_names);
    EXPECT_TRUE(settings.extract.xattrs);
    EXPECT_THAT(settings.extract.xattrs_include, ElementsAre("a b c"));
}

TEST(Settings, ModeIsOursUnlessChmodWouldTakeIt) {
    EXPECT_EQ(settings_of({"-x", "--mode=libc", "--mode=u+rwX,go=u-w", "--mod=644"}).run.mode,
              Mode::libc);
    EXPECT_THAT(refusal_of({"-x", "--mode=fast"}), HasSubstr("the modes are"));
    EXPECT_EQ(refusal_of({"-x", "--mod=libc"}), "Invalid mode given on option");
}

TEST(Settings, WhatWeLackIsRefusedByName) {
    for (const char* option : {"-r", "-u", "-A", "--delete"}) {
        EXPECT_THAT(refusal_of({option}), StartsWith(option));
        EXPECT_THAT(refusal_of({option}), HasSubstr("changes no archive"));
    }
    EXPECT_EQ(refusal_of({"-x", "--listed=f"}), "-g (--listed-incremental) is not supported");
    EXPECT_THAT(refusal_of({"-x", "--checkpoint-action=exec=true"}),
                StartsWith("--checkpoint-action=exec is not supported"));
}

// One that is unknown would be an error under the name tar, where it should be handed over.
TEST(Settings, EveryOptionOfGnuTarIsKnown) {
    const char* list =
        "tar --help | grep -oE -- '(^ +|, )(--[a-z0-9-]+|-[A-Za-z],)' | tr -d ', ' | "
        "grep -vE -- '^--(help|usage|version)$|-$'";
    std::istringstream options(test::run({.argv = {"sh", "-c", list}}).out);
    size_t count = 0;
    for (std::string option; options >> option; count++) {
        // Only getopt's errors have no message.
        EXPECT_NE(refusal_of({"-t", option, "1"}), "") << option;
    }
    EXPECT_GT(count, 150);
}

TEST(Settings, AColonBeforeAnySlashNeedsForceLocal) {
    EXPECT_THAT(refusal_of({"-xf", "a:b/c"}), HasSubstr("--force-local"));
    EXPECT_EQ(refusal_of({"-xf", "a:b/c", "--force-local"}), "accepted");
    EXPECT_EQ(refusal_of({"-xf", "./a:b"}), "accepted");
    EXPECT_EQ(refusal_of({"-xf", ":b"}), "accepted");
}

TEST(Settings, VerboseTurnsOnMoreWarnings) {
    const auto tells_of_existing_files = [](const Strings& words) -> bool {
        return settings_of(words).warnings[static_cast<size_t>(Warning::existing_file)];
    };
    EXPECT_FALSE(tells_of_existing_files({"-x", "--warning=all"}));
    EXPECT_TRUE(tells_of_existing_files({"-x", "--warning=none", "-v"}));
    EXPECT_FALSE(tells_of_existing_files({"-xv", "--warning=no-exist"}));
}

TEST(Checkpoints, CountRecordsAsTheyAreBegun) {
    MessageLog log;
    Checkpoints checkpoints(settings_of({"-t", "--checkpoint=2"}).checkpoints, 1024, log);
    checkpoints.reach(1024);
    EXPECT_THAT(log.lines, ElementsAre());
    checkpoints.reach(1025);
    EXPECT_THAT(log.lines, ElementsAre("Read checkpoint 2"));
    checkpoints.finish(3584, true);
    EXPECT_THAT(log.lines, ElementsAre("Read checkpoint 2", "Read checkpoint 4",
                                       StartsWith("Total bytes read: 4096 (4.0KiB, ")));
}

TEST(Checkpoints, LeaveOutTheRecordsThatAreSoughtOver) {
    MessageLog log;
    Checkpoints checkpoints(settings_of({"-t", "--checkpoint=.1"}).checkpoints, 1024, log);
    checkpoints.seek_over(512, 10'000);
    checkpoints.finish(11'264, false);
    EXPECT_THAT(log.lines, ElementsAre(".", "."));
}

}  // namespace
}  // namespace ac::tarx
