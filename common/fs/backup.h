// The kinds of backup that GNU's --backup and $VERSION_CONTROL name.
#pragma once

#include <string_view>
#include <utility>

#include "common/format/choice.h"

namespace ac::fs {

enum class Backup { none, simple, existing, numbered };

inline constexpr Choice<Backup> backup_choices[] = {
    {"none", Backup::none},         {"off", Backup::none},          {"simple", Backup::simple},
    {"never", Backup::simple},      {"existing", Backup::existing}, {"nil", Backup::existing},
    {"numbered", Backup::numbered}, {"t", Backup::numbered}};

// The FILE and the digits of a name such as FILE.~12~. The digits are empty for any other name.
constexpr std::pair<std::string_view, std::string_view> split_numbered_backup(
    std::string_view name) {
    const size_t mark = name.rfind(".~");
    if (mark == name.npos || name.size() < mark + 4 || !name.ends_with('~')) return {};
    const std::string_view digits = name.substr(mark + 2, name.size() - mark - 3);
    if (digits[0] == '0' || digits.find_first_not_of("0123456789") != digits.npos) return {};
    return {name.substr(0, mark), digits};
}

}  // namespace ac::fs
