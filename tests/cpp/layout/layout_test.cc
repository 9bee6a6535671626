#include <gtest/gtest.h>

#include "layout/layout_check.h"

namespace tmorph::testing {
namespace {

void check_seeds(uint32_t seeds, int64_t work) {
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    Choices choices(seed);
    ASSERT_EQ(check_layout(choices, work), "") << "seed " << seed;
  }
}

TEST(Layout, TinyProblemsEqualTheReference) { check_seeds(3000, 300); }
TEST(Layout, ProblemsWithPatternsEqualTheReference) { check_seeds(1500, 30'000); }
TEST(Layout, ProblemsOfManyBoxesAndBandsEqualTheReference) { check_seeds(120, 1'500'000); }

}  // namespace
}  // namespace tmorph::testing
