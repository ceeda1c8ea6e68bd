#include "utils/tarx/cli/settings.h"

#include <sysexits.h>
#include <unistd.h>

#include <algorithm>

#include "common/cli/run_options.h"
#include "utils/tarx/cli/parser.h"
#include "utils/tarx/cli/values.h"
#include "utils/tarx/select/words.h"

namespace ac::tarx {
namespace {

constexpr uint64_t default_checkpoint_interval = 10;

// Spells "xfC a.tar dir" as "-x -f a.tar -C dir".
std::vector<std::string> in_new_style(std::span<char*> words, const Options& options) {
    if (words.empty() || words[0][0] == '-') return {words.begin(), words.end()};
    std::vector<std::string> spelled;
    auto next = words.begin() + 1;
    for (const char letter : std::string_view(words[0])) {
        spelled.push_back({'-', letter});
        if (!options.takes_value(letter)) continue;
        if (next == words.end()) {
            throw UsageError(std::string("Old option '") + letter + "' requires an argument.");
        }
        spelled.emplace_back(*next++);
    }
    spelled.insert(spelled.end(), next, words.end());
    return spelled;
}

bool names_members(const NameArgument& argument) {
    return argument.type == NameArgument::Type::name ||
           argument.type == NameArgument::Type::files_from;
}

[[noreturn]] void refuse_together(std::string_view one, std::string_view other) {
    throw UsageError(quote_name(one) + " cannot be used with " + quote_name(other));
}

}  // namespace

Settings Parser::parse(std::span<char*> arguments) {
    settings_.warnings = ~verbose_warnings();
    settings_.extract.same_owner = settings_.extract.same_permissions = geteuid() == 0;

    std::vector<std::string> words =
        in_new_style(arguments.subspan(arguments.empty() ? 0 : 1), options_);
    read_environment();
    read(as_arguments(words));

    settle_archive();
    settle_names();
    settle_output();
    settle_reading();
    if (settings_.extract.recursive_unlink) settings_.extract.old_files = OldFiles::unlink_first;
    if (!has_operation_) {
        throw UsageError(
            "You must specify one of the '-Acdtrux', '--delete' or '--test-label' options");
    }
    settle_creation();
    apply_run_environment(settings_.run);
    return std::move(settings_);
}

void Parser::read(std::vector<char*> arguments) {
    try {
        options_.parse(arguments);
    } catch (const UsageError& error) {
        // Only what getopt has reported comes without a message.
        if (*error.what() != '\0') throw;
        throw UsageError(in_environment_ ? "error parsing TAR_OPTIONS" : "", EX_USAGE);
    }
}

void Parser::read_environment() {
    const char* text = getenv("TAR_OPTIONS");
    if (text == nullptr) return;
    auto words = split_words(text);
    if (!words) throw Error("cannot split TAR_OPTIONS: missing closing quote");
    in_environment_ = true;
    read(as_arguments(*words));
    in_environment_ = false;
    if (std::ranges::any_of(settings_.selection.arguments, names_members)) {
        throw UsageError("non-option arguments in TAR_OPTIONS");
    }
}

void Parser::set_operation(Operation operation) {
    if (has_operation_ && settings_.operation != operation) {
        throw UsageError(
            "You may not specify more than one '-Acdtrux', '--delete' or  '--test-label' option");
    }
    has_operation_ = true;
    settings_.operation = operation;
}

bool Parser::conflicts(const Exclusive& earlier, std::string_view name) const {
    return !earlier.name.empty() && earlier.name != name &&
           earlier.from_environment == in_environment_;
}

void Parser::set_compression(std::string_view program) {
    if (conflicts(compression_, program)) throw UsageError("Conflicting compression options");
    compression_ = {std::string(program), in_environment_};
}

void Parser::set_old_files(OldFiles choice, std::string_view option) {
    if (conflicts(old_files_, option)) refuse_together(option, old_files_.name);
    old_files_ = {std::string(option), in_environment_};
    settings_.extract.old_files = choice;
}

void Parser::set_checkpoint(const ParsedOption& given) {
    CheckpointSettings& checkpoints = settings_.checkpoints;
    checkpoints.interval = default_checkpoint_interval;
    if (given.value == nullptr) return;
    std::string_view text = given.value;
    if (text.starts_with('.')) {
        checkpoints.actions.push_back(parse_checkpoint_action("dot"));
        text.remove_prefix(1);
    }
    checkpoints.interval = parse_checkpoint_interval(text);
}

void Parser::settle_archive() {
    if (archives_ > 1) throw UsageError("Multiple archive files require '-M' option");
    if (const char* tape = getenv("TAPE"); tape != nullptr && archives_ == 0) {
        settings_.archive = tape;
    }
    if (is_remote(settings_.archive) && !force_local_) {
        throw Unsupported(quote_name(settings_.archive) +
                          " names a remote archive, and those are not supported; if it is a local "
                          "file, give --force-local");
    }
}

void Parser::settle_names() {
    const std::vector<NameArgument>& arguments = settings_.selection.arguments;
    if (settings_.selection.occurrence != 0 && std::ranges::none_of(arguments, names_members)) {
        throw UsageError("--occurrence is meaningless without a file list");
    }
    for (const auto& [type, value, on, option] : arguments) {
        if (settings_.operation == Operation::create) break;
        if (settings_.archive != "-" || value != "-") continue;
        const bool names = type == NameArgument::Type::files_from;
        if (!names && type != NameArgument::Type::exclude_from) continue;
        throw UsageError(std::string("Options '-f' and '-") + (names ? 'T' : 'X') +
                         "' both want standard input");
    }

    RenameSettings& rename = settings_.rename;
    rename.absolute_names = !absolute_names_.name.empty();
    if (rename.absolute_names && rename.top_level) {
        if (absolute_names_.from_environment == top_level_.from_environment) {
            refuse_together(top_level_.name, absolute_names_.name);
        }
        rename.absolute_names = top_level_.from_environment;
        if (rename.absolute_names) rename.top_level.reset();
    }
    settings_.extract.absolute_names = rename.absolute_names;
    if (rename.top_level && deduce_top_level_) rename.top_level = top_level_of(settings_.archive);
}

void Parser::settle_output() {
    ListingSettings& listing = settings_.listing;
    if (listing.utc) listing.verbosity = 2;
    listing.numeric_owner = settings_.extract.numeric_owner;
    listing.xattrs = settings_.extract.xattrs;
    listing.acls = settings_.extract.acls;
    listing.selinux = settings_.extract.selinux;

    auto& [interval, actions, writes] = settings_.checkpoints;
    if (interval != 0 && actions.empty()) actions.push_back(parse_checkpoint_action("echo"));
    if (interval == 0 && !actions.empty()) interval = default_checkpoint_interval;
}

void Parser::settle_creation() {
    if (settings_.operation != Operation::create) return create_options_.refuse_unless_creating();
    if (std::ranges::none_of(settings_.selection.arguments, names_members)) {
        throw UsageError("Cowardly refusing to create an empty archive");
    }
    if (has_letter_o_) create_options_.choose_v7();
    create_options_.settle(compression_.name);
}

Settings parse_settings(std::span<char*> arguments) { return Parser().parse(arguments); }

}  // namespace ac::tarx
