#include "tiles/plan.h"

#include <gtest/gtest.h>

namespace heddle::tiles {
namespace {

constexpr Gpu kH100{90, 132}, kA100{80, 108}, kT4{75, 40};

Product productOf(Type type, int rows, int columns, int depth) {
  return {
      .type = type, .rows = rows, .columns = columns, .depth = depth, .output = {.result = {.type = type}}};
}

int itemsOf(const Plan& plan, const Product& product) {
  return ceilDivide(product.rows, plan.tileRows) * ceilDivide(product.columns, plan.tileColumns) *
         plan.splits;
}

TEST(Plan, UsesTheTensorCoresThatTheGpuHas) {
  EXPECT_EQ(engineFor(Type::Bfloat16, kH100), Engine::Hopper);
  EXPECT_EQ(engineFor(Type::Double, kH100), Engine::Mma);
  EXPECT_EQ(engineFor(Type::Float, kH100), Engine::Fma);
  EXPECT_EQ(engineFor(Type::Tf32, kA100), Engine::Mma);
  EXPECT_EQ(engineFor(Type::Half, {100, 148}), Engine::Mma);
  EXPECT_EQ(engineFor(Type::Half, kT4), Engine::Mma);
  EXPECT_EQ(engineFor(Type::Tf32, kT4), Engine::Fma);
}

TEST(Plan, GivesALargeProductWideTilesInClusters) {
  Plan plan = choosePlan(productOf(Type::Half, 8192, 8192, 8192), kH100);
  EXPECT_EQ(plan.tileColumns, 256);
  EXPECT_EQ(plan.clusterRows * plan.clusterColumns, 2);
  EXPECT_EQ(plan.splits, 1);
}

TEST(Plan, AvoidsANearlyEmptyLastWave) {
  EXPECT_EQ(choosePlan(productOf(Type::Half, 3072, 3072, 3072), kH100).tileColumns, 192);
}

TEST(Plan, FillsTheGpuWithAThinProduct) {
  for (Gpu gpu : {kH100, kA100, kT4}) {
    for (Type type : {Type::Half, Type::Tf32, Type::Float, Type::Double}) {
      Product product = productOf(type, 128, 256, 100000);
      EXPECT_GE(itemsOf(choosePlan(product, gpu), product), gpu.multiprocessors * 3 / 4);
    }
  }
}

TEST(Plan, LeavesNoSplitEmpty) {
  for (Type type : {Type::Half, Type::Float}) {
    for (int depth = 1; depth < 20000; depth += 97) {
      Product product = productOf(type, 200, 300, depth);
      for (const Plan& plan : possiblePlans(product, kH100)) {
        int slabs = slabCount(plan.engine, product);
        ASSERT_LT((plan.splits - 1) * ceilDivide(slabs, plan.splits), slabs);
      }
    }
  }
}

}  // namespace
}  // namespace heddle::tiles
