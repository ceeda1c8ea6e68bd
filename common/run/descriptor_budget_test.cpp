#include "common/run/descriptor_budget.h"

#include <gtest/gtest.h>

#include "common/io/descriptors.h"

namespace ac {
namespace {

// A budget with just COUNT descriptors left.
DescriptorBudget budget_of(unsigned count) {
    DescriptorBudget budget;
    budget.reserve(spare_descriptors(static_cast<unsigned>(descriptor_limit())) - count);
    return budget;
}

std::pair<unsigned, unsigned> size_of(const DescriptorBudget::Share& share) {
    return {share.threads(), share.per_thread()};
}

TEST(DescriptorBudget, GivesFewerToEachAndThenFewerThreads) {
    const DescriptorBudget::Demand demand = {4, 5, 10, 2};
    EXPECT_EQ(size_of(budget_of(100).take(demand)), std::pair(4U, 10U));
    EXPECT_EQ(size_of(budget_of(26).take(demand)), std::pair(4U, 6U));
    EXPECT_EQ(size_of(budget_of(14).take(demand)), std::pair(2U, 6U));
    EXPECT_EQ(size_of(budget_of(5).take(demand)), std::pair(1U, 3U));
    EXPECT_EQ(size_of(budget_of(0).take(demand)), std::pair(1U, 1U));
}

TEST(DescriptorBudget, AShareIsMissingUntilItGoesBack) {
    DescriptorBudget budget = budget_of(40);
    const DescriptorBudget::Demand all = {.max_per_thread = 100};
    {
        const auto half = budget.take({.max_per_thread = 100, .only_half = true});
        EXPECT_EQ(half.per_thread(), 20U);
        EXPECT_EQ(budget.take(all).per_thread(), 20U);
    }
    EXPECT_EQ(budget.take(all).per_thread(), 40U);
}

}  // namespace
}  // namespace ac
