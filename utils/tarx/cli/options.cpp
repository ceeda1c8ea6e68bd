#include "common/cli/run_options.h"
#include "utils/tarx/cli/man_page.h"
#include "utils/tarx/cli/other_options.h"
#include "utils/tarx/cli/parser.h"
#include "utils/tarx/cli/values.h"

namespace ac::tarx {
namespace {

constexpr About tarx_about = {
    .name = "tarx",
    .usage = "{-c|-x|-t|-d} [OPTION]... [MEMBER]...",
    .summary = R"(Create, extract, list or compare a tar archive, as GNU tar does.

  tarx czf home.tgz -C ~ .
  tarx xf linux.tar.xz
  tarx -tvf site.tgz --wildcards '*.html'
  zstd -dc app.tar.zst | tarx -x -C /opt/app --strip-components=1)",
    .details =
        R"(Extraction is confined to the target: the current directory, or where -C leads. Nothing outside it is
written, linked or changed, whatever names and symbolic links the archive has. Only -P and
--keep-directory-symlink give that up, so do not use them for an archive that you do not trust. Even
they follow no link out of the target that this run has made.

-C and the options for names and patterns bear on what follows them. Options in TAR_OPTIONS come
before those on the command line. Compressed input is found by its content. GNU's other options are
refused; under the name tar, a command that has one goes to the next tar on PATH. Exit status is 0,
1 if a file differs or has changed while it was read, 2 after an error, or 64 for an unknown option.
)",
    .manual = man_page_text,
};

auto setting(bool& target, bool value) {
    return [&target, value] { target = value; };
}

}  // namespace

Parser::Parser() : options_(tarx_about) {
    add_operations();
    add_input_options();
    add_name_options(options_, settings_.selection.arguments);
    options_.optional_value("--occurrence", "N",
                            "take only the Nth copy of each named member (default 1), then stop",
                            [this](const ParsedOption& given) {
                                settings_.selection.occurrence =
                                    given.value != nullptr ? parse_occurrence(given.value) : 1;
                            });
    add_renaming_options();
    add_overwrite_options();
    add_attribute_options();
    add_output_options();
    add_reading_options();
    create_options_.add_to(options_);
    add_other_options(options_);

    options_.own_options();
    options_.flag("--progress", "show a bar with bytes, rate and time left on stderr",
                  settings_.progress);
    add_layer_options();
    add_run_options(options_, settings_.run,
                    [this](std::string_view text) { return create_options_.take_mode(text); });
}

void Parser::add_operations() {
    options_.flag("-c,--create", "create an archive of the named files",
                  [this] { set_operation(Operation::create); });
    options_.flag("-x,--extract,--get", "extract the members",
                  [this] { set_operation(Operation::extract); });
    options_.flag("-t,--list", "list the members", [this] {
        set_operation(Operation::list);
        settings_.listing.verbosity++;
    });
    options_.flag("-d,--diff,--compare", "find how the files differ from the members",
                  [this] { set_operation(Operation::compare); });
    options_.flag("-O,--to-stdout", "extract the files' data to stdout", settings_.to_stdout);
}

