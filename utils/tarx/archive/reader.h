// Turns a tar stream into members.
#pragma once

#include "utils/tarx/archive/input.h"
#include "utils/tarx/archive/member.h"
#include "utils/tarx/archive/member_builder.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

struct ReaderSettings {
    bool ignore_zeros = false;      // -i
    size_t record_size = 20 * 512;  // -b
    // The source is a decoder: it may be empty, and nobody else wants what follows the archive.
    bool decoded = false;
    bool block_numbers = false;  // -R
};

// "NAME: cause", for a member that is past a limit.
std::string explain_refusal(const Member& member, const Messages& messages);

// Whether BYTES start with a header whose checksum holds.
bool is_header(std::string_view bytes);

class Reader {
  public:
    Reader(Input& input, const ReaderSettings& settings, Messages& messages);

    // The next member, or null at the end. The caller may change it, and take any part of its data
    // from the input. Throws Error, naming the member, if the archive cannot be read on.
    // At the end the input is left after the last record, and the source is not yet finished.
    Member* next();

    // Says that the last member was made on disk. If it is a link, a directory or the like that
    // claims to have data, GNU tar then looks for the next header in that data.
    void note_extracted();

  private:
    bool read_member();
    void start_member(const Header& header, uint64_t size);
    void end_without_marker(std::string_view rest);
    void end_at_zero_block();
    void skip_damage();
    void list_block(uint64_t position, std::string_view text);
    void expect_header_at(uint64_t position);
    std::string explain(std::string_view cause) const;

    Input& input_;
    ReaderSettings settings_;
    Messages& messages_;
    NumberReader numbers_;
    MemberBuilder builder_;
    Member member_;
    std::string name_;  // the last member's, which the caller cannot change
    uint64_t next_header_ = 0;
    bool any_member_ = false;
    bool building_ = false;
    bool in_member_ = false;
    bool skipping_ = false;  // over blocks that are not headers
    bool ended_ = false;
};

}  // namespace ac::tarx
