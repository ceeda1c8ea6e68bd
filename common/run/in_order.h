#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>

namespace ac {

// Puts results that threads finish in any order back in the order of their tickets, from 0. There
// is no thread for this: whoever brings the next result delivers it, and those waiting behind it.
template <typename Result>
class InOrder {
  public:
    // A thread that is more than BACKLOG tickets ahead waits, which bounds the memory.
    InOrder(uint64_t backlog, std::function<void(Result&)> deliver)
        : backlog_(backlog), deliver_(std::move(deliver)) {}

    void submit(uint64_t ticket, Result result) {
        std::unique_lock lock(mutex_);
        advanced_.wait(lock, [&] { return ticket <= next_ + backlog_; });
        if (ticket != next_) {
            waiting_.emplace(ticket, std::move(result));
            return;
        }
        while (true) {
            lock.unlock();
            deliver_(result);
            lock.lock();
            auto following = waiting_.extract(++next_);
            advanced_.notify_all();
            if (!following) return;
            result = std::move(following.mapped());
        }
    }

  private:
    uint64_t backlog_;
    std::function<void(Result&)> deliver_;
    std::mutex mutex_;
    std::condition_variable advanced_;
    uint64_t next_ = 0;
    std::map<uint64_t, Result> waiting_;
};

}  // namespace ac
