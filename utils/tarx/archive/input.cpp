#include "utils/tarx/archive/input.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "common/io/descriptors.h"

namespace ac::tarx {

Input::Input(Source& source, std::string_view head, std::optional<Seekable> file)
    : source_(source), file_(file), chunk_(free_chunk()), end_(head.size()) {
    std::ranges::copy(head, chunk_.get());
}

// Only this thread takes and drops references, so the counts are exact.
Input::Chunk Input::free_chunk() {
    const auto unused = [](const Chunk& one) { return one.use_count() == 1; };
    const auto found = std::ranges::find_if(chunks_, unused);
    return found != chunks_.end() ? *found : chunks_.emplace_back(new char[chunk_size]);
}

size_t Input::read(char* into, size_t size) {
    if (!file_) return source_.read(into, size);
    const auto offset = static_cast<off_t>(file_->start + position_ + (end_ - next_));
    const ssize_t got = uninterrupted([&] { return pread(file_->fd, into, size, offset); });
    if (got < 0) throw StreamError(with_cause("Cannot read", errno));
    return got;
}

void Input::refill(size_t size) {
    const size_t kept = end_ - next_;
    const bool shared = chunk_.use_count() > 2;
    if (next_ + size > chunk_size || (!shared && kept <= block_size)) {
        Chunk fresh = shared ? free_chunk() : chunk_;
        std::memmove(fresh.get(), chunk_.get() + next_, kept);
        chunk_ = std::move(fresh);
        next_ = 0;
        end_ = kept;
    }
    while (end_ - next_ < size) {
        const uint64_t to_horizon = horizon_ - std::min(horizon_, position_ + (end_ - next_));
        const size_t ahead = std::min<uint64_t>(read_ahead_, to_horizon);
        const size_t wanted = std::max(size - (end_ - next_), ahead);
        const size_t got = read(chunk_.get() + end_, std::min(wanted, chunk_size - end_));
        if (got == 0) return;
        end_ += got;
        read_ahead_ = std::min(2 * read_ahead_, max_read_ahead);
    }
}

bool Input::skip(uint64_t size) {
    while (true) {
        const size_t at_hand = std::min<uint64_t>(size, end_ - next_);
        next_ += at_hand;
        position_ += at_hand;
        size -= at_hand;
        if (size == 0) return true;
        if (file_) {
            const uint64_t left = file_->size - std::min(position_, file_->size);
            position_ += std::min(size, left);
            if (size > min_read_ahead) read_ahead_ = min_read_ahead;
            return size <= left;
        }
        if (peek(std::min<uint64_t>(size, min_read_ahead)).empty()) return false;
    }
}

void Input::leave() const {
    if (file_) lseek(file_->fd, static_cast<off_t>(file_->start + position_), SEEK_SET);
}

}  // namespace ac::tarx
