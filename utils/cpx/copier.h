// GNU cp's rules for one entry of any type. They apply on the main thread, in GNU's order.
#pragma once

#include <set>
#include <unordered_set>

#include "common/io/descriptors.h"
#include "utils/cpx/data.h"
#include "utils/cpx/links.h"

namespace ac::cpx {

// A directory whose entries are being copied.
struct OpenDirectory {
    std::shared_ptr<OpenDirectory> parent;
    Copy copy;
    fs::FdLease from;  // from its first entry on
    UniqueFd to;
    bool is_path_only = false;  // it cannot be read, so TO serves only as a directory for names
    bool is_behind_link = false;
    bool gives_acls = true;    // to what is made in it
    uint64_t first_batch = 0;  // that has one of its files

    int fd_for_metadata() const { return is_path_only ? -1 : to.get(); }
};

// The entry NAME of a directory, and its destination.
Copy copy_in(const OpenDirectory& dir, std::string_view name);

class Copier {
  public:
    Copier(const Settings& settings, Report& report)
        : settings_(settings), report_(report), data_(settings, report) {}

    // IS_ONE_OF_MANY says that several operands go into one directory.
    void start_operand(const Copy& copy, bool is_one_of_many);

    // Sets copy.source, and returns whether there is anything to copy.
    bool stat_source(Copy& copy);
    // In these, COPY.is_new says that the destination need not be looked for, and PARENT is null
    // for an operand.
    void copy_file(Copy& copy, const OpenDirectory* parent);
    // Makes or opens the destination, or returns null.
    std::shared_ptr<OpenDirectory> enter(Copy copy, std::shared_ptr<OpenDirectory> parent,
                                         bool is_cycle);
    // After its last entry.
    void leave(const OpenDirectory& dir);

    // The operand has turned out to hold its own copy, so the rest of it is left out.
    bool has_met_itself() const { return has_met_itself_; }

  private:
    // Each of these returns whether to go on.
    bool is_first_mention(const Copy& copy);
    bool find_dest(Copy& copy);
    bool may_replace(Copy& copy, const OpenDirectory* parent);
    bool skip_up_to_date(const Copy& copy, const OpenDirectory* parent);
    bool make_room(Copy& copy);
    bool clear_the_way(Copy& copy, const OpenDirectory* parent);
    bool may_enter(const Copy& copy);

    bool may_meet_again(const Copy& copy) const;
    bool make_file(Copy& copy);
    bool make_link_to_source(const Copy& copy);
    bool make_symlink_copy(const Copy& copy);
    bool make_special_file(Copy& copy);
    bool make_directory(OpenDirectory& dir);
    void note_made(const Copy& copy);
    bool was_made(const Location& to, const Stat& status) const;
    void restore_backup(const Copy& copy);

    const Settings& settings_;
    Report& report_;
    DataCopier data_;
    FirstCopies firsts_;
    std::unordered_set<FileId, FileIdHash> unfinished_;  // new directories
    std::unordered_set<FileId, FileIdHash> old_links_;   // in the destination, with several names

    // Only where there are several operands.
    bool is_one_of_many_ = false;
    std::unordered_multimap<FileId, std::string, FileIdHash> sources_;
    std::set<std::tuple<std::string, dev_t, ino_t>> made_;

    std::pair<Location, Location> operand_;
    timespec operand_start_{};
    bool has_met_itself_ = false;
    // Of the entry in hand.
    bool dest_is_link_ = false;  // and is followed
    bool dest_is_loop_ = false;
};

}  // namespace ac::cpx
