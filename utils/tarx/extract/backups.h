// --backup: renames the file that is in a member's way.
#pragma once

#include "utils/tarx/extract/resolver.h"

namespace ac::tarx {

class Backups {
  public:
    Backups(const ExtractSettings& settings, ExtractPlan& plan, Tree& tree, Resolver& resolver)
        : settings_(settings), plan_(plan), tree_(tree), resolver_(resolver) {}

    // Before the member NAME is made. Returns false, after an error, if it must not be.
    bool make(const std::string& name, const ResolvedName& at);
    // After that. If the member could not be made, the file gets its name back.
    void restore_if_missing(const std::string& name, const ResolvedName& at);

  private:
    // Of each name in a directory that has numbered backups, the highest number.
    using Numbers = std::map<std::string, uint64_t, std::less<>>;

    Numbers& numbers_in(const Node& directory);
    void note_name(Numbers& numbers, std::string_view leaf);
    std::string choose_suffix(const ResolvedName& at);

    const ExtractSettings& settings_;
    ExtractPlan& plan_;
    Tree& tree_;
    Resolver& resolver_;
    std::optional<std::string> suffix_;       // of the backup for the member in hand
    std::map<std::string, Numbers> numbers_;  // by absolute path, so that each is read once
    size_t bytes_ = 0;
};

}  // namespace ac::tarx
