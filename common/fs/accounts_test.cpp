#include "common/fs/accounts.h"

#include <gtest/gtest.h>

#include <thread>

namespace ac::fs {
namespace {

using namespace std::string_view_literals;

TEST(Accounts, MapsBothWays) {
    EXPECT_EQ(user_name(0), "root");
    EXPECT_EQ(group_name(0), "root");
    EXPECT_EQ(user_id("root"), 0);
    EXPECT_EQ(group_id("root"), 0);
    EXPECT_EQ(user_name(4'000'000'123), std::nullopt);
    EXPECT_EQ(group_name(4'000'000'123), std::nullopt);
}

TEST(Accounts, TakesOnlyAWholeName) {
    const std::string huge(1 << 20, 'x');
    for (const std::string_view name : {""sv, "0"sv, "root\0x"sv, std::string_view(huge)}) {
        EXPECT_EQ(user_id(name), std::nullopt);
        EXPECT_EQ(group_id(name), std::nullopt);
    }
}

TEST(Accounts, ThreadsGetRightAnswersWhileTheCacheOverflows) {
    const auto ask = [](uint32_t first) {
        for (uint32_t id = first; id < first + 600; id++) {
            ASSERT_EQ(user_name(id), std::nullopt);
            ASSERT_EQ(user_name(0), "root");
            ASSERT_EQ(user_id("root"), 0);
        }
    };
    const std::jthread other(ask, 4'000'000'000);
    ask(4'100'000'000);
}

}  // namespace
}  // namespace ac::fs
