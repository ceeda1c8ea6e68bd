#include "utils/cpx/settings.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "common/cli/run_options.h"
#include "common/format/choice.h"
#include "utils/cpx/man_page.h"
#include "utils/cpx/selinux.h"

namespace ac::cpx {
namespace {

constexpr About about = {
    .name = "cpx",
    .usage = "[OPTION]... SOURCE... DEST",
    .summary = R"(Copy SOURCE to DEST, or each SOURCE into the directory DEST, as GNU cp does.

  cpx -a project backup
  cpx -ru --progress photos /mnt/disk
  cpx -t /tmp one two)",
    .details = R"(LIST has any of mode, timestamps, ownership, links, context, xattr and all, with
commas between. CONTROL is none, simple, numbered or existing; the default is $VERSION_CONTROL,
or else existing. The default SUFFIX is $SIMPLE_BACKUP_SUFFIX, or else ~.
Exit status is 0, or 1 if anything could not be copied.
)",
    .manual = man_page_text,
};

enum class Attribute { mode, timestamps, ownership, links, context, xattr, all };
constexpr Choice<Attribute> attribute_words[] = {{"mode", Attribute::mode},
                                                 {"timestamps", Attribute::timestamps},
                                                 {"ownership", Attribute::ownership},
                                                 {"links", Attribute::links},
                                                 {"context", Attribute::context},
                                                 {"xattr", Attribute::xattr},
                                                 {"all", Attribute::all}};
constexpr Choice<Update> update_words[] = {{"all", Update::all},
                                           {"none", Update::none},
                                           {"none-fail", Update::none_fail},
                                           {"older", Update::older}};
constexpr Choice<When> reflink_words[] = {
    {"auto", When::automatic}, {"always", When::always}, {"never", When::never}};
constexpr Choice<When> sparse_words[] = {
    {"never", When::never}, {"auto", When::automatic}, {"always", When::always}};

// What means something only once all options are known.
struct Unsettled {
    std::optional<Dereference> dereference;
    bool no_clobber = false;
    bool copy_contents = false;
    bool backs_up = false;
    const char* control = nullptr;
    const char* suffix = nullptr;
    const char* context = nullptr;
};

template <typename T, size_t size>
T chosen(std::string_view option, std::string_view text, const Choice<T> (&choices)[size]) {
    const auto result = choose(option, text, choices);
    if (!result.value) throw UsageError(result.error);
    return *result.value;
}

void set_attribute(Preserve& p, Attribute attribute, bool on) {
    const auto is = [&](Attribute one) { return attribute == one || attribute == Attribute::all; };
    if (is(Attribute::mode)) p.default_mode = !(p.mode = on);
    if (is(Attribute::timestamps)) p.timestamps = on;
    if (is(Attribute::ownership)) p.ownership = on;
    if (is(Attribute::links)) p.links = on;
    if (is(Attribute::xattr)) p.xattr = on;
    if (attribute == Attribute::xattr) p.needs_xattr = on;
    if (attribute == Attribute::context) p.context = p.needs_context = on;
    if (attribute == Attribute::all && has_selinux()) p.context = on;
}

void set_attributes(Preserve& preserve, const ParsedOption& given, bool on) {
    if (given.value == nullptr) {
        preserve.mode = preserve.timestamps = preserve.ownership = true;
        return;
    }
    for (std::string_view rest = given.value;; rest.remove_prefix(rest.find(',') + 1)) {
        const std::string_view word = rest.substr(0, rest.find(','));
        set_attribute(preserve, chosen(given.option, word, attribute_words), on);
        if (word.size() == rest.size()) return;
    }
}

