// Finds the directory that a member's name leads to, and keeps it inside the target.
//
// Symlinks are followed here, by their text, and never by the kernel: what reaches a script is a
// path without any. A path may pass outside the target, as an absolute link's does, but nothing is
// made there, and it may end there only if the options allow that. Under --in-root the target
// stands for the root, so no path leaves it.
#pragma once

#include "utils/tarx/extract/directories.h"

namespace ac::tarx {

// Two errors beside the errnos.
enum { name_leads_outside = -1, link_leads_outside = -2 };

// "what: cause", for any of them.
std::string with_reason(std::string_view what, int error);

// The last component of a name, never "..", and the directory that it is in.
struct ResolvedName {
    Node* directory = nullptr;
    std::string_view leaf;
    int error = 0;  // if there is no directory
};

class Resolver {
  public:
    // Called for each parent that the archive has no member for.
    using Announce = std::function<void(uint32_t mode, std::string_view name)>;

    Resolver(Tree& tree, Directories& directories, const ExtractSettings& settings,
             uint32_t parent_mode, Announce announce);

    // Makes the parents that are missing.
    ResolvedName find_making_parents(std::string_view name);
    ResolvedName find(std::string_view name);
    // For a path of the user's, which --in-root does not bear on.
    void visit(std::string_view path);
    // These two follow a symlink in the last component too. The leaf lasts until the next call.
    ResolvedName find_through_link(std::string_view name);
    LookupResult find_directory(std::string_view name);
    // Of where the symlink NAME leads, which is AT. Returns 0 or an errno.
    int stat_through_link(std::string_view name, const ResolvedName& at, struct statx& status);

  private:
    struct ResolveState {
        bool in_root = false;
        bool makes_parents = false;
        unsigned links = 0;
        bool left_by_name = false;
        bool via_our_link = false;      // one that this run has made
        bool via_delayed_link = false;  // one that GNU tar makes only at the end
    };

    int confinement_error(const ResolveState& state, const Node& node) const;
    LookupResult climb(Node& node, bool in_root);
    int note_link(const Node& link, ResolveState& state) const;
    LookupResult make_parent(Node& node, std::string_view name, std::string_view leaf);
    LookupResult descend(Node& node, std::string_view name, std::string_view leaf,
                         ResolveState& state, bool in_link);
    LookupResult walk(Node& from, std::string_view path, ResolveState& state, bool in_link);
    ResolvedName locate(Node& from, std::string_view name, ResolveState& state, bool in_link);
    ResolvedName checked(ResolvedName resolved, const ResolveState& state) const;

    Tree& tree_;
    Directories& directories_;
    const ExtractSettings& settings_;
    uint32_t parent_mode_;
    Announce announce_;

    std::string followed_leaf_;
    // Most members are in the directory of the one before.
    std::string last_parents_;
    Node* last_directory_ = nullptr;
    uint64_t last_generation_ = 0;
};

}  // namespace ac::tarx
