// Writes one item after another to the archive, and says what GNU tar says of those that fail.
//
// Once a header is written, exactly as many bytes follow as it states, whatever the file does.
#pragma once

#include <deque>
#include <map>

#include "utils/tarx/create/members.h"
#include "utils/tarx/create/output.h"
#include "utils/tarx/create/removal.h"

namespace ac::tarx {

// For -W: the file that a member was made from, and what options may have changed of it.
struct Origin {
    std::string path;
    std::string link;
    uid_t uid;
    gid_t gid;
    mode_t mode;
    timespec modified;
};

// What is left to do for some members once the archive is complete.
struct FollowUp {
    std::deque<Origin> origins;
    std::deque<Removal> removals;  // each directory after its contents
};

class Archiver {
  public:
    // With MANY_NAMES even a file with one link may be met twice.
    Archiver(const Settings& settings, bool many_names, ArchiveOutput& output, Messages& messages);

    void take(Item& item);
    // For --check-links.
    void report_missing_links();

    uint64_t members() const { return members_; }
    // For those since the last call.
    FollowUp take_follow_up() { return std::exchange(follow_up_, {}); }

  private:
    struct LinkTarget {
        std::string name;
        int64_t links_left;
        FileVersion archived;
        bool is_whole;  // in the archive
    };

    void take_directory(const Item& item);
    void end_directory(const Item& item);
    void take_file(Item& item);
    UniqueFd open_file(Item& item);
    bool write_as_link(const Item& item, const std::string& source);
    bool write_header(const Item& item, NewMember& member);
    bool copy_data(const Item& item, const Member& member, int fd);
    bool is_unchanged(const Item& item, int fd);
    void restore_atime(const Item& item);
    void remember(const Item& item, Kind kind, bool is_whole);

    void report_failure(const Item& item, std::string_view what, int error);
    void report_unreadable(const Item& item, std::string_view text);
    void report_difference(const Item& item, Warning warning, std::string_view text);
    void report_note(const Item& item);

    const Settings& settings_;
    const CreateSettings& create_;
    ArchiveOutput& output_;
    Messages& messages_;
    MemberMaker maker_;
    HeaderWriter headers_;
    Listing listing_;
    const nlink_t min_links_;  // of a file that may be met again

    size_t skipped_directories_ = 0;  // that have begun and not ended
    std::map<std::pair<dev_t, ino_t>, LinkTarget> link_targets_;
    FollowUp follow_up_;
    uint64_t members_ = 0;
};

}  // namespace ac::tarx
