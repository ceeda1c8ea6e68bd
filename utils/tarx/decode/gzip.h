// What the gzip decoders share. A build takes one of the two; see cmake/Dependencies.cmake.
#pragma once

#include "utils/tarx/decode/codec.h"
#include "utils/tarx/decode/magic.h"

namespace ac::tarx {

class Gzip : public Codec {
  public:
    explicit Gzip(Feed feed) : Codec("gzip", std::move(feed)) {}

  protected:
    // Prepares the library for a stream's header.
    virtual void reset() = 0;

    // Lends the feed and ROOM to CALL. The two libraries give these fields the same names.
    int run(auto& state, Room& room, const auto& call) {
        state.next_in = reinterpret_cast<uint8_t*>(feed_.data());
        state.avail_in = static_cast<uint32_t>(feed_.size());
        state.next_out = reinterpret_cast<uint8_t*>(room.data());
        state.avail_out = static_cast<uint32_t>(room.size());
        const int status = call();
        feed_.consume(feed_.size() - state.avail_in);
        room = room.last(state.avail_out);
        return status;
    }

  private:
    bool begin_stream() final {
        const std::string_view next = feed_.peek(magic::gzip.size());
        if (next.empty() || !magic::gzip.starts_with(next)) {
            feed_.skip_zeros();
            if (feed_.size() > 0) fail_garbage();
            return false;
        }
        reset();
        return true;
    }
};

}  // namespace ac::tarx
