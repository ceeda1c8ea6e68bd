#include "utils/tarx/archive/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "utils/tarx/archive/bounds.h"

namespace ac::tarx {
namespace {

constexpr std::string_view not_an_archive = "This does not look like a tar archive";

}  // namespace

std::string explain_refusal(const Member& member, const Messages& messages) {
    std::string name = member.name;
    if (name.size() >= PATH_MAX) name.replace(NAME_MAX, std::string::npos, "...");
    return messages.about(name, member.exceeded->complaint());
}

bool is_header(std::string_view bytes) {
    return bytes.size() >= block_size && Header(bytes).checksum_holds();
}

Reader::Reader(Input& input, const ReaderSettings& settings, Messages& messages)
    : input_(input),
      settings_(settings),
      messages_(messages),
      numbers_(messages),
      builder_(input, numbers_, messages) {}

Member* Reader::next() {
    if (ended_) return nullptr;
    try {
        if (in_member_ && !input_.skip(next_header_ - std::min(next_header_, input_.position()))) {
            throw MemberError(cut_short);
        }
        in_member_ = false;
        if (read_member()) return &member_;
        ended_ = true;
        input_.leave();
        return nullptr;
    } catch (const MemberError& error) {
        throw Error(explain(error.what()));
    } catch (const StreamError& error) {
        throw StreamError(explain(error.what()));
    }
}

void Reader::note_extracted() {
    const bool reads_data = member_.kind == Kind::file || member_.kind == Kind::volume_label ||
                            member_.kind == Kind::continuation || member_.type_flag == 'D';
    if (!reads_data) next_header_ = input_.position();
}

bool Reader::read_member() {
    while (true) {
        expect_header_at(input_.position());
        const std::string_view bytes = input_.peek(block_size);
        if (bytes.size() < block_size) {
            end_without_marker(bytes);
            list_block(input_.position(), "** End of File **\n");
            return false;
        }
        const Header header(bytes);
        input_.skip(block_size);

        if (header.checksum_holds()) {
            // Old tars gave a hard link its target's size.
            const int64_t size = header.type() == '1' ? 0
                                                      : numbers_.read(header.bytes(field::size),
                                                                      number_type::offset);
            if (size < 0) {
                skip_damage();
            } else if (!builder_.read_extension(header, size)) {
                start_member(header, size);
                return true;
            }
        } else if (!header.is_zero()) {
            skip_damage();
        } else {
            list_block(input_.position() - block_size, "** Block of NULs **\n");
            builder_.forget_pending();
            if (settings_.ignore_zeros) continue;
            end_at_zero_block();
            return false;
        }
    }
}

void Reader::start_member(const Header& header, uint64_t size) {
    any_member_ = true;
    skipping_ = false;
    building_ = true;
    builder_.build(header, size, member_);
    building_ = false;
    in_member_ = true;
    name_ = member_.name;
    next_header_ = input_.position() + round_up(member_.stored);
    expect_header_at(next_header_);
}

// Whatever the block at POSITION is, one more is read after it, and then the rest of that record.
void Reader::expect_header_at(uint64_t position) {
    if (settings_.decoded || input_.file() || settings_.ignore_zeros) return;
    input_.read_ahead_to(round_up(position + 2 * block_size, settings_.record_size));
}

void Reader::skip_damage() {
    builder_.forget_pending();
    if (std::exchange(skipping_, true)) return;
    if (!any_member_) messages_.error(not_an_archive);
    list_block(input_.position(), "");
    messages_.error("Skipping to next header");
}

void Reader::list_block(uint64_t position, std::string_view text) {
    if (!settings_.block_numbers) return;
    messages_.say(Messages::Type::listing,
                  fmt::format("block {}: {}", position / block_size, text));
}

// An archive may stop between members, and litter of less than a block may follow.
void Reader::end_without_marker(std::string_view rest) {
    if (builder_.pending()) throw MemberError(cut_short);
    if (input_.position() == 0) {
        if (!settings_.decoded) messages_.error(not_an_archive);
    } else if (!skipping_ && is_cut_header(rest)) {
        throw Error(messages_.about(before_nul(rest.substr(0, field::name.size)), cut_short));
    }
    input_.skip(rest.size());
}

void Reader::end_at_zero_block() {
    const uint64_t blocks = input_.position() / block_size;
    const std::string_view second = input_.peek(block_size);
    if (second.size() < block_size || !Header(second).is_zero()) {
        messages_.warn(Warning::alone_zero_block, fmt::format("A lone zero block at {}", blocks));
    }
    // Whoever writes to a pipe expects the whole record to be taken.
    const uint64_t end = round_up(input_.position() + block_size, settings_.record_size);
    input_.skip(end - input_.position());
}

std::string Reader::explain(std::string_view cause) const {
    if (in_member_) return messages_.about(name_, cause);
    const std::string_view pending = builder_.pending_name();
    if (!pending.empty()) return messages_.about(pending, cause);
    if (building_) return messages_.about(member_.name, cause);
    if (!any_member_) return std::string(cause);
    return fmt::format("{} (after {})", cause, messages_.quoting().before_colon(name_));
}

}  // namespace ac::tarx
