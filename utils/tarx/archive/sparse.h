// The sparse maps that lie outside an extended header.
#pragma once

#include "utils/tarx/archive/header.h"
#include "utils/tarx/archive/member.h"

namespace ac::tarx {

// Past the limit, marks the member instead.
void add_extent(Member& member, Extent extent);

// Both functions fill in MEMBER's extents and leave INPUT at the data. They return false if the
// map is damaged, and throw MemberError if it is cut short.

// The map of a member of type 'S', in GNU's or star's HEADER and the blocks after it. It comes
// with the file's size.
bool read_header_map(const Header& header, Input& input, NumberReader& numbers, Member& member);

// The map of format 1.0: lines at the start of the data, which are taken off `stored`.
bool read_data_map(Input& input, Member& member);

// Gives MEMBER the size that writing its extents leads to. Returns false if it stores too little
// data for them.
bool fit_extents(Member& member);

}  // namespace ac::tarx
