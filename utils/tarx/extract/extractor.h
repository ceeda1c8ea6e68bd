// Decides what each member does to the tree, by GNU tar's rules, and adds that to the plan.
#pragma once

#include "utils/tarx/extract/delayed.h"
#include "utils/tarx/extract/resolver.h"

namespace ac::tarx {

class Extractor {
  public:
    // PULSE is called now and then inside a large member.
    Extractor(const ExtractSettings& settings, Plan& plan, Input& input, Targets& targets,
              Resolver::Announce announce, std::function<void()> pulse);

    // Names the target of the members that follow, as Targets::open does.
    void aim(size_t steps);
    // Throws StreamError if the member's data cannot be read.
    void extract(const Member& member);
    // Also after an error: completes all that has been planned.
    void finish();

  private:
    void fail(const Member& member, int error);
    void cannot_reach(const Member& member, int error);
    void keep_newer(const Member& member);
    bool clear_way(const Member& member, const Spot& spot);
    uint16_t replace_flag() const;

    void file(const Member& member, Spot spot);
    void hard_link(const Member& member, const Spot& spot);
    void special(const Member& member, const Spot& spot);

    void directory(const Member& member, const Spot& spot);
    void keep_directory(const Member& member, const Node& node);
    void delay(const Member& member, const Node& node);
    int remove(const Spot& spot, bool recursive);

    const ExtractSettings& settings_;
    Plan& plan_;
    Input& input_;
    Targets& targets_;
    std::function<void()> pulse_;
    MetadataRules rules_;
    Tree tree_;
    Resolver resolver_;
    DelayedDirectories delayed_;
    std::optional<size_t> steps_;
    Place last_directory_;  // that the archive has had a member for
};

}  // namespace ac::tarx