// In the order in which GNU lists them when an abbreviation is ambiguous.
void add_gnu_options(Options& o, Settings& s, Unsettled& u) {
    constexpr std::string_view attributes = "mode timestamps ownership links context xattr all";
    o.flag("-a,--archive", "the same as -dR --preserve=all, but quiet about xattrs", [&] {
        const bool default_mode = s.preserve.default_mode;
        set_attribute(s.preserve, Attribute::all, true);
        s.preserve.default_mode = default_mode;
        s.preserve.quietly = s.recursive = true;
        u.dereference = Dereference::never;
    });
    o.flag("--attributes-only", "copy no data", s.attributes_only);
    o.optional_value("--backup", "CONTROL", "rename each file that would be replaced",
                     [&](const ParsedOption& given) {
                         u.backs_up = true;
                         if (given.value != nullptr) u.control = given.value;
                     });
    o.offer("none simple existing numbered");
    o.flag("-b", "the same as --backup", u.backs_up);
    o.flag("--copy-contents", "with -r, read special files as if regular", u.copy_contents);
    o.flag("-d", "the same as -P --preserve=links", [&] {
        s.preserve.links = true;
        u.dereference = Dereference::never;
    });
    o.flag("--debug", "as -v, and say how each file was copied",
           [&] { s.debug = s.verbose = true; });
    o.flag("-L,--dereference", "follow every symbolic link in SOURCE",
           [&] { u.dereference = Dereference::always; });
    o.flag("-H", "follow those on the command line",
           [&] { u.dereference = Dereference::operands; });
    o.flag("-f,--force", "remove a destination that cannot be opened", s.force);
    o.flag("-i,--interactive", "ask before overwriting", [&] {
        s.interactive = true;
        u.no_clobber = false;
    });
    o.flag("-l,--link", "make hard links instead of copies", s.hard_link);
    o.flag("-n,--no-clobber", "skip files that exist", [&] {
        s.interactive = false;
        u.no_clobber = true;
    });
    o.flag("-P,--no-dereference", "follow no symbolic link in SOURCE",
           [&] { u.dereference = Dereference::never; });
    o.value("--no-preserve", "LIST", "do not keep these attributes",
            [&](const ParsedOption& given) { set_attributes(s.preserve, given, false); });
    o.offer(attributes);
    o.flag("-T,--no-target-directory", "DEST is the copy's own name", s.no_target_directory);
    o.flag("-x,--one-file-system", "enter no other file system", s.one_file_system);
    o.flag("--parents,--path", "make the whole path of SOURCE under DEST", s.parents);
    o.flag("-p", "keep the mode, ownership and timestamps",
           [&] { set_attributes(s.preserve, {}, true); });
    o.optional_value("--preserve", "LIST", "keep these attributes; by default those of -p",
                     [&](const ParsedOption& given) { set_attributes(s.preserve, given, true); });
    o.offer(attributes);
    o.flag("-r,-R,--recursive", "copy directories with all that they hold", s.recursive);
    o.flag("--remove-destination", "remove each destination before opening it",
           s.remove_destination);
    o.value("--sparse", "WHEN", "make holes never, as the source has them (auto), or always",
            [&](const ParsedOption& given) {
                s.sparse = chosen(given.option, given.value, sparse_words);
            });
    o.offer("never auto always");
    o.optional_value("--reflink", "WHEN", "clone never, where possible (auto), or always",
                     [&](const ParsedOption& given) {
                         const char* word = given.value != nullptr ? given.value : "always";
                         s.reflink = chosen(given.option, word, reflink_words);
                     });
    o.offer("auto always never");
    o.flag("--strip-trailing-slashes", "of each SOURCE", s.strip_trailing_slashes);
    o.value("-S,--suffix", "SUFFIX", "make backups, with this suffix",
            [&](const ParsedOption& given) {
                u.backs_up = true;
                u.suffix = given.value;
            });
    o.flag("-s,--symbolic-link", "make symbolic links instead of copies", s.symbolic_link);
    o.value("-t,--target-directory", "DIRECTORY", "copy every operand into this",
            [&](const ParsedOption& given) {
                if (s.target_directory) throw Error("multiple target directories specified");
                s.target_directory = given.value;
            });
    o.optional_value("--update", "WHICH", "replace all, none, none-fail or older (the default)",
                     [&](const ParsedOption& given) {
                         const char* word = given.value != nullptr ? given.value : "older";
                         s.update = chosen(given.option, word, update_words);
                     });
    o.offer("all none none-fail older");
    o.flag("-u", "the same as --update", [&] { s.update = Update::older; });
    o.flag("-v,--verbose", "name each file that is copied", s.verbose);
    o.flag("--keep-directory-symlink", "follow symbolic links to directories in DEST",
           s.keep_directory_symlink);
    o.flag("-Z", "give each copy its default SELinux type",
           [&] { s.default_context = has_selinux(); });
    o.optional_value("--context", "CTX", "the same, or give it this context",
                     [&](const ParsedOption& given) {
                         if (given.value == nullptr) {
                             s.default_context = has_selinux();
                         } else if (has_selinux()) {
                             u.context = given.value;
                         } else {
                             warn(
                                 "warning: ignoring --context; it requires an SELinux-enabled "
                                 "kernel");
                         }
                     });
}

void settle_backups(Settings& settings, const Unsettled& given) {
    if (!given.backs_up) return;
    if (settings.update == Update::none || settings.update == Update::none_fail) {
        throw UsageError("--backup is mutually exclusive with -n or --update=none-fail");
    }
    const bool is_given = given.control != nullptr && *given.control != '\0';
    const char* control = is_given ? given.control : getenv("VERSION_CONTROL");
    if (control == nullptr || *control == '\0') control = "existing";
    settings.backup =
        chosen(is_given ? "backup type" : "$VERSION_CONTROL", control, fs::backup_choices);
    const char* suffix = given.suffix != nullptr ? given.suffix : getenv("SIMPLE_BACKUP_SUFFIX");
    const bool is_usable = suffix != nullptr && *suffix != '\0' && strchr(suffix, '/') == nullptr;
    settings.suffix = is_usable ? suffix : "~";
}

void settle_contexts(Settings& settings, const Unsettled& given) {
    Preserve& preserve = settings.preserve;
    settings.sets_context = settings.default_context || given.context != nullptr;
    if (settings.sets_context && !preserve.needs_context) preserve.context = false;
    if (settings.sets_context && preserve.context) {
        throw Error("cannot set target context and preserve it");
    }
    if (preserve.needs_context && !has_selinux()) {
        throw Error("cannot preserve security context without an SELinux-enabled kernel");
    }
    if (given.context != nullptr) create_files_with_context(given.context);
}

}  // namespace

Settings parse_settings(std::span<char*> arguments) {
    Settings s;
    Unsettled given;
    Options options(about);
    add_gnu_options(options, s, given);
    options.own_options();
    options.flag("--progress", "show files, bytes and rate on stderr", s.progress);
    add_run_options(options, s.run);
    s.operands = options.parse(arguments);

    if (s.sparse == When::never && s.reflink == When::automatic) s.reflink = When::never;
    if (s.hard_link && s.symbolic_link) {
        throw UsageError("cannot make both hard and symbolic links");
    }
    if (given.no_clobber) s.update = Update::none;
    settle_backups(s, given);
    if (s.reflink == When::always && s.sparse != When::automatic) {
        throw UsageError("--reflink can be used only with --sparse=auto");
    }
    s.dereference = given.dereference.value_or(s.recursive && !s.hard_link ? Dereference::never
                                                                           : Dereference::always);
    s.reads_special_files = !s.recursive || given.copy_contents;
    settle_contexts(s, given);

    umask(s.umask = umask(0));
    s.is_root = geteuid() == 0;
    apply_run_environment(s.run);
    s.run.may_be_small = true;
    return s;
}

}  // namespace ac::cpx
