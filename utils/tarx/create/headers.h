// The blocks that come before a member's data, as GNU tar 1.34 writes them in each format.
#pragma once

#include <array>

#include "utils/tarx/archive/header.h"
#include "utils/tarx/archive/member.h"
#include "utils/tarx/create/pax_header.h"

namespace ac::tarx {

struct NewMember : Member {
    timespec changed{};
    HeaderSubject source;
};

class HeaderWriter {
  public:
    HeaderWriter(const CreateSettings& settings, bool numeric_owner, Messages& messages);

    // What starts the archive, if anything does.
    std::string_view global_header();
    // Good until the next call. After an error, nothing: the format cannot hold the member.
    std::optional<std::string_view> headers_of(const NewMember& member);
    // Whether the format has only the start of a link's target. That is an error too.
    bool cuts_link(const Member& member) const;

  private:
    using Block = std::array<char, block_size>;

    bool is_gnu() const { return format_ == OutputFormat::gnu || format_ == OutputFormat::oldgnu; }
    size_t max_name() const { return field::name.size - (format_ == OutputFormat::oldgnu ? 1 : 0); }
    void put_link(Block& block, const Member& member);
    bool put_name(Block& block, const std::string& name);
    bool put_number(Block& block, Field field, int64_t value, const char* keyword,
                    const NumberType& type);
    bool put_numbers(Block& block, const Member& member, uint64_t stored);
    void put_owners(Block& block, const Member& member);
    void add_attributes(const Member& member);
    std::string add_pax_sparse_records(const NewMember& member, std::string& map);
    void append_with_gnu_map(Block& block, const Member& member);
    void append_extension(char type, std::string_view name, time_t time, std::string_view data);
    void append_header(Block& block, char type);

    const CreateSettings& settings_;
    const OutputFormat format_;
    const bool numeric_owner_;
    Messages& messages_;
    PaxRecords records_;
    std::string out_;
};

}  // namespace ac::tarx
