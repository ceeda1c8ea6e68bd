// --whiteouts: the archive is a layer of an OCI image, and the target holds the layers below it.
//
// ".wh.NAME" removes NAME, and ".wh..wh..opq" all that is in its directory. They bear only on the
// lower layers, wherever they stand in the archive, so what this run has made is remembered.
#pragma once

#include "utils/tarx/extract/resolver.h"

namespace ac::tarx {

class Whiteouts {
  public:
    Whiteouts(ExtractPlan& plan, Tree& tree, Directories& directories, Resolver& resolver);

    // Returns false if the member NAME is an ordinary one.
    bool apply(const std::string& name);
    // Says that a member of this layer takes the name.
    void note_member(const Node& directory, std::string_view leaf);

  private:
    int hide(Node& directory, std::string_view leaf);
    int hide_contents(Node& directory);

    ExtractPlan& plan_;
    Tree& tree_;
    Directories& directories_;
    Resolver& resolver_;
    SpillMap ours_;  // by absolute path: the members, and the directories that lead to them
};

}  // namespace ac::tarx
