#include "common/run/ordered_queue.h"

#include <gtest/gtest.h>

#include <latch>
#include <numeric>

#include "common/run/thread_pool.h"

namespace ac {
namespace {

std::vector<Ticket> tickets_up_to(Ticket last) {
    std::vector<Ticket> tickets(last);
    std::iota(tickets.begin(), tickets.end(), 1);
    return tickets;
}

TEST(OrderedQueue, DeliversByTicketWhateverTheThreadsDo) {
    constexpr int count = 5000;
    std::vector<Ticket> delivered;
    OrderedQueue<Ticket> queue;
    std::atomic<int> left = count;
    parallel_for(6, [&](size_t) {
        while (left-- > 0) {
            const Ticket ticket = queue.reserve();
            if (ticket % 7 == 0) std::this_thread::yield();
            queue.complete(ticket, ticket, 2, [&](Ticket done) { delivered.push_back(done); });
        }
    });
    EXPECT_EQ(delivered, tickets_up_to(count));
}

TEST(OrderedQueue, PopsInOrderAndStartsNoTaskBeforeThoseItWaitsFor) {
    constexpr Ticket count = 2000;
    const auto after = [](Ticket ticket) { return ticket % 5 == 0 ? ticket - 2 : 0; };
    for (const unsigned helpers : {0, 3}) {
        std::vector<int> runs(count + 1);
        const auto run = [&](Ticket ticket) {
            if (ticket % 5 == 3) std::this_thread::yield();
            EXPECT_EQ(runs[after(ticket)], after(ticket) != 0 ? 1 : 0);
            runs[ticket]++;
        };
        OrderedQueue<Ticket> queue;
        ThreadPool pool(helpers, [&] { queue.serve(run); });
        std::vector<Ticket> popped;
        for (Ticket ticket = 1; ticket <= count; ticket++) {
            queue.push(ticket, after(ticket));
            pool.grow();
            queue.wake_helper();
            if (queue.size() > 8) popped.push_back(queue.pop(run));
        }
        while (queue.size() > 0) popped.push_back(queue.pop(run));
        queue.stop();
        EXPECT_EQ(pool.size(), helpers);
        EXPECT_EQ(popped, tickets_up_to(count));
        EXPECT_EQ(std::ranges::count(runs, 1), count);
    }
}

TEST(OrderedQueue, StopEndsTheTaskInHandAndStartsNoOther) {
    OrderedQueue<int> queue;
    std::latch started(1);
    std::vector<int> ran;
    ThreadPool pool(1, [&] {
        queue.serve([&](int task) {
            ran.push_back(task);
            started.count_down();
            while (!queue.is_stopping()) std::this_thread::yield();
        });
    });
    for (const int task : {10, 20, 20, 30}) queue.push(task);
    pool.grow();
    started.wait();
    EXPECT_EQ(queue.try_pop(), std::nullopt);
    EXPECT_EQ(queue.find_last([](int task) { return task == 20; }), 3);
    queue.stop();
    pool.join();
    EXPECT_EQ(ran, std::vector{10});
    EXPECT_EQ(queue.count_unfinished(), 3);
    EXPECT_EQ(queue.try_pop(), 10);
}

}  // namespace
}  // namespace ac
