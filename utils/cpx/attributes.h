// A source's extended attributes, among which are its ACLs and its security context.
#pragma once

#include <vector>

#include "utils/cpx/report.h"

namespace ac::cpx {

// A file, reached by its descriptor if it has one.
struct Node {
    const Location& location;
    int fd = -1;
    bool follow = false;  // only ever for a source
};

class Attributes {
  public:
    Attributes() = default;
    // Lists them, if the settings preserve any.
    Attributes(const Settings& settings, const Node& source);

    bool empty() const { return names_.empty() && error_ == 0; }
    bool has_acl() const;

    // These two return false if the failure counts.
    bool copy_context(const Settings& settings, Report& report, const Node& from,
                      const Node& to) const;
    bool copy_ordinary(const Settings& settings, Report& report, const Node& from,
                       const Node& to) const;
    // Returns 0 or an errno.
    int copy_acls(const Node& from, const Node& to) const;

  private:
    std::vector<std::string> names_;
    int error_ = 0;
};

// Returns 0 or an errno.
int remove_acls(const Node& node, bool with_default);

// Whether what is made in the directory gets an ACL.
bool has_default_acl(const Node& directory);

}  // namespace ac::cpx
