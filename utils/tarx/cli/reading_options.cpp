// Options that only reading an archive has a use for.
#include "common/format/choice.h"
#include "utils/tarx/cli/parser.h"

namespace ac::tarx {
namespace {

Backup choose_backup(const std::optional<std::string>& given) {
    const char* text = given ? given->c_str() : getenv("VERSION_CONTROL");
    if (text == nullptr || *text == '\0') return Backup::existing;
    const auto chosen = choose(given ? "--backup" : "$VERSION_CONTROL", text, fs::backup_choices);
    if (!chosen.value) throw InvalidChoice(chosen.error);
    return *chosen.value;
}

}  // namespace

void Parser::add_reading_options() {
    Options& o = options_;
    Settings& s = settings_;
    o.value("-K,--starting-file", "MEMBER", "pass over the members before MEMBER",
            [&s](const ParsedOption& given) { s.selection.starting_file = given.value; });
    o.flag("-s,--preserve-order,--same-order", "the names are given in the archive's order",
           s.selection.same_order);
    o.optional_value("--backup", "CONTROL",
                     "rename files that are in the way: none, simple, numbered or existing "
                     "(default: $VERSION_CONTROL, or existing)",
                     [this](const ParsedOption& given) {
                         wants_backups_ = true;
                         if (given.value != nullptr) backup_control_ = given.value;
                     });
    o.value("--suffix", "SUFFIX",
            "the same, and simple backups end in SUFFIX (default: $SIMPLE_BACKUP_SUFFIX, or ~)",
            [this](const ParsedOption& given) {
                wants_backups_ = true;
                backup_suffix_ = given.value;
            });
    o.value("--to-command", "COMMAND", "pipe each file to a shell command, with TAR_* variables",
            [&s](const ParsedOption& given) {
                if (s.to_command) throw UsageError("Only one --to-command option allowed");
                s.to_command = given.value;
            });
    o.flag("--ignore-command-error", "its exit status does not matter", s.ignore_command_error);
    o.flag("--no-ignore-command-error", "undo that", [&s] { s.ignore_command_error = false; });
    o.flag("-R,--block-number", "list each member's block in the archive",
           [&s] { s.listing.block_numbers = s.reader.block_numbers = true; });
    o.value("--index-file", "FILE", "write the listing to FILE",
            [&s](const ParsedOption& given) { s.index_file = given.value; });
    o.flag("--usage", "print the options in short and exit", [&o] { o.answer_with_usage(); });
    o.flag("-?", "", [&o] { o.answer_with_help(); });
}

void Parser::add_layer_options() {
    options_.flag("--in-root",
                  "resolve symbolic links as if the target were /, and keep those to directories",
                  settings_.extract.in_root);
    options_.flag("--whiteouts", "apply a container layer: .wh. members remove older files",
                  settings_.extract.whiteouts);
}

void Parser::settle_reading() {
    ExtractSettings& e = settings_.extract;
    const bool creates = settings_.operation == Operation::create;
    const auto refuse_if = [&](bool given, const std::string& option) {
        if (given)
            throw UsageError("'" + option + "' cannot be used with '-" + (creates ? "c'" : "d'"));
    };
    if (creates || settings_.operation == Operation::compare) {
        refuse_if(e.in_root, "--in-root");
        refuse_if(e.whiteouts, "--whiteouts");
    }
    refuse_if(creates && settings_.selection.same_order, "--same-order");
    refuse_if(creates && settings_.selection.starting_file, "--starting-file");
    if (e.whiteouts && !e.in_root && (e.absolute_names || e.keep_directory_symlink)) {
        throw UsageError(
            "'--whiteouts' could remove files outside the target with '-P' or "
            "'--keep-directory-symlink'; add '--in-root'");
    }

    e.keeps_atime = settings_.create.atime != AtimePreserve::no;

    if (!wants_backups_) return;
    e.backup = choose_backup(backup_control_);
    if (creates && e.backup != Backup::none) throw Unsupported("--backup is not supported with -c");
    e.tells_of_backups = settings_.listing.verbosity > 0;
    const char* inherited = getenv("SIMPLE_BACKUP_SUFFIX");
    e.backup_suffix = backup_suffix_.value_or(inherited != nullptr ? inherited : "~");
    if (e.backup_suffix.find('/') != std::string::npos) {
        throw UsageError("The backup suffix " + quote_value(e.backup_suffix) + " has a slash");
    }
}

}  // namespace ac::tarx
