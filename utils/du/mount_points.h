#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

namespace ac::du {

// The mount table, as paths. It touches no mount, since one may hang.
class MountPoints {
  public:
    MountPoints();

    bool contains(const std::string& canonical) const { return paths_.contains(canonical); }

    // Whether PATH crosses into a mount after its first START bytes. Only the first
    // OPERAND_LENGTH may hold links or dots.
    bool any_on_path(std::string_view path, size_t operand_length, size_t start) const;

  private:
    std::unordered_set<std::string> paths_;
};

}  // namespace ac::du
