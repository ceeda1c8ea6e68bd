// How much an archive may make the reader hold: about 25 MB in all. A member past a limit is
// refused, and the reader goes on after it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/io/diagnostics.h"

namespace ac::tarx {

// A member that cannot be read. The reader adds its name.
class MemberError : public Error {
  public:
    using Error::Error;
};

constexpr const char* cut_short = "Unexpected EOF in archive";

struct Limit {
    uint64_t max;
    std::string_view what;
    std::string_view unit;

    std::string complaint() const {
        return std::string(what) + " exceeds the limit of " + std::to_string(max) + " " +
               std::string(unit);
    }
};

constexpr Limit name_limit{256 << 10, "Name", "bytes"};  // of a member, a link's target or an owner
constexpr Limit extended_header_limit{4 << 20, "Extended header", "bytes"};
constexpr Limit global_header_limit{256 << 10, "Global header", "bytes"};
constexpr Limit attribute_limit{16 << 10, "Extended header", "attributes"};
constexpr Limit extent_limit{1 << 20, "Sparse map", "extents"};

}  // namespace ac::tarx
