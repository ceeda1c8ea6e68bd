#include "utils/tarx/select/name_options.h"

#include "common/cli/options.h"

namespace ac::tarx {

void add_name_options(Options& options, std::vector<NameArgument>& arguments) {
    using enum NameArgument::Type;
    const auto with_value = [&arguments](NameArgument::Type type) {
        return [&arguments, type](const ParsedOption& given) {
            arguments.push_back({type, given.value});
        };
    };
    const auto on = [&arguments](NameArgument::Type type) {
        return [&arguments, type] { arguments.push_back({type, "", true}); };
    };
    const auto off = [&arguments](NameArgument::Type type) {
        return [&arguments, type] { arguments.push_back({type, "", false}); };
    };
    Options& o = options;

    o.operands_in_order([&arguments](std::string_view operand) {
        arguments.push_back({name, std::string(operand)});
    });
    o.value("-C,--directory", "DIR", "extract the members named after this, or all, into DIR",
            with_value(directory));
    o.value("--add-file", "MEMBER", "name a member that starts with a dash", with_value(name));
    o.value("-T,--files-from", "FILE",
            "take members' names from FILE, one a line; a line that starts with a dash holds "
            "options from -C to --no-wildcards-match-slash",
            with_value(files_from));
    o.flag("--null", "names in -T files end with NUL, and are verbatim", on(null));
    o.flag("--no-null", "undo --null", off(null));
    o.flag("--verbatim-files-from", "-T files hold no options or escapes", on(verbatim));
    o.flag("--no-verbatim-files-from", "undo that", off(verbatim));
    o.flag("--unquote", "read escapes such as \\n in names (the default)", on(unquote));
    o.flag("--no-unquote", "take backslashes in names as they are", off(unquote));
    o.value("--exclude", "PATTERN", "leave out what matches this shell pattern",
            with_value(exclude));
    o.value("-X,--exclude-from", "FILE", "take such patterns from FILE, one a line",
            with_value(exclude_from));
    o.flag("--exclude-vcs", "leave out members named .git, .svn and the like", on(exclude_vcs));
    o.flag("--exclude-backups", "leave out .#*, *~ and #*#", on(exclude_backups));
    o.flag("--recursion", "a directory's name stands for its contents too (the default)",
           on(recursion));
    o.flag("--no-recursion", "it stands for the directory alone", off(recursion));
    o.flag("--anchored", "match from the start of a name (the default for members)", on(anchored));
    o.flag("--no-anchored", "match after any slash too (the default for excludes)", off(anchored));
    o.flag("--ignore-case", "match in either case", on(ignore_case));
    o.flag("--no-ignore-case", "undo that", off(ignore_case));
    o.flag("--wildcards", "*, ? and [ are wildcards (the default for excludes)", on(wildcards));
    o.flag("--no-wildcards", "they are plain text (the default for members)", off(wildcards));
    o.flag("--wildcards-match-slash", "wildcards match a slash (the default)",
           on(wildcards_match_slash));
    o.flag("--no-wildcards-match-slash", "they do not", off(wildcards_match_slash));

    // These look at the files that go into an archive, so GNU ignores them when it reads one.
    for (const char* names : {"--exclude-caches", "--exclude-caches-all", "--exclude-caches-under",
                              "--exclude-vcs-ignores"}) {
        o.flag(names, "", [] {});
    }
    for (const char* names : {"--exclude-ignore", "--exclude-ignore-recursive", "--exclude-tag",
                              "--exclude-tag-all", "--exclude-tag-under"}) {
        o.value(names, "", "", [](const ParsedOption&) {});
    }
}

}  // namespace ac::tarx
