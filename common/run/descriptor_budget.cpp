#include "common/run/descriptor_budget.h"

#include <algorithm>

#include "common/io/descriptors.h"

namespace ac {

DescriptorBudget::Share DescriptorBudget::take(const Demand& demand) {
    const unsigned parts = demand.only_half ? 2 : 1;
    const unsigned aside = taken_ + demand.extra;
    const unsigned spare =
        spare_descriptors(aside + parts * demand.threads * demand.max_per_thread);
    const unsigned ours = (spare - std::min(spare, aside)) / parts;
    const unsigned threads = std::clamp(ours / demand.min_per_thread, 1U, demand.threads);
    const unsigned per_thread = std::clamp(ours / threads, 1U, demand.max_per_thread);
    const unsigned count = demand.extra + threads * std::max(per_thread, demand.min_per_thread);
    taken_ += count;
    return {*this, threads, per_thread, count};
}

}  // namespace ac
