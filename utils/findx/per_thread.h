#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

namespace ac::findx {

// Copies of something that serves one thread at a time, so that threads seldom wait for each other.
template <typename T>
class PerThread {
  public:
    // Makes the first copy at once, and so throws what MAKE throws.
    explicit PerThread(std::function<std::unique_ptr<T>()> make) : make_(std::move(make)) {
        slots_[0].copy = make_();
    }

    auto use(const auto& call) {
        Slot& slot = slots_[thread_number() % slots_.size()];
        const std::scoped_lock lock(slot.mutex);
        if (!slot.copy) slot.copy = make_();
        return call(*slot.copy);
    }

  private:
    struct alignas(64) Slot {
        std::mutex mutex;
        std::unique_ptr<T> copy;
    };

    static size_t thread_number() {
        static std::atomic<size_t> count = 0;
        thread_local const size_t number = count++;
        return number;
    }

    std::function<std::unique_ptr<T>()> make_;
    std::array<Slot, 32> slots_;
};

}  // namespace ac::findx
