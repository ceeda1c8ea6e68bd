// Gives directories their owner, mode, time and attributes.
//
// That must wait for their contents, which would change the time, and which the mode might keep
// out. So a directory is `active` while members pass through it, and is finished once the archive
// has left it and those members are written. An interrupted run thus leaves finished directories
// right, as GNU tar's does. If the archive comes back, the directory is put back as it was, and
// finished again later. The result is that of setting everything at the end, in any order.
#pragma once

#include "common/fs/ops/metadata_script.h"
#include "utils/tarx/extract/directory_record.h"
#include "utils/tarx/extract/spill_map.h"
#include "utils/tarx/extract/tree.h"

namespace ac::tarx {

struct ActiveDirectory {
    int anchor;
    size_t path_size;   // its path beneath the anchor ends its absolute path
    uint64_t last_use;  // the number of a member
};

class Directories {
  public:
    Directories(ExtractPlan& plan, Tree& tree);

    // Says that the member in hand looks into NODE or changes it, which may be any directory.
    void use(Node& node);

    // As Tree::make_directory does.
    LookupResult make(Node& parent, std::string_view leaf, uint32_t mode, std::string_view name);

    // These are for a directory that is in use. A record replaces an earlier one.
    std::optional<DirectoryRecord> find(const Node& node) const;
    void add(Node& node, DirectoryRecord record);
    // For a directory that has been removed, by its absolute path.
    void forget(const std::string& path);
    // Removes a file or a directory now. Returns 0 or an errno.
    int remove(Node& parent, std::string_view leaf, bool recursive);

    // Finishes those that no pending member uses.
    void finish_idle();
    // Drains the plan first.
    void finish_all();
    // Says what could not be set. That waits for the end, because the moment when a directory is
    // finished depends on the threads.
    void report();

  private:
    using Active = std::map<std::string, std::shared_ptr<ActiveDirectory>>;

    std::optional<DirectoryRecord> load(const std::string& path) const;
    std::weak_ptr<ActiveDirectory> activate(std::string path, int anchor, size_t path_size);
    void deactivate(Active::iterator directory);
    void reopen(const fs::AnchoredPath& at, const DirectoryRecord& record);
    void supersede(const Node& node, DirectoryRecord earlier);
    void finish_used_before(uint64_t member);
    void finish(const std::string& path, const ActiveDirectory& directory);
    void hold_message(uint64_t serial, Messages::Type type, std::string_view text);
    void store_messages();
    void drop_messages(uint64_t serial);

    ExtractPlan& plan_;
    Tree& tree_;
    fs::MetadataScript script_;
    SpillMap records_;   // by absolute path
    SpillMap messages_;  // by serial
    uint64_t serials_ = 0;
    bool has_messages_ = false;
    std::string held_;  // on their way to messages_
    uint64_t held_serial_ = 0;

    Active active_;  // by absolute path
    size_t active_bytes_ = 0;
    uint64_t swept_before_ = 0;
    std::vector<Node*> chain_;
};

}  // namespace ac::tarx
