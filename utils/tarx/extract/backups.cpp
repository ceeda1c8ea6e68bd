#include "utils/tarx/extract/backups.h"

#include <charconv>

#include "utils/tarx/extract/direct.h"

namespace ac::tarx {
namespace {

constexpr size_t max_number_bytes = 8 * 1024 * 1024;
constexpr size_t bytes_per_number = 96;

}  // namespace

void Backups::note_name(Numbers& numbers, std::string_view leaf) {
    const auto [stem, digits] = fs::split_numbered_backup(leaf);
    int64_t number = 0;
    if (std::from_chars(digits.begin(), digits.end(), number).ec != std::errc()) return;
    const auto [entry, is_new] = numbers.try_emplace(std::string(stem));
    entry->second = std::max<uint64_t>(entry->second, number);
    if (is_new) bytes_ += bytes_per_number + stem.size();
}

Backups::Numbers& Backups::numbers_in(const Node& directory) {
    const std::string path = tree_.absolute_path(directory);
    if (const auto known = numbers_.find(path); known != numbers_.end()) return known->second;
    if (bytes_ > max_number_bytes) {
        numbers_.clear();
        bytes_ = 0;
    }
    bytes_ += bytes_per_number + path.size();
    Numbers& numbers = numbers_[path];
    for_each_name_now(tree_.path_of(directory), [&](auto leaf) { note_name(numbers, leaf); });
    return numbers;
}

std::string Backups::choose_suffix(const ResolvedName& at) {
    if (settings_.backup == Backup::simple) return settings_.backup_suffix;
    Numbers& numbers = numbers_in(*at.directory);
    const auto found = numbers.find(at.leaf);
    const uint64_t last = found != numbers.end() ? found->second : 0;
    if (last == 0 && settings_.backup == Backup::existing) return settings_.backup_suffix;
    const std::string suffix = ".~" + std::to_string(last + 1) + "~";
    note_name(numbers, std::string(at.leaf) + suffix);
    return suffix;
}

bool Backups::make(const std::string& name, const ResolvedName& at) {
    suffix_.reset();
    if (settings_.backup == Backup::none) return true;
    // A member may itself be named like a backup.
    if (const auto known = numbers_.find(tree_.absolute_path(*at.directory));
        known != numbers_.end()) {
        note_name(known->second, at.leaf);
    }
    struct statx old{};
    int error = tree_.stat(*at.directory, at.leaf, old);
    if (error == 0 && S_ISLNK(old.stx_mode) && settings_.dereference) {
        error = resolver_.stat_through_link(name, at, old);
    }
    if (error == ENOENT || (error == 0 && S_ISDIR(old.stx_mode))) return true;

    std::string what = "Cannot stat";
    if (error == 0) {
        plan_.drain();
        const std::string suffix = choose_suffix(at);
        const std::string backup = quote_value(name + suffix);
        what = "Cannot rename to " + backup;
        error = tree_.rename(*at.directory, at.leaf, std::string(at.leaf) + suffix);
        if (error == 0) suffix_ = suffix;
        if (error == 0 && settings_.tells_of_backups) {
            plan_.say(Messages::Type::listing,
                      "Renaming " + quote_value(name) + " to " + backup + "\n");
        }
    }
    if (error == 0) return true;
    plan_.error(plan_.about(name, with_cause(what, error)));
    plan_.error(plan_.about(name, with_cause("Was unable to backup this file", error)));
    return false;
}

void Backups::restore_if_missing(const std::string& name, const ResolvedName& at) {
    if (!suffix_) return;
    plan_.drain();
    struct statx now{};
    if (tree_.stat(*at.directory, at.leaf, now) != ENOENT) return;
    const std::string backup = name + *suffix_;
    if (const int error = tree_.rename(*at.directory, std::string(at.leaf) + *suffix_, at.leaf)) {
        plan_.error(
            plan_.about(backup, with_cause("Cannot rename to " + quote_value(name), error)));
    } else if (settings_.tells_of_backups) {
        plan_.say(Messages::Type::listing,
                  "Renaming " + quote_value(backup) + " back to " + quote_value(name) + "\n");
    }
}

}  // namespace ac::tarx
