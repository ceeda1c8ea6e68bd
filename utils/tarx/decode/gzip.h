// What the gzip decoders share. A build takes one of the two; see cmake/Dependencies.cmake.
#pragma once

#include "utils/tarx/decode/codec.h"
#include "utils/tarx/decode/magic.h"

namespace ac::tarx {

class Gzip : public Codec {
  public:
    explicit Gzip(InputBuffer in) : Codec("gzip", std::move(in)) {}

  protected:
    // Prepares the library for a stream's header.
    virtual void reset() = 0;

    // Lends the input and ROOM to CALL. The two libraries give these fields the same names.
    int run(auto& state, Room& room, const auto& call) {
        state.next_in = reinterpret_cast<uint8_t*>(in_.data());
        state.avail_in = static_cast<uint32_t>(in_.size());
        state.next_out = reinterpret_cast<uint8_t*>(room.data());
        state.avail_out = static_cast<uint32_t>(room.size());
        const int status = call();
        in_.consume(in_.size() - state.avail_in);
        room = room.last(state.avail_out);
        return status;
    }

  private:
    bool begin_stream() final {
        const std::string_view next = in_.peek(magic::gzip.size());
        if (next.empty() || !magic::gzip.starts_with(next)) {
            in_.skip_zeros();
            if (in_.size() > 0) fail_garbage();
            return false;
        }
        reset();
        return true;
    }
};

}  // namespace ac::tarx
