#include "utils/findx/primaries.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>

#include "common/format/date.h"
#include "common/format/quote.h"
#include "common/magic/arguments.h"
#include "libanycall/host.h"
#include "utils/findx/parser.h"
#include "utils/findx/values.h"

namespace ac::findx {
namespace {

using State = ParserState;

template <typename T>
Primary set(T& setting, const std::type_identity_t<T>& value) {
    setting = value;
    return Constant{true};
}

Primary depth_option(State& state) {
    if (state.word == "-d" && state.warns) {
        warn(
            "warning: the -d option is deprecated; please use -depth instead, because the latter "
            "is a POSIX-compliant feature.");
    }
    state.has_depth_option = true;
    return set(state.settings.contents_first, true);
}

Primary start_day_at_midnight(State& state) {
    const time_t now = state.settings.now.tv_sec;
    tm local{};
    localtime_r(&now, &local);
    return set(state.day_start,
               (now - local.tm_hour * 3600 - local.tm_min * 60 - local.tm_sec) * one_second);
}

Primary glob_test(const State& state, GlobTest::Subject subject) {
    return GlobTest{subject, Glob(state.value, state.word[1] == 'i')};
}

Primary name_test(State& state) {
    if (state.warns && state.value != "/" && state.value.find('/') != std::string::npos) {
        warn("warning: " + quote_value(state.word) +
             " matches against basenames only, but the given pattern contains a directory "
             "separator (" +
             quote_value("/") +
             "), thus the expression will evaluate to false all the time.  Did you mean " +
             quote_value(state.word == "-name" ? "-wholename" : "-iwholename") + "?");
    }
    return glob_test(state, GlobTest::name);
}

Primary path_test(State& state) {
    Primary test = glob_test(state, GlobTest::path);
    const auto matches = [&](std::string_view path) {
        return std::get<GlobTest>(test).glob.matches(path);
    };
    if (state.value.ends_with('/') && !state.is_strict &&
        std::ranges::none_of(state.settings.start_points, matches)) {
        warn("warning: " + state.word + " " + state.value +
             " will not match anything because it ends with /.");
    }
    return test;
}

Primary context_test(State& state) {
    struct statfs system{};
    if (statfs("/sys/fs/selinux", &system) != 0 ||
        static_cast<uint32_t>(system.f_type) != SELINUX_MAGIC) {
        throw Error("invalid predicate -context: SELinux is not enabled.");
    }
    return glob_test(state, GlobTest::context);
}

Primary regex_test(State& state) {
    const reg_syntax_t syntax = state.regex_syntax | (state.word == "-iregex" ? RE_ICASE : 0);
    return RegexTest{std::make_shared<PerThread<Regex>>(
        [pattern = state.value, syntax] { return std::make_unique<Regex>(pattern, syntax); })};
}

Primary content_test(State& state) {
    magic::Patterns patterns;
    (state.word == "-magic" ? magic::add_types : magic::add_interpreters)(
        {state.word, state.value.c_str()}, patterns);
    return ContentTest{std::make_shared<PerThread<magic::Matcher>>(
        [patterns] { return std::make_unique<magic::Matcher>(patterns); })};
}

// Of the file that the argument names.
struct statx reference_status(const State& state) {
    struct statx status{};
    const auto fetch = [&](int flags) {
        return ac_native_statx(AT_FDCWD, state.value.c_str(), flags,
                               STATX_BASIC_STATS | STATX_BTIME, &status) == 0
                   ? 0
                   : errno;
    };
    int error = fetch(state.settings.follow == fs::Follow::never ? AT_SYMLINK_NOFOLLOW : 0);
    if (error == ENOENT || error == ENOTDIR) error = fetch(AT_SYMLINK_NOFOLLOW);
    if (error != 0) throw Error(with_cause(quote_value(state.value), error));
    return status;
}

Primary same_file_test(State& state) {
    const struct statx status = reference_status(state);
    return SameFileTest{{makedev(status.stx_dev_major, status.stx_dev_minor), status.stx_ino}};
}

Primary newer_test(const State& state, char own, char other) {
    if (other == 't') {
        if (const auto date = parse_date(state.value, state.settings.now))
            return newer_than(time_field(own), *date);
        throw Error("I cannot figure out how to interpret " + quote_value(state.value) +
                    " as a date or time");
    }
    const auto time = time_in(reference_status(state), time_field(other));
    if (!time) throw Error("cannot determine birth time of file " + quote_value(state.value));
    return newer_than(time_field(own), *time);
}

Primary newer_xy_test(State& state) {
    const char own = state.word[6];
    const char other = state.word[7];
    if (time_field(own) == 0 || (time_field(other) == 0 && other != 't')) {
        throw Error("invalid predicate `" + state.word + "'");
    }
    if (state.rest.empty())
        throw Error("The " + quote_value(state.word) + " test needs an argument");
    state.value = state.take();
    return newer_test(state, own, other);
}

Primary age_test(State& state) { return parse_age(state.word, state.value, state.day_start); }

// An action whose name starts with f prints to the file that it names first.
Sink& sink_of(State& state) {
    return state.word[1] == 'f' ? state.sinks.open(state.value) : state.sinks.standard_output();
}

Primary print_line(State& state) { return print_to(sink_of(state), "%p\n"); }
Primary print_record(State& state) { return Print{&sink_of(state), Format("%p\\0", false)}; }
Primary print_long(State& state) { return PrintLong{&sink_of(state)}; }

Primary print_format_to_file(State& state) {
    if (state.rest.empty()) throw Error("invalid argument `" + state.value + "' to `-fprintf'");
    return print_to(sink_of(state), state.take());
}

Primary execute(State& state) {
    return Execute{std::make_shared<Command>(state.word, state.rest, state.sinks)};
}

using enum PrimaryWord::Role;

// clang-format off
constexpr PrimaryWord words[] = {
    {global_option, "-maxdepth", "N", "descend at most N levels below the start points",
     [](State& s) { return set(s.settings.max_depth, parse_depth(s.word, s.value)); }},
    {global_option, "-mindepth", "N", "apply the expression only from level N on",
     [](State& s) { return set(s.settings.min_depth, parse_depth(s.word, s.value)); }},
    {global_option, "-depth,-d", "", "visit a directory after its contents", depth_option},
    {global_option, "-xdev,-mount", "", "do not descend into other file systems",
     [](State& s) { return set(s.settings.one_file_system, true); }},
    {global_option, "-gitignore", "", "leave out .git, and what git would ignore",
     [](State& s) { return set(s.settings.gitignore, true); }},
    {global_option, "-files0-from", "FILE", "take NUL-terminated start points from FILE, or - for stdin",
     [](State& s) { return set(s.settings.start_points_file, s.value); }},
    {global_option, "-ignore_readdir_race", "", "say nothing of files that vanish during the search",
     [](State& s) { return set(s.settings.ignores_vanished, true); }},
    {global_option, "-noignore_readdir_race", "", "report them (the default)",
     [](State& s) { return set(s.settings.ignores_vanished, false); }},
    {global_option, "-noleaf", "", "has no effect", [](State&) -> Primary { return Constant{true}; }},
    {positional_option, "-daystart", "", "count later tests' ages from the end of today", start_day_at_midnight},
    {positional_option, "-follow", "", "as -L",
     [](State& s) { return set(s.settings.follow, fs::Follow::always); }},
    {positional_option, "-regextype", "TYPE", "the syntax of later regular expressions (default: emacs)",
     [](State& s) { return set(s.regex_syntax, regex_syntax(s.value)); },
     "findutils-default ed emacs gnu-awk grep posix-awk awk posix-basic posix-egrep egrep "
     "posix-extended posix-minimal-basic sed"},
    {positional_option, "-warn,-nowarn", "", "turn warnings about later words on or off",
     [](State& s) { return set(s.warns, s.word == "-warn" && !s.is_strict); }},
    {positional_option, "-help,--help", "", "", [](State&) -> Primary { throw HelpWanted{"--help"}; }},
    {positional_option, "-version,--version", "", "",
     [](State&) -> Primary { throw HelpWanted{"--version"}; }},

    {test, "-name,-iname", "PATTERN", "the name matches a shell pattern; with i, in any case", name_test},
    {test, "-path,-ipath,-wholename,-iwholename", "PATTERN", "the whole path does", path_test},
    {test, "-lname,-ilname", "PATTERN", "it is a symbolic link whose target does",
     [](State& s) { return glob_test(s, GlobTest::target); }},
    {test, "-regex,-iregex", "REGEX", "the whole path matches a regular expression", regex_test},
    {test, "-type", "TYPES", "its type is among these, with commas between: b, c, d, f, l, p or s",
     [](State& s) -> Primary { return TypeTest{parse_types(s.word, s.value), false}; }, "b c d f l p s"},
    {test, "-xtype", "TYPES", "the same for what a link points to, or under -L for the link itself",
     [](State& s) -> Primary { return TypeTest{parse_types(s.word, s.value), true}; }, "b c d f l p s"},
    {test, "-magic", "TYPE,...", "it is a regular file whose first bytes are those of one of these types, "
     "such as elf or png; see magicgrep --help", content_test},
    {test, "-interpreter", "NAME,...", "it is a script whose #! line runs one of these, directly or "
     "through env; a * at the end stands for any ending", content_test},
    {test, "-size", "N[cwbkMG]", "its size, rounded up to the unit, which is 512 bytes by default",
     [](State& s) -> Primary { return parse_size(s.value); }},
    {test, "-empty", "", "it is an empty file or directory", [](State&) -> Primary { return EmptyTest{}; }},
    {test, "-mtime,-atime,-ctime", "N", "it was modified, read or changed N whole days ago", age_test},
    {test, "-mmin,-amin,-cmin", "N", "the same in minutes", age_test},
    {test, "-newer,-anewer,-cnewer", "FILE", "it was modified, read or changed after FILE was modified",
     [](State& s) { return newer_test(s, s.word == "-newer" ? 'm' : s.word[1], 'm'); }},
    {test, "-newerXY", "FILE", "its time X is after FILE's time Y, each a, B (birth), c or m; "
     "if Y is t, FILE is a date", newer_xy_test},
    {test, "-used", "N", "it was last read N days after it was last changed",
     [](State& s) -> Primary { return parse_used(s.value); }},
    {test, "-perm", "[-/]MODE", "it has exactly these mode bits, or with - all and with / any of them",
     [](State& s) -> Primary { return parse_mode(s.value); }},
    {test, "-readable,-writable,-executable", "", "the caller has that access",
     [](State& s) -> Primary { return AccessTest{s.word[1] == 'r' ? R_OK : s.word[1] == 'w' ? W_OK : X_OK}; }},
    {test, "-user,-group", "NAME", "its owner or group, by name or number",
     [](State& s) -> Primary { return parse_account(s.value, s.word == "-user" ? STATX_UID : STATX_GID); }},
    {test, "-uid,-gid", "N", "the number of its owner or group",
     [](State& s) -> Primary { return parse_number(s.word, s.value, s.word == "-uid" ? STATX_UID : STATX_GID); }},
    {test, "-nouser,-nogroup", "", "that number has no name",
     [](State& s) -> Primary { return NoAccountTest{s.word == "-nogroup"}; }},
    {test, "-links", "N", "its count of hard links",
     [](State& s) -> Primary { return parse_number(s.word, s.value, STATX_NLINK); }},
    {test, "-inum", "N", "its inode number",
     [](State& s) -> Primary { return parse_number(s.word, s.value, STATX_INO); }},
    {test, "-samefile", "FILE", "it is FILE, under whatever name", same_file_test},
    {test, "-fstype", "TYPE", "it lies on a file system of that type",
     [](State& s) -> Primary { return FileSystemTest{s.value}; }},
    {test, "-context", "PATTERN", "its SELinux context matches a shell pattern", context_test},
    {test, "-true,-false", "", "always that", [](State& s) -> Primary { return Constant{s.word == "-true"}; }},

    {action, "-print", "", "print the path and a newline", print_line},
    {action, "-print0", "", "print the path and a NUL", print_record},
    {action, "-printf", "FORMAT", "print by FORMAT", [](State& s) { return print_to(sink_of(s), s.value); }},
    {action, "-ls", "", "print a line like that of ls -dils", print_long},
    {action, "-json", "", "print a line of JSON, as lsx --json does", [](State&) -> Primary { return PrintJson{}; }},
    {action, "-fprint", "FILE", "as -print, to FILE", print_line},
    {action, "-fprint0", "FILE", "as -print0, to FILE", print_record},
    {action, "-fprintf", "FILE FORMAT", "as -printf, to FILE", print_format_to_file},
    {action, "-fls", "FILE", "as -ls, to FILE", print_long},
    {action, "-exec", "COMMAND ;", "run COMMAND with {} replaced by the path; "
     "if it ends with {} + in place of ;, for many paths at once", execute},
    {action, "-execdir", "COMMAND ;", "the same in the file's directory", execute},
    {action, "-ok,-okdir", "COMMAND ;", "as -exec and -execdir, but ask first", execute},
    {action, "-delete", "", "remove the file or empty directory; implies -depth",
     [](State& s) -> Primary { s.settings.contents_first = true; return Delete{}; }},
    {action, "-prune", "", "do not descend into this directory",
     [](State& s) -> Primary { return Prune{!s.settings.contents_first}; }},
    {action, "-quit", "", "stop at once", [](State&) -> Primary { return Quit{}; }},
};
// clang-format on

}  // namespace

std::span<const PrimaryWord> primary_words() { return words; }

Primary print_to(Sink& sink, std::string_view format) {
    return Print{&sink, Format(format, sink.is_terminal())};
}

}  // namespace ac::findx
