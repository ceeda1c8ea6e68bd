// The symlinks that this run has made, which no option lets a member follow out of the target.
//
// A link is known by its path, never by an inode number, which FUSE may change or repeat. It may
// have other paths: in another case or Unicode form, or through a bind mount. By those it still has
// its text, so a link with that text counts too, unless it is sure to be another file.
#pragma once

#include <string_view>

#include "utils/tarx/extract/spill_map.h"

namespace ac::tarx {

struct LinkPath {
    std::string absolute;
    size_t relative_size;  // of the part beneath the target
    uint64_t mount;        // 0 if that is not known
};

class CreatedLinks {
  public:
    // SPARE is as for a SpillMap.
    explicit CreatedLinks(const int& spare);

    // TEXT is empty if it is not known.
    void add(const LinkPath& path, const std::string& text);
    // When in doubt, yes.
    bool may_have(const LinkPath& path, const std::string& text) const;

  private:
    bool may_have_twin(const LinkPath& path, const std::string& text) const;

    SpillMap map_;
};

}  // namespace ac::tarx
