// A header block: its fields, its checksum and its numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "utils/tarx/archive/input.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

struct Field {
    size_t offset;
    size_t size;
};

namespace field {
constexpr Field name{0, 100}, mode{100, 8}, uid{108, 8}, gid{116, 8}, size{124, 12},
    modified{136, 12}, checksum{148, 8}, type{156, 1}, link{157, 100}, magic{257, 8}, user{265, 32},
    group{297, 32}, device_major{329, 8}, device_minor{337, 8}, prefix{345, 155},
    continued_at{369, 12};
}  // namespace field

// The C type that a number must fit, which GNU's messages name.
struct NumberType {
    std::string_view name;
    int64_t min;
    uint64_t max;
};

namespace number_type {
constexpr NumberType mode{"mode_t", INT64_MIN, UINT64_MAX}, uid{"uid_t", 0, UINT32_MAX},
    gid{"gid_t", 0, UINT32_MAX}, offset{"off_t", 0, INT64_MAX},
    time{"time_t", INT64_MIN, INT64_MAX}, device_major{"major_t", INT32_MIN, INT32_MAX},
    device_minor{"minor_t", INT32_MIN, INT32_MAX}, count{"uintmax_t", 0, UINT64_MAX};
}  // namespace number_type

enum class Format { v7, gnu, ustar, star };

constexpr uint64_t round_up(uint64_t size, uint64_t unit = block_size) {
    return (size + unit - 1) / unit * unit;
}

inline std::string_view before_nul(std::string_view text) {
    return text.substr(0, text.find('\0'));
}

// A view of block_size bytes.
class Header {
  public:
    explicit Header(const char* block) : block_(block) {}
    explicit Header(std::string_view block) : block_(block.begin()) {}

    bool is_zero() const;
    bool checksum_holds() const;
    Format format() const;

    char type() const { return block_[field::type.offset]; }
    std::string_view bytes(Field field) const { return {block_ + field.offset, field.size}; }
    std::string_view text(Field field) const { return before_nul(bytes(field)); }
    // Puts the name, after its prefix, in NAME.
    void copy_name(std::string& name) const;

  private:
    const char* block_;
};

// Whether BYTES, which are less than a block, are what is left of a header rather than litter.
bool is_cut_header(std::string_view bytes);

// Reads numeric fields: octal, base 256, and the base 64 of GNU tar's test releases of 1999.
class NumberReader {
  public:
    explicit NumberReader(Messages& messages) : messages_(messages) {}

    // After reporting a bad field, returns -1, which GNU tar then takes for the value.
    int64_t read(std::string_view bytes, const NumberType& type);

  private:
    int64_t read_unusual(std::string_view bytes, const NumberType& type);

    Messages& messages_;
    bool warned_of_base_64_ = false;
};

}  // namespace ac::tarx
