// The name that a member gets on disk.
#pragma once

#include "utils/tarx/archive/member.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

struct RenameSettings {};

class Renamer {
  public:
    Renamer(const RenameSettings& settings, Messages& messages);

    // Drops an unsafe start, unless -P was given, and applies --strip-components, --transform and
    // --one-top-level, to the name and the link. An empty name means that nothing is left of it.
    void rename(Member& member);
};

}  // namespace ac::tarx
