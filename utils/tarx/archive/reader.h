// Turns a tar stream into members.
#pragma once

#include "utils/tarx/archive/input.h"
#include "utils/tarx/archive/member.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

struct ReaderSettings {
    bool ignore_zeros = false;      // -i
    size_t record_size = 20 * 512;  // -b
};

// Whether BYTES start with a header whose checksum holds.
bool is_header(std::string_view bytes);

class Reader {
  public:
    Reader(Input& input, const ReaderSettings& settings, Messages& messages);

    // The next member, or null at the end. The caller may change it, and take any part of its data
    // from the input. Throws Error, naming the member, if the archive cannot be read on.
    Member* next();
};

}  // namespace ac::tarx
