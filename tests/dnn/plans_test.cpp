// The choice of cuDNN's kernels for an H100, which needs no device.
#include "dnn/gpu/plans.h"

#include <gtest/gtest.h>

namespace heddle::dnn {
namespace {

constexpr int kMultiprocessors = 132;

TEST(SoftmaxPlan, KeepsRowsInRegistersUntilTheyAreTooLong) {
  for (int length : {4, 128, 1000, 4096, 16384}) {
    RowPlan plan = planSoftmax({8192, length, 1}, 4, true, kMultiprocessors);
    EXPECT_EQ(plan.lanes, Lanes::AlongRow);
    EXPECT_GE(plan.team.size() * heldPacks(plan.lanes), plan.columns) << length;
    EXPECT_EQ(plan.splits, 1);
  }
  EXPECT_EQ(planSoftmax({8192, 100000, 1}, 4, true, kMultiprocessors).team.blockThreads(), 1024);
}

TEST(SoftmaxPlan, SplitsAFewLongRowsOverTheDevice) {
  RowPlan plan = planSoftmax({8, 1 << 20, 1}, 2, true, kMultiprocessors);
  EXPECT_GE(plan.rows * plan.splits, 4 * kMultiprocessors);
}

TEST(SoftmaxPlan, TakesPacksOnlyWhereTheyFit) {
  EXPECT_EQ(planSoftmax({32, 21, 4096}, 4, true, kMultiprocessors).lanes, Lanes::AcrossRows);
  EXPECT_EQ(planSoftmax({32, 21, 49}, 4, true, kMultiprocessors).lanes, Lanes::One);
  EXPECT_EQ(planSoftmax({32, 1024, 1}, 4, false, kMultiprocessors).lanes, Lanes::One);
}

TEST(ChannelPlan, FillsTheDeviceWithFewChannels) {
  for (AxisView view : {AxisView{64, 3, 50176}, AxisView{802816, 64, 1}}) {
    RowPlan plan = planChannels(view, 2, true, kMultiprocessors);
    EXPECT_GE(plan.rows * plan.team.size() * plan.splits, kMultiprocessors * 1024);
  }
}

PoolingPlan planFor(bool channelsLast, int side, int window, int stride) {
  auto images = [&](int size) {
    Tensor tensor = Tensor::rowMajor(CUDNN_DATA_HALF, {64, 256, size, size});
    return (channelsLast ? tensor.channelsLast() : tensor).volume();
  };
  return planPooling({Pooling::Max,
                      false,
                      CUDNN_DATA_HALF,
                      images(side),
                      images((side - window) / stride + 1),
                      images(side),
                      {1, window, window},
                      {},
                      {1, stride, stride}},
                     kMultiprocessors);
}

TEST(PoolingPlan, UnrollsSmallWindows) {
  PoolingPlan plan = planFor(true, 113, 3, 2);
  EXPECT_TRUE(plan.packs);
  EXPECT_EQ(plan.forwardTile, 3);
  EXPECT_EQ(plan.backwardTile, 2);
}

TEST(PoolingPlan, SharesAWholeImageAmongATeam) {
  PoolingPlan plan = planFor(false, 7, 7, 1);
  EXPECT_EQ(plan.problem.window[2], 49);
  EXPECT_GE(plan.team.size(), 16);
  EXPECT_EQ(plan.backwardTile, 1);
}

TEST(Walk, MergesAxesAndBroadcasts) {
  Tensor images = Tensor::rowMajor(CUDNN_DATA_FLOAT, {2, 3, 4, 6}),
         bias = Tensor::rowMajor(CUDNN_DATA_FLOAT, {1, 3, 1, 1});
  EXPECT_EQ(Walk({&images, &images}).rank, 1);
  Walk walk({&images, &bias});
  EXPECT_EQ(walk.rank, 3);
  EXPECT_EQ(walk[4 * 24 + 5].of[1], 1);
  EXPECT_EQ(elementsInPacks(walk, {&images, &bias}), images.count());
}

}  // namespace
}  // namespace heddle::dnn
