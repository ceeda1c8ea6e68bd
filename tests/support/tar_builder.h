// Tar archives made by hand, in memory, with whatever a test wants in their headers.
//
//     TarBuilder().directory("d/").file("d/f", "text").symlink("l", "d/f").finish()
//     TarBuilder().add({.name = "f", .mode = 04755, .pax = {{"mtime", "1.5"}}}).finish()
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ac::test {

using PaxRecords = std::vector<std::pair<std::string, std::string>>;

enum class TarFormat { v7, ustar, gnu };

// Designated initializers must keep this order.
struct TarEntry {
    std::string name;
    char type = '0';
    std::string data;
    std::string link;
    int64_t mode = 0644;
    int64_t uid = 0;
    int64_t gid = 0;
    std::string user;
    std::string group;
    int64_t time = 1580702706;  // 2020-02-03 04:05:06 UTC
    int64_t device_major = 0;
    int64_t device_minor = 0;
    std::optional<int64_t> size;  // for the header, in place of the data's
    TarFormat format = TarFormat::gnu;
    PaxRecords pax;  // for an extended header before this one, which makes the format ustar
    // Bytes to write over the header at these offsets, before its checksum is taken.
    std::vector<std::pair<size_t, std::string>> patches;
};

// Where a header's fields start.
namespace tar_offset {
constexpr size_t mode = 100, uid = 108, gid = 116, size = 124, time = 136, checksum = 148,
                 type = 156, link = 157, magic = 257, user = 265, group = 297, device_major = 329,
                 device_minor = 337, prefix = 345, sparse_map = 386, sparse_continues = 482,
                 sparse_size = 483;
}  // namespace tar_offset

// A numeric field: octal if that fits, or else base 256.
std::string tar_number(int64_t value, size_t width = 12);
// The header block alone, with its name and link cut to fit.
std::string tar_header(const TarEntry& entry);
// "LENGTH KEY=VALUE\n" for each.
std::string pax_text(const PaxRecords& records);

class TarBuilder {
  public:
    // A name or link of over 100 bytes goes in a GNU long-name member, or in ustar a pax record.
    TarBuilder& add(const TarEntry& entry);

    TarBuilder& file(const std::string& name, const std::string& data = "", int mode = 0644);
    TarBuilder& directory(const std::string& name, int mode = 0755);
    TarBuilder& symlink(const std::string& name, const std::string& target);
    TarBuilder& hard_link(const std::string& name, const std::string& target);
    TarBuilder& global(const PaxRecords& records);
    // Any bytes, padded to a whole block.
    TarBuilder& blocks(std::string_view bytes);
    TarBuilder& zero_blocks(size_t count);

    // What has been added, with no end marker.
    const std::string& bytes() const { return bytes_; }
    // With the end marker, and padded to a whole record.
    std::string finish() const;

  private:
    TarBuilder& extension(char type, const std::string& data);

    std::string bytes_;
};

}  // namespace ac::test
