// Sets the reader and the listing beside GNU tar.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "tests/support/command.h"
#include "tests/support/tar_builder.h"
#include "tests/support/temp_dir.h"
#include "utils/tarx/archive/testing.h"

namespace ac::test {

constexpr tarx::ListingSettings names_only{.verbosity = 1};
constexpr tarx::ListingSettings in_full{.verbosity = 2, .full_time = true, .utc = true};

// Our result, which must not depend on whether the input can seek.
inline Result listed(const std::string& archive, const tarx::ListingSettings& shown = names_only,
                     const tarx::ReaderSettings& settings = {}) {
    MemorySource source(archive, 700);
    const MemoryFile file(archive);
    const auto list = [&](std::optional<tarx::Seekable> seekable) {
        tarx::Input input(source, {}, seekable);
        Transcript transcript;
        transcript.list(input, shown, settings);
        return Result{transcript.status, transcript.out, transcript.err};
    };
    Result piped = list({});
    EXPECT_EQ(list(file.from()), piped);
    return piped;
}

inline std::vector<tarx::Member> members_of(const std::string& archive) {
    MemorySource source(archive);
    tarx::Input input(source);
    std::vector<tarx::Member> members;
    Transcript transcript;
    transcript.list(input, names_only, {}, [&](auto& member, auto&) { members.push_back(member); });
    EXPECT_EQ(transcript.err, "");
    return members;
}

// Without the tool's name, and the lines that are not the reader's to print.
inline Result listed_by_gnu(const std::string& archive, const tarx::ListingSettings& shown,
                            const tarx::ReaderSettings& settings = {}) {
    Strings argv{"tar", "-Pf-", "-t" + std::string(shown.verbosity - 1, 'v')};
    if (shown.numeric_owner) argv.emplace_back("--numeric-owner");
    if (shown.full_time) argv.emplace_back("--full-time");
    if (shown.xattrs) argv.insert(argv.end(), {"--xattrs", "--xattrs-include=*"});
    if (shown.acls) argv.emplace_back("--acls");
    if (shown.selinux) argv.emplace_back("--selinux");
    if (settings.ignore_zeros) argv.emplace_back("-i");
    Result result = run({.argv = argv, .input = archive});

    std::istringstream lines(std::exchange(result.err, ""));
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("tar: Exiting") || line.starts_with("tar: Substituting")) continue;
        result.err += line.substr(std::string_view("tar: ").size()) + '\n';
    }
    return result;
}

inline void expect_as_gnu(const std::string& archive, const tarx::ListingSettings& shown = in_full,
                          const tarx::ReaderSettings& settings = {}) {
    EXPECT_EQ(listed(archive, shown, settings), listed_by_gnu(archive, shown, settings));
}

// An extended header with any text.
inline std::string raw_extension(const std::string& text, char type = 'x') {
    return TarBuilder().add({.name = "extension", .type = type, .data = text}).bytes();
}

}  // namespace ac::test
