#include "common/run/in_order.h"

#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <thread>

namespace ac {
namespace {

TEST(InOrder, DeliversByTicketWhateverTheThreadsDo) {
    constexpr int count = 5000;
    std::vector<int> delivered;
    InOrder<int> in_order(2, [&](int result) { delivered.push_back(result); });
    std::atomic<int> next = 0;
    {
        std::vector<std::jthread> threads(6);
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] {
                for (int ticket = next++; ticket < count; ticket = next++) {
                    if (ticket % 7 == 0) std::this_thread::yield();
                    in_order.submit(ticket, ticket);
                }
            });
        }
    }
    std::vector<int> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(delivered, expected);
}

}  // namespace
}  // namespace ac
