// Decides what each member does to the tree, by GNU tar's rules, and adds that to the plan.
#pragma once

#include "utils/tarx/archive/input.h"
#include "utils/tarx/extract/backups.h"
#include "utils/tarx/extract/whiteouts.h"

namespace ac::tarx {

class Extractor {
  public:
    // TICK is called now and then inside a large member.
    Extractor(const ExtractSettings& settings, ExtractPlan& plan, Input& input, Targets& targets,
              Resolver::Announce announce, std::function<void()> tick);

    // Names the target of the members that follow, as Targets::open does.
    void set_target(size_t steps);
    // Throws StreamError if the member's data cannot be read.
    void extract(const Member& member);
    // Both may be called inside a member too. The first never waits. The second completes all
    // that has been planned, but for the directories that the archive has not left.
    void finish_idle_directories() { directories_.finish_idle(); }
    void flush_pending();
    // Also after an error: completes all that has been planned.
    void finish();

  private:
    void leave_target_for(size_t steps);
    void make(const Member& member, const ResolvedName& resolved);
    bool replace_lower_directory(const Member& member, const ResolvedName& resolved);
    void fail(const Member& member, int error);
    int stat_source(const Member& link);
    void cannot_reach(const Member& member, int error);
    void keep_newer(const Member& member);
    bool handle_old_file(const Member& member, const ResolvedName& resolved);
    uint16_t replace_flag() const;

    void end_member(const Member& member, const fs::Metadata& metadata, bool is_open);
    void file(const Member& member, ResolvedName resolved);
    bool stat_and_compare(const ResolvedName& one, const ResolvedName& other);
    void hard_link(const Member& member, const ResolvedName& resolved);
    void special(const Member& member, const ResolvedName& resolved);

    void directory(const Member& member, const ResolvedName& resolved);
    void make_directory(const Member& member, const ResolvedName& resolved);
    void update_directory(const Member& member, Node& node);
    void keep_directory(const Member& member, Node& node);
    void delay(Node& node, DirectoryRecord record);

    const ExtractSettings& settings_;
    ExtractPlan& plan_;
    Input& input_;
    Targets& targets_;
    std::function<void()> tick_;
    MetadataRules rules_;
    Tree tree_;
    Directories directories_;
    Resolver resolver_;
    Backups backups_;
    std::optional<Whiteouts> whiteouts_;
    std::optional<size_t> steps_;
};

}  // namespace ac::tarx
