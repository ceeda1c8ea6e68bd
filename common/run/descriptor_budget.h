// Shares RLIMIT_NOFILE out among the parts of a tool, so that none of them meets EMFILE.
#pragma once

#include <memory>

namespace ac {

// For one thread. It must outlive its shares.
class DescriptorBudget {
  public:
    struct Demand {
        unsigned threads = 1;
        unsigned min_per_thread = 1;  // with fewer than this for each, fewer threads work
        unsigned max_per_thread = 1;
        unsigned extra = 0;      // that belong to no thread
        bool only_half = false;  // of what is spare, because another part comes later
    };

    // Its descriptors go back to the budget with it.
    class Share {
      public:
        // At least one.
        unsigned threads() const { return threads_; }
        // Below the minimum if not even one thread can have that.
        unsigned per_thread() const { return per_thread_; }

      private:
        friend class DescriptorBudget;
        struct GiveBack {
            unsigned count;
            void operator()(DescriptorBudget* budget) const { budget->taken_ -= count; }
        };

        Share(DescriptorBudget& budget, unsigned threads, unsigned per_thread, unsigned count)
            : threads_(threads), per_thread_(per_thread), budget_(&budget, GiveBack{count}) {}

        unsigned threads_;
        unsigned per_thread_;
        std::unique_ptr<DescriptorBudget, GiveBack> budget_;
    };

    // Sets COUNT aside for good, as for what libc opens.
    void reserve(unsigned count) { taken_ += count; }
    Share take(const Demand& demand);

  private:
    unsigned taken_ = 0;
};

}  // namespace ac
