#include "utils/lsx/slices.h"

#include <algorithm>

#include "common/run/thread_pool.h"
#include "common/run/threads.h"

namespace ac::lsx {

Slices::Slices(size_t count, unsigned threads)
    : count_(count), slices_(std::clamp<size_t>(count / min_items, 1, threads)) {
    // The directory itself may have taken the space that there was for threads.
    if (slices_ > 1)
        slices_ = std::min<size_t>(slices_, threads_within_address_space().value_or(threads));
}

void Slices::run(const std::function<void(size_t, size_t, size_t)>& work) const {
    parallel_for(slices_, [&](size_t slice) { work(slice, start(slice), start(slice + 1)); });
}

}  // namespace ac::lsx
