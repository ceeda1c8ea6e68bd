// The sed expressions of --transform.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ac::tarx {

class Transform {
  public:
    // What an expression may apply to: the flags r, s and h.
    enum Scope : unsigned { member_name = 1, symlink_target = 2, hard_link_target = 4 };

    // Adds expressions, with semicolons between them. Set the locale first. Throws UsageError.
    void add(std::string_view expressions);
    bool empty() const { return substitutions_.empty(); }

    void apply(std::string& name, Scope scope) const;

  private:
    class Substitution;

    std::vector<std::shared_ptr<const Substitution>> substitutions_;
    unsigned scopes_ = member_name | symlink_target | hard_link_target;  // until a "flags="
};

}  // namespace ac::tarx
