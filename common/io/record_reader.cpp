#include "common/io/record_reader.h"

#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>

#include "common/io/descriptors.h"

namespace ac {
namespace {

constexpr size_t read_size = 64 * 1024;
// A quarter of a pipe, so that the producer seldom has to wait for us.
constexpr ssize_t worthwhile_read = 16 * 1024;
constexpr std::chrono::milliseconds max_pause{40};

bool is_pipe(int fd) {
    struct stat status{};
    return fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode);
}

}  // namespace

RecordReader::RecordReader(int fd, char delimiter, size_t limit)
    : fd_(fd), is_pipe_(is_pipe(fd)), delimiter_(delimiter), limit_(limit) {}

std::optional<RecordReader::Record> RecordReader::next() {
    while (start_ < end_) {
        const std::string_view rest(buffer_.data() + start_, end_ - start_);
        const size_t length = std::min(rest.find(delimiter_), rest.size());
        const bool delimited = length < rest.size();
        if (!delimited && !ended_ && !skipping_ && length <= limit_) break;

        start_ += length + (delimited ? 1 : 0);
        if (std::exchange(skipping_, !delimited)) continue;
        number_++;
        return Record{rest.substr(0, std::min(length, limit_)), length > limit_};
    }
    return std::nullopt;
}

// A producer that writes a line at a time would cost a wake-up, a read and a run for each. So after
// a small read, wait about as long as a worthwhile one takes to gather. Polling for no event
// returns at once when the producer closes, so the end is not delayed.
void RecordReader::let_input_gather() {
    if (pause_ == Clock::duration::zero()) return;
    pollfd hang_up = {fd_, 0, 0};
    const timespec pause = {0, std::chrono::nanoseconds(pause_).count()};
    ppoll(&hang_up, 1, &pause, nullptr);
}

bool RecordReader::refill() {
    if (ended_) return false;
    const size_t kept = end_ - start_;
    if (kept > 0) memmove(buffer_.data(), buffer_.data() + start_, kept);
    buffer_.resize(std::max(buffer_.size(), kept + read_size));
    start_ = 0;
    end_ = kept;

    let_input_gather();
    const ssize_t got = read_some(fd_, buffer_.data() + kept, read_size);
    if (got <= 0) {
        ended_ = true;
        error_ = static_cast<int>(-got);
        // After an error, what is left may be the mere start of a name.
        if (error_ != 0) end_ = 0;
        return end_ > 0;
    }
    end_ += got;

    const Clock::time_point now = Clock::now();
    const Clock::duration taken = now - std::exchange(last_read_, now);
    const bool trickle = is_pipe_ && got < worthwhile_read;
    pause_ = trickle ? std::min<Clock::duration>(taken / got * worthwhile_read, max_pause)
                     : Clock::duration::zero();
    return true;
}

}  // namespace ac
