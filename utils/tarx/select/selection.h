// Which members are wanted, and in which directory: operands, -T, -C and the excludes.
#pragma once

#include <optional>
#include <vector>

#include "utils/tarx/archive/member.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

struct SelectionSettings {};

class Selection {
  public:
    Selection(const SelectionSettings& settings, Messages& messages);

    // The values of -C in order, those in -T files too. Each is relative to the one before.
    const std::vector<std::string>& directories() const;

    // If the member is wanted, how many of directories() lead to its target. Asked once for each.
    std::optional<size_t> select(const Member& member);
    // Under --occurrence: that no later member can be wanted.
    bool is_satisfied() const;
    // Reports the names that were not found.
    void finish();
};

}  // namespace ac::tarx