void Parser::add_input_options() {
    Options& o = options_;
    Settings& s = settings_;
    const auto compressed = [this](const char* program) {
        return [this, program] {
            set_compression(program);
            settings_.filter.reset();
        };
    };

    o.value("-f,--file", "ARCHIVE", "use ARCHIVE (default: $TAPE, or -, which is stdin or stdout)",
            [this](const ParsedOption& given) {
                settings_.archive = given.value;
                archives_++;
            });
    o.flag("--force-local", "ARCHIVE is a file even if its name has a colon", force_local_);
    o.flag("-z,--gzip,--gunzip,--ungzip", "the archive is compressed with gzip",
           compressed("gzip"));
    o.flag("-j,--bzip2", "with bzip2", compressed("bzip2"));
    o.flag("-J,--xz", "with xz", compressed("xz"));
    o.flag("--zstd", "with zstd", compressed("zstd"));
    o.flag("--lzip", "with lzip", compressed("lzip"));
    o.flag("--lzma", "with lzma", compressed("lzma"));
    o.flag("--lzop", "with lzop", compressed("lzop"));
    o.flag("-Z,--compress,--uncompress", "with compress", compressed("compress"));
    o.value("-I,--use-compress-program", "COMMAND",
            "pass the archive through COMMAND, or COMMAND -d", [this](const ParsedOption& given) {
                set_compression(given.value);
                settings_.filter = given.value;
            });
    o.flag("-i,--ignore-zeros", "read on past the end marker, as in joined archives",
           s.reader.ignore_zeros);
    o.value("-b,--blocking-factor", "N", "a record is N blocks of 512 bytes (default 20)",
            [&s](const ParsedOption& given) {
                s.reader.record_size = parse_blocking_factor(given.value);
            });
    o.value("--record-size", "SIZE", "a record is SIZE bytes", [&s](const ParsedOption& given) {
        s.reader.record_size = parse_record_size(given.value);
    });
    o.flag("-n,--seek", "seek over unwanted data where possible (the default)", s.may_seek);
    o.flag("--no-seek", "read it instead", setting(s.may_seek, false));
}

void Parser::add_renaming_options() {
    Options& o = options_;
    RenameSettings& r = settings_.rename;
    o.value("--strip-components", "N", "drop the first N parts of each name",
            [&r](const ParsedOption& given) {
                r.strip_components = parse_strip_components(given.value);
            });
    o.value("--transform,--xform", "EXPRESSION",
            "rename by sed's s/REGEX/NEW/FLAGS; the flags are g, i, x, a number, and R, S and H "
            "to spare names, symbolic and hard links' targets",
            [&r](const ParsedOption& given) { r.transform.add(given.value); });
    o.optional_value("--one-top-level", "DIR",
                     "put all under DIR (default: the archive's name without its suffix)",
                     [this](const ParsedOption& given) {
                         top_level_ = {"--one-top-level", in_environment_};
                         deduce_top_level_ = given.value == nullptr;
                         settings_.rename.top_level = deduce_top_level_ ? "" : given.value;
                     });
    o.flag("-P,--absolute-names",
           "keep a leading / and .. in names, and write wherever they and existing symbolic "
           "links lead, even outside the target",
           [this] { absolute_names_ = {"--absolute-names", in_environment_}; });
}

void Parser::add_overwrite_options() {
    Options& o = options_;
    ExtractSettings& e = settings_.extract;
    const auto old_files = [this](std::string_view names, std::string_view help, OldFiles choice) {
        const std::string_view option = names.substr(names.find("--"));
        options_.flag(names, help, [this, choice, option] { set_old_files(choice, option); });
    };
    old_files("-k,--keep-old-files", "keep existing files, and fail", OldFiles::keep);
    old_files("--skip-old-files", "keep existing files silently", OldFiles::skip);
    old_files("--keep-newer-files", "keep those that are not older than the member",
              OldFiles::keep_newer);
    old_files("--overwrite", "write into existing files", OldFiles::overwrite);
    old_files("--overwrite-dir", "set existing directories' metadata (the default)",
              OldFiles::replace);
    old_files("--no-overwrite-dir", "keep their metadata", OldFiles::no_overwrite_dir);
    old_files("-U,--unlink-first", "remove each file before extracting it", OldFiles::unlink_first);
    o.flag("--recursive-unlink", "the same, with all that is under a directory",
           e.recursive_unlink);
    o.flag("--keep-directory-symlink",
           "keep existing symbolic links to directories, and write wherever they lead, even "
           "outside the target",
           e.keep_directory_symlink);
    o.flag("-h,--dereference", "store what links lead to; with -x, follow those inside the target",
           e.dereference);
}

