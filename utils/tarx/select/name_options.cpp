#include "utils/tarx/select/name_options.h"

#include "common/cli/options.h"

namespace ac::tarx {

void add_name_options(Options& options, std::vector<NameArgument>& arguments) {
    using enum NameArgument::Type;
    // Each notes the option's name, which a flag's handler is not told.
    const auto value = [&](std::string_view names, std::string_view value_name,
                           std::string_view help, NameArgument::Type type) {
        options.value(names, value_name, help, [&arguments, type](const ParsedOption& given) {
            arguments.push_back({type, given.value, true, given.option});
        });
    };
    const auto flag = [&](std::string_view option, std::string_view help, NameArgument::Type type) {
        options.flag(option, help, [&arguments, type, option] {
            arguments.push_back({type, "", !option.starts_with("--no-"), std::string(option)});
        });
    };

    options.operands_in_order([&arguments](std::string_view operand) {
        arguments.push_back({name, std::string(operand)});
    });
    value("-C,--directory", "DIR", "take the names after this, or all members, as relative to DIR",
          directory);
    value("--add-file", "MEMBER", "name a member that starts with a dash", name);
    value("-T,--files-from", "FILE",
          "take members' names from FILE, one a line; a line that starts with a dash holds "
          "options from -C to --no-wildcards-match-slash",
          files_from);
    flag("--null", "names in -T files end with NUL, and are verbatim", null);
    flag("--no-null", "undo --null", null);
    flag("--verbatim-files-from", "-T files hold no options or escapes", verbatim);
    flag("--no-verbatim-files-from", "undo that", verbatim);
    flag("--unquote", "read escapes such as \\n in names (the default)", unquote);
    flag("--no-unquote", "take backslashes in names as they are", unquote);
    value("--exclude", "PATTERN", "leave out what matches this shell pattern", exclude);
    value("-X,--exclude-from", "FILE", "take such patterns from FILE, one a line", exclude_from);
    flag("--exclude-vcs", "leave out members named .git, .svn and the like", exclude_vcs);
    flag("--exclude-backups", "leave out .#*, *~ and #*#", exclude_backups);
    flag("--recursion", "a directory's name stands for its contents too (the default)", recursion);
    flag("--no-recursion", "it stands for the directory alone", recursion);
    flag("--anchored", "match from the start of a name (the default for members)", anchored);
    flag("--no-anchored", "match after any slash too (the default for excludes)", anchored);
    flag("--ignore-case", "match in either case", ignore_case);
    flag("--no-ignore-case", "undo that", ignore_case);
    flag("--wildcards", "*, ? and [ are wildcards (the default for excludes)", wildcards);
    flag("--no-wildcards", "they are plain text (the default for members)", wildcards);
    flag("--wildcards-match-slash", "wildcards match a slash (the default)", wildcards_match_slash);
    flag("--no-wildcards-match-slash", "they do not", wildcards_match_slash);

    // These look at the files that go into an archive, so they are ignored when one is read.
    value("--exclude-tag", "FILE", "of a directory that has FILE, store only that", tag);
    value("--exclude-tag-under", "FILE", "store it empty", tag_under);
    value("--exclude-tag-all", "FILE", "leave it out", tag_all);
    flag("--exclude-caches", "as --exclude-tag, for a valid CACHEDIR.TAG", tag);
    flag("--exclude-caches-under", "as --exclude-tag-under", tag_under);
    flag("--exclude-caches-all", "as --exclude-tag-all", tag_all);
    value("--exclude-ignore", "FILE", "leave out what FILE lists, beneath its directory",
          ignore_file);
    value("--exclude-ignore-recursive", "FILE", "the same", ignore_file);
    flag("--exclude-vcs-ignores", "the same for .gitignore, .hgignore, .bzrignore and .cvsignore",
         vcs_ignores);
}

}  // namespace ac::tarx
