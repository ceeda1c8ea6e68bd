// Builds a member from its header block and the extension headers before it.
#pragma once

#include <string>

#include "utils/tarx/archive/header.h"
#include "utils/tarx/archive/member.h"
#include "utils/tarx/archive/pax.h"

namespace ac::tarx {

class MemberBuilder {
  public:
    MemberBuilder(Input& input, NumberReader& numbers, Messages& messages)
        : input_(input), numbers_(numbers), messages_(messages) {}

    // In both, the input is just past HEADER, and SIZE is what that states.

    // If HEADER is a long name or a pax header, reads its data and returns true.
    bool read_extension(const Header& header, uint64_t size);
    // Fills MEMBER, and leaves the input at its data. Its strings keep their capacity, so that an
    // ordinary member allocates nothing.
    void build(const Header& header, uint64_t size, Member& member);

    // Whether extensions wait for their member.
    bool pending() const { return long_name_.present || long_link_.present || extended_.present; }
    // That member's name, if they give it.
    std::string_view pending_name() const;
    void forget_pending() { long_name_.present = long_link_.present = extended_.present = false; }

  private:
    struct Extension {
        bool present = false;
        bool is_whole = true;  // within its limit
        std::string text;
        uint64_t blocks = 0;  // of a long name, with its header

        bool is_cut() const { return present && !is_whole; }
    };

    bool read_pax_header(uint64_t size, const Limit& limit, std::string& text);
    void read_fields(const Header& header, Member& member);
    void read_map(const Header& header, bool in_header, bool in_data, Member& member);
    void set_label(std::string_view label);

    Input& input_;
    NumberReader& numbers_;
    Messages& messages_;
    Extension long_name_, long_link_, extended_;
    std::string global_text_;
    std::optional<PaxValues> global_;  // each global header replaces the one before
    Member volume_{.kind = Kind::volume_label, .type_flag = 'V'};
    bool labelled_ = false;
};

}  // namespace ac::tarx
