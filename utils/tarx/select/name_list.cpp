#include "utils/tarx/select/name_list.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "common/cli/options.h"
#include "common/format/character.h"
#include "common/fs/glob.h"
#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"
#include "utils/tarx/select/words.h"

namespace ac::tarx {
namespace {

constexpr std::string_view vcs_names[] = {
    "CVS",        ".cvsignore",  "RCS",        "SCCS",           ".svn",         ".git",
    ".gitignore", ".gitmodules", ".arch-ids",  ".gitattributes", "{arch}",       "=RELEASE-ID",
    "=update",    ".bzr",        ".bzrignore", ".bzrtags",       "=meta-update", ".hg",
    ".hgignore",  ".hgtags",     "_darcs"};
constexpr std::string_view backup_patterns[] = {".#*", "*~", "#*#"};

class NameReader {
  public:
    explicit NameReader(Messages& messages) : messages_(messages) {}

    NameList read(std::span<const NameArgument> arguments) {
        for (const NameArgument& argument : arguments) apply(argument, "command line");
        return std::move(list_);
    }

  private:
    void apply(const NameArgument& argument, const std::string& origin);
    void set_switch(NameArgument::Type type, bool on);
    void add_name(std::string_view text, bool verbatim);
    void exclude_from(const std::string& file);
    void files_from(const std::string& file, const std::string& origin);
    bool mark_as_read(const std::string& file, const std::string& origin);
    void apply_line(std::string_view line, const std::string& file, size_t number);
    std::string plain(std::string_view text, bool verbatim) const;

    Messages& messages_;
    NameList list_;
    fs::MatchRules for_names_{.anchored = true};
    fs::MatchRules for_excludes_{.wildcards = true};
    bool null_ = false;
    bool verbatim_ = false;
    bool unquote_ = true;
    std::map<std::pair<dev_t, ino_t>, std::string> origins_;  // of each -T file
};

void NameReader::apply(const NameArgument& argument, const std::string& origin) {
    using enum NameArgument::Type;
    switch (argument.type) {
        case name: return add_name(argument.value, false);
        case directory: return list_.directories.push_back(plain(argument.value, false));
        case files_from: return this->files_from(argument.value, origin);
        case exclude: return list_.excluded.add(argument.value, for_excludes_);
        case exclude_from: return this->exclude_from(argument.value);
        // GNU gives these two rules of their own, which spare what is inside a directory.
        case exclude_vcs:
            for (const auto text : vcs_names) list_.excluded.add(text, {.recursive = false});
            return;
        case exclude_backups:
            for (const auto text : backup_patterns) {
                list_.excluded.add(text, {.recursive = false, .wildcards = true});
            }
            return;
        case tag:
        case tag_under:
        case tag_all:
        case ignore_file:
        case vcs_ignores: return list_.directory_options.push_back(argument);
        default: return set_switch(argument.type, argument.on);
    }
}

void NameReader::set_switch(NameArgument::Type type, bool on) {
    using enum NameArgument::Type;
    for (fs::MatchRules* rules : {&for_names_, &for_excludes_}) {
        if (type == anchored) rules->anchored = on;
        if (type == recursion) rules->recursive = on;
        if (type == ignore_case) rules->ignore_case = on;
        if (type == wildcards) rules->wildcards = on;
        if (type == wildcards_match_slash) rules->wildcards_match_slash = on;
    }
    if (type == wildcards) list_.wildcards_chosen = true;
    if (type == null) null_ = on;
    if (type == null || type == verbatim) verbatim_ = on;
    if (type == unquote) unquote_ = on;
}

std::string NameReader::plain(std::string_view text, bool verbatim) const {
    text = without_final_slashes(text);
    return unquote_ && !verbatim ? unquote(text) : std::string(text);
}

void NameReader::add_name(std::string_view text, bool verbatim) {
    list_.names.push_back({plain(text, verbatim), for_names_, list_.directories.size(),
                           list_.excluded.size(), list_.directory_options.size()});
}

void NameReader::exclude_from(const std::string& file) {
    std::string content;
    if (const int error = read_named(file, content)) {
        throw Error(with_cause(messages_.quoting().before_colon(file), error));
    }
    for (const auto line : fs::pattern_lines(content)) list_.excluded.add(line, for_excludes_);
}

// Returns false, with an error, if it has been read before.
bool NameReader::mark_as_read(const std::string& file, const std::string& origin) {
    if (file == "-") return true;
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) {
        const int error = errno;
        throw Error(with_cause(messages_.about(file, "Cannot stat"), error));
    }
    const auto [first, added] = origins_.try_emplace({status.st_dev, status.st_ino}, origin);
    if (!added) {
        messages_.error(messages_.about(
            file, "file list requested from " + origin + " already read from " + first->second));
    }
    return added;
}

void NameReader::files_from(const std::string& file, const std::string& origin) {
    if (!mark_as_read(file, origin)) return;
    std::string content;
    if (const int error = read_named(file, content)) {
        throw Error(with_cause(messages_.about(file, "Cannot read"), error));
    }

    // Options inside the file do not change how the rest of it is split.
    const bool verbatim = verbatim_;
    char terminator = null_ ? '\0' : '\n';
    std::string_view rest = content;
    for (size_t number = 1; !rest.empty(); number++) {
        std::string_view line = rest.substr(0, rest.find(terminator));
        if (const size_t nul = line.find('\0'); nul != std::string_view::npos) {
            messages_.warn(Warning::filename_with_nuls,
                           messages_.about(file, "file name read contains nul character"));
            terminator = '\0';
            line = line.substr(0, nul);
        }
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));

        const auto* start = std::ranges::find_if_not(line, is_space);
        if (!verbatim && start != line.end() && *start == '-') {
            apply_line(line, file, number);
        } else if (!line.empty()) {
            add_name(line, verbatim);
        }
    }
}

void NameReader::apply_line(std::string_view line, const std::string& file, size_t number) {
    const std::string shown = messages_.quoting().before_colon(file);
    const std::string where = shown + ":" + std::to_string(number) + ": ";
    auto words = split_words(line);
    if (!words) throw Error(where + "missing closing quote");

    std::vector<NameArgument> arguments;
    Options options;
    add_name_options(options, arguments);
    options.operands_in_order([&](std::string_view word) {
        throw Error(where + quote_value(word) + " is no option; give each name a line of its own");
    });
    try {
        std::vector<char*> pointers = as_arguments(*words);
        options.parse(pointers);
    } catch (const UsageError&) {
        messages_.error(where + "unrecognized option");
    }
    for (const NameArgument& argument : arguments) apply(argument, shown);
}

}  // namespace

NameList read_name_list(std::span<const NameArgument> arguments, Messages& messages) {
    return NameReader(messages).read(arguments);
}

void report_trailing_options(std::span<const NameArgument> arguments, Messages& messages) {
    const auto last =
        std::ranges::find_if(arguments.rbegin(), arguments.rend(), [](const auto& one) {
            return one.type == NameArgument::Type::name ||
                   one.type == NameArgument::Type::files_from;
        });
    if (last == arguments.rbegin()) return;
    messages.error(
        "The following options were used after any non-optional arguments in archive create or "
        "update mode.  These options are positional and affect only arguments that follow them.  "
        "Please, rearrange them properly.");
    for (const NameArgument& one : std::span(last.base(), arguments.end())) {
        messages.error(one.option + (one.value.empty() ? "" : " " + quote_value(one.value)) +
                       " has no effect");
    }
}

}  // namespace ac::tarx
