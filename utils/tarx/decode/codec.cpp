#include "utils/tarx/decode/codec.h"

#include <string>

namespace ac::tarx {

size_t Codec::read(char* into, size_t size) {
    // Some of the libraries count in 32 bits.
    Room room(into, std::min<size_t>(size, INT32_MAX));
    while (room.data() == into && !room.empty() && state_ != State::ended) {
        if (failure_) std::rethrow_exception(failure_);
        try {
            step(room);
        } catch (const StreamError&) {
            failure_ = std::current_exception();
        }
    }
    return room.data() - into;
}

void Codec::step(Room& room) {
    if (state_ == State::between_streams) {
        state_ = begin_stream() ? State::in_stream : State::ended;
        return;
    }
    const size_t free = room.size();
    const uint64_t consumed = in_.consumed();
    if (decode(room)) {
        state_ = State::between_streams;
    } else if (room.size() == free && in_.consumed() == consumed && !in_.fill()) {
        fail_cut();
    }
}

void Codec::finish() { discard_rest(*this); }

void Codec::fail(std::string_view how) const {
    throw StreamError(std::string("The ").append(name_).append(" stream ").append(how));
}

void Codec::fail_damaged(std::string_view cause) const {
    fail(std::string("is damaged: ").append(cause));
}

void discard_rest(Source& source) {
    constexpr size_t size = 64 * 1024;
    const auto scrap = std::make_unique_for_overwrite<char[]>(size);
    while (source.read(scrap.get(), size) > 0) continue;
}

}  // namespace ac::tarx
