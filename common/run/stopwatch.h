// Times work that is far too short for hyperfine.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace ac {

using Work = std::function<void()>;

inline double microseconds_each(const Work& work, unsigned times) {
    const auto start = std::chrono::steady_clock::now();
    for (unsigned done = 0; done < times; done++) work();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    return time.count() / times;
}

// The median time of each, in microseconds. They take turns, in batches of some 3 ms.
inline std::vector<double> race(const std::vector<Work>& entries) {
    constexpr unsigned rounds = 9;
    std::vector<unsigned> batches;
    for (const Work& work : entries) {
        unsigned batch = 1;
        work();
        while (microseconds_each(work, batch) * batch < 3000) batch *= 2;
        batches.push_back(batch);
    }
    std::vector<std::vector<double>> times(entries.size());
    for (unsigned round = 0; round < rounds; round++) {
        for (size_t entry = 0; entry < entries.size(); entry++) {
            times[entry].push_back(microseconds_each(entries[entry], batches[entry]));
        }
    }
    std::vector<double> medians;
    for (std::vector<double>& own : times) {
        std::ranges::sort(own);
        medians.push_back(own[rounds / 2]);
    }
    return medians;
}

}  // namespace ac
