// Which members are wanted, and in which directory: operands, -T, -C and the excludes.
#pragma once

#include <optional>
#include <vector>

#include "utils/tarx/archive/member.h"
#include "utils/tarx/messages.h"
#include "utils/tarx/select/name_list.h"

namespace ac::tarx {

struct SelectionSettings {
    std::vector<NameArgument> arguments;
    uint64_t occurrence = 0;                   // 0 for every one
    std::optional<std::string> starting_file;  // -K
    bool same_order = false;                   // -s
};

class Selection {
  public:
    // Reads the -T and -X files. Throws Error if it cannot.
    Selection(const SelectionSettings& settings, Messages& messages);

    // The values of -C in order, those in -T files too. Each is relative to the one before.
    const std::vector<std::string>& directories() const { return list_.directories; }

    // If the member is wanted, how many of directories() lead to its target. Asked once for each.
    std::optional<size_t> select(const Member& member);
    // Under --occurrence: that no later member can be wanted.
    bool is_satisfied() const { return satisfied_; }
    // Reports the names that were not found.
    void finish();

  private:
    std::optional<size_t> match(std::string_view name);
    std::optional<size_t> find_in_order(std::string_view name);
    bool may_be_inside_a_name(std::string_view name) const;

    Messages& messages_;
    uint64_t occurrence_;
    NameList list_;
    size_t directories_for_all_;  // when there are no names
    bool same_order_;
    fs::GlobSet names_;  // in the same order, only the current one
    size_t current_ = 0;
    std::optional<std::string> awaited_;  // the starting file, until it comes
    fs::GlobSet start_;
    std::vector<uint64_t> counts_;  // how often each name has occurred
    std::vector<bool> lengths_;     // whether any name is that long
    size_t missing_ = 0;            // names that have yet to reach --occurrence
    bool satisfied_ = false;
};

}  // namespace ac::tarx
