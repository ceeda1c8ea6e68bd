// The .Z files of compress: LZW, with codes that grow from 9 bits to at most 16. Codes are written
// in groups of eight, and the rest of a group is padding when the width changes. There is no end
// mark and no checksum, so a cut shows only in the archive inside, and no stream can follow.
#include <array>

#include "utils/tarx/decode/codec.h"
#include "utils/tarx/decode/magic.h"

namespace ac::tarx {
namespace {

class Compress final : public Codec {
  public:
    explicit Compress(InputBuffer in) : Codec("compress", std::move(in)) {}

  private:
    static constexpr unsigned min_width = 9;
    static constexpr unsigned max_width = 16;
    static constexpr unsigned literals = 256;
    static constexpr unsigned clear_code = 256;
    static constexpr unsigned no_code = 1 << max_width;

    bool begin_stream() override {
        const std::string_view header = in_.peek(magic::compress.size() + 1);
        if (header.empty()) return false;
        if (header.size() <= magic::compress.size()) fail_cut();
        widest_ = header.back() & 0x1f;
        can_clear_ = header.back() & 0x80;
        if (widest_ < min_width || widest_ > max_width) fail_damaged("invalid header");
        in_.consume(header.size());
        free_code_ = can_clear_ ? clear_code + 1 : literals;
        return true;
    }

    bool decode(Room& room) override {
        if (spelled_ == 0 && bit_count_ < width_ && in_.peek(1).empty()) return true;
        while (!room.empty()) {
            if (spelled_ > 0) {
                room.front() = static_cast<char>(spelling_[--spelled_]);
                room = room.subspan(1);
            } else if (const unsigned code = next_code(); code != no_code) {
                take(code);
            } else {
                break;
            }
        }
        return false;
    }

    unsigned next_code() {
        while (bit_count_ < width_) {
            if (in_.size() == 0) return no_code;
            if (padding_ > 0) {
                --padding_;
            } else {
                bits_ |= unsigned{static_cast<uint8_t>(*in_.data())} << bit_count_;
                bit_count_ += 8;
            }
            in_.consume(1);
        }
        const unsigned code = bits_ & ((1U << width_) - 1);
        bits_ >>= width_;
        bit_count_ -= width_;
        left_in_group_ = (left_in_group_ + 7) % 8;
        return code;
    }

    void set_width(unsigned width) {
        padding_ = left_in_group_ * width_ / 8;
        left_in_group_ = bits_ = bit_count_ = 0;
        width_ = width;
    }

    void take(unsigned code) {
        if (can_clear_ && code == clear_code) {
            set_width(min_width);
            free_code_ = clear_code + 1;
            previous_ = no_code;
            return;
        }
        if (code > (previous_ == no_code ? literals - 1 : free_code_)) fail_damaged("invalid code");
        spell(code);
        if (previous_ != no_code && free_code_ < 1U << widest_) {
            table_[free_code_++] = {static_cast<uint16_t>(previous_), first_byte_};
        }
        previous_ = code;
        // The format's quirk: codes grow once even if the header's limit is 9 bits.
        const bool can_grow = width_ < widest_ || width_ == min_width;
        if (free_code_ >= 1U << width_ && can_grow) set_width(width_ + 1);
    }

    void spell(unsigned code) {
        // The code that is about to be defined: the previous string and its own first byte.
        if (code == free_code_) {
            spelling_[spelled_++] = first_byte_;
            code = previous_;
        }
        for (; code >= literals; code = table_[code].prefix) {
            spelling_[spelled_++] = table_[code].last_byte;
        }
        spelling_[spelled_++] = first_byte_ = static_cast<uint8_t>(code);
    }

    struct Entry {
        uint16_t prefix;  // always a lower code, which bounds a string's length
        uint8_t last_byte;
    };

    unsigned widest_ = 0;
    bool can_clear_ = false;

    unsigned width_ = min_width;
    unsigned bits_ = 0;
    unsigned bit_count_ = 0;
    unsigned left_in_group_ = 0;
    unsigned padding_ = 0;  // in bytes

    std::array<Entry, no_code> table_{};
    unsigned free_code_ = 0;
    unsigned previous_ = no_code;
    uint8_t first_byte_ = 0;                   // of the previous code's string
    std::array<uint8_t, no_code> spelling_{};  // what is left of that string, backwards
    size_t spelled_ = 0;
};

}  // namespace

std::unique_ptr<Source> make_compress(InputBuffer in) {
    return std::make_unique<Compress>(std::move(in));
}

}  // namespace ac::tarx