void Parser::add_attribute_options() {
    Options& o = options_;
    ExtractSettings& e = settings_.extract;
    const auto xattr_pattern = [&e](std::vector<std::string>& patterns) {
        return [&e, &patterns](const ParsedOption& given) {
            e.xattrs = true;
            patterns.emplace_back(given.value);
        };
    };
    o.flag("-m,--touch", "do not restore modification times", e.touch);
    o.flag("-p,--preserve-permissions,--same-permissions",
           "ignore the umask (the default for root)", e.same_permissions);
    o.flag("--no-same-permissions", "apply the umask", setting(e.same_permissions, false));
    o.flag("--same-owner", "restore owners (the default for root)", e.same_owner);
    o.flag("--no-same-owner", "extract files as yourself", setting(e.same_owner, false));
    o.flag("-o", "the same; with -c, -H v7", [this] {
        settings_.extract.same_owner = false;
        has_letter_o_ = true;
    });
    o.flag("--numeric-owner", "go by user and group numbers, not names", e.numeric_owner);
    o.flag("--delay-directory-restore,--no-delay-directory-restore",
           "ignored: directories get their modes and times right in any order", [] {});
    o.flag("--xattrs", "store or restore extended attributes", e.xattrs);
    o.flag("--no-xattrs", "undo that", setting(e.xattrs, false));
    o.value("--xattrs-include", "PATTERN",
            "take the attributes that match (default: all, or with -x user.*)",
            xattr_pattern(e.xattrs_include));
    o.value("--xattrs-exclude", "PATTERN", "leave out the attributes that match",
            xattr_pattern(e.xattrs_exclude));
    o.flag("--acls", "store or restore POSIX ACLs", e.acls);
    o.flag("--no-acls", "undo that", setting(e.acls, false));
    o.flag("--selinux", "store or restore SELinux contexts", e.selinux);
    o.flag("--no-selinux", "undo that", setting(e.selinux, false));
}

void Parser::add_output_options() {
    Options& o = options_;
    Settings& s = settings_;
    o.flag("-v,--verbose", "list the members; twice, or with -t, in full", [&s] {
        s.listing.verbosity++;
        s.warnings |= verbose_warnings();
    });
    o.flag("--full-time", "show times in full", s.listing.full_time);
    o.flag("--utc", "list in full, with times in UTC", s.listing.utc);
    o.flag("--show-transformed-names,--show-stored-names", "list the names as they are extracted",
           s.show_transformed_names);
    o.value(
        "--quoting-style", "STYLE",
        "literal, shell, shell-always, shell-escape, shell-escape-always, c, c-maybe, escape "
        "(the default), locale or clocale",
        [&s](const ParsedOption& given) { s.quoting.style = parse_quoting_style(given.value); });
    o.value("--quote-chars", "STRING", "quote these characters too",
            [&s](const ParsedOption& given) { s.quoting.extra += given.value; });
    o.value("--no-quote-chars", "STRING", "undo that for these", [&s](const ParsedOption& given) {
        for (const char c : std::string_view(given.value)) std::erase(s.quoting.extra, c);
    });
    o.value("--warning", "KEYWORD", "turn a warning on, or with no-KEYWORD off; also all and none",
            [&s](const ParsedOption& given) { apply_warning(s.warnings, given.value); });
    o.optional_value("--checkpoint", "N", "report every Nth record (default 10); .N prints dots",
                     [this](const ParsedOption& given) { set_checkpoint(given); });
    o.value("--checkpoint-action", "ACTION",
            "dot, totals, echo, or echo=TEXT with %u for the record, %d the seconds, %T the totals",
            [&s](const ParsedOption& given) {
                s.checkpoints.actions.push_back(parse_checkpoint_action(given.value));
            });
    o.optional_value("--totals", "", "end with the bytes read or written, and the rate",
                     [&s](const ParsedOption& given) {
                         if (given.value) throw Unsupported("--totals=SIGNAL is not supported");
                         s.totals = true;
                     });
}

}  // namespace ac::tarx
