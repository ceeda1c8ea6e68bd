// The lines of -t and -v.
#pragma once

#include "common/format/timestamp.h"
#include "utils/tarx/archive/member.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

struct ListingSettings {
    unsigned verbosity = 0;  // 1 for names, 2 for long lines, 3 for attributes too
    bool numeric_owner = false;
    bool full_time = false;
    bool utc = false;
    bool xattrs = false;
    bool acls = false;
    bool selinux = false;
    bool block_numbers = false;  // -R
};

class Listing {
  public:
    Listing(const ListingSettings& settings, Quoting quoting);

    // Appends MEMBER's lines, with NAME in place of its own. Every attribute that it has is
    // shown: remove those that --xattrs-include and --xattrs-exclude leave out. SUFFIX follows the
    // name, outside any quotes.
    void append(std::string& out, const Member& member, std::string_view name,
                std::string_view suffix = "");

    // The line of -xvv for a parent that the archive lacks. Nothing at a lower verbosity.
    void append_created_directory(std::string& out, uint32_t mode, std::string_view name,
                                  uint64_t block = 0);

  private:
    void append_block(std::string& out, uint64_t block) const;
    void append_line(std::string& out, const Member& member, std::string_view name,
                     std::string_view suffix);
    void append_mark(std::string& out, const Member& member) const;
    void append_owner_and_size(std::string& out, const Member& member);
    void append_time(std::string& out, timespec time);
    void append_ending(std::string& out, const Member& member) const;
    void append_attributes(std::string& out, const Member& member) const;

    ListingSettings settings_;
    Quoting quoting_;
    TimestampFormatter timestamps_;
    // A column stays as wide as the widest entry so far.
    size_t owner_and_size_width_ = 19;
    size_t time_width_ = 16;
    bool shown_label_ = false;
};

}  // namespace ac::tarx
