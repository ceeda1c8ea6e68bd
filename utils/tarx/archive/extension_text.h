// Reads the text of long names and pax headers, in bounded memory. Both functions throw
// MemberError if the input ends first.
#pragma once

#include <string>

#include "utils/tarx/archive/bounds.h"
#include "utils/tarx/archive/input.h"

namespace ac::tarx {

// Takes SIZE bytes from INPUT, and leaves the first KEPT of them in TEXT.
void read_text(Input& input, uint64_t kept, uint64_t size, std::string& text);

// Takes a pax header of SIZE bytes, and leaves in TEXT a header that means the same: without
// the values that we have no use for, such as comments and a backup's directory listings.
//
// If that is still past LIMIT, it returns false. TEXT then has at least the records that tell the
// member's name and where it ends.
bool read_long_header(Input& input, uint64_t size, const Limit& limit, std::string& text);

}  // namespace ac::tarx
