// The name that a member gets on disk.
#pragma once

#include <optional>
#include <set>

#include "utils/tarx/archive/member.h"
#include "utils/tarx/messages.h"
#include "utils/tarx/select/transform.h"

namespace ac::tarx {

struct RenameSettings {
    bool absolute_names = false;  // -P
    size_t strip_components = 0;
    Transform transform;
    std::optional<std::string> top_level;
};

class Renamer {
  public:
    Renamer(RenameSettings settings, Messages& messages)
        : settings_(std::move(settings)), messages_(messages) {}

    // Applies --transform, drops an unsafe start unless -P was given, and applies
    // --strip-components, to the name and the link; then --one-top-level, to the name alone. An
    // empty name means that nothing is left of it. Any other keeps one of its final slashes.
    void rename(Member& member);
    // Only drops an unsafe start, from a member name or a hard link target.
    void make_safe(std::string& name, Transform::Scope scope);

  private:
    // Member names, or hard link targets.
    struct Subject {
        Transform::Scope scope;
        std::string_view noun;
        std::set<std::string, std::less<>> reported;  // the starts that have been dropped
        size_t reported_bytes = 0;
    };

    void rename(std::string& name, Subject& subject);
    void drop_unsafe_start(std::string& name, Subject& subject);

    RenameSettings settings_;
    Messages& messages_;
    Subject names_{Transform::member_name, "member name", {}};
    Subject targets_{Transform::hard_link_target, "hard link target", {}};
};

}  // namespace ac::tarx
