#include "common/fs/ops/bloom.h"

#include <gtest/gtest.h>

namespace ac::fs {
namespace {

TEST(Bloom, KeepsEveryKeyAsItGrowsAndClaimsFewOthers) {
    constexpr uint64_t count = 1000;
    Bloom set(size_t{1} << 20);
    uint64_t lost = 0;
    uint64_t claimed = 0;
    for (uint64_t key = 0; key < count; key++) {
        if (set.may_have(key)) claimed++;
        set.add(key);
        for (uint64_t earlier = 0; earlier <= key; earlier++) {
            if (!set.may_have(earlier)) lost++;
        }
    }
    EXPECT_EQ(lost, 0);
    EXPECT_LT(claimed, count / 100);
}

}  // namespace
}  // namespace ac::fs
