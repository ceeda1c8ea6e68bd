#include "utils/lsx/slices.h"

#include <algorithm>
#include <system_error>
#include <thread>
#include <vector>

#include "common/cli/main.h"

namespace ac::lsx {

Slices::Slices(size_t count, unsigned threads)
    : count_(count), slices_(std::clamp<size_t>(count / least_items, 1, threads)) {}

void Slices::run(const std::function<void(size_t, size_t, size_t)>& work) const {
    in_parallel(slices_, [&](size_t slice) { work(slice, start(slice), start(slice + 1)); });
}

void in_parallel(size_t count, const std::function<void(size_t)>& work) {
    std::vector<std::jthread> helpers;
    for (size_t index = 1; index < count; index++) {
        try {
            helpers.emplace_back([&work, index] {
                try {
                    work(index);
                } catch (...) {
                    die_of_exception();
                }
            });
        } catch (const std::system_error&) {
            work(index);
        }
    }
    if (count > 0) work(0);
}

}  // namespace ac::lsx
