#include "dnn/gpu/reshaped_convolution.h"

#include <algorithm>

#include "dnn/gpu/convolution_kernels.h"
#include "dnn/gpu/elementwise.h"
#include "dnn/gpu/tuned_convolution.h"
#include "support/rounding.h"

namespace heddle::dnn {
namespace {

bool isTuned(const ConvolutionProblem& problem, const tiles::Queue& queue) {
  tiles::Queue rehearsal = tiles::Queue::rehearsal(queue.gpu());
  return queueTunedConvolution(problem, rehearsal);
}

int groupsToMerge(int groups, int groupChannels) {
  constexpr int kTileChannels = 64;
  int merged = std::max(kTileChannels / groupChannels, 1);
  while (groups % merged) --merged;
  return merged;
}

// The original groups' weights, where they lie in a filter in which `merged` groups are one.
Tensor weightsIn(const Volume& filter, int merged, const ConvolutionProblem& original) {
  int outputs = original.w.size[kN] / original.groups, inputs = original.w.size[kC];
  int groupStride = outputs * filter.stride[kN],
      shift = filter.size[kC] > inputs ? inputs * filter.stride[kC] : 0;
  return {original.type,
          6,
          {original.groups / merged, merged, outputs, inputs, filter.size[kH], filter.size[kW]},
          {merged * groupStride, groupStride + shift, filter.stride[kN], filter.stride[kC], filter.stride[kH],
           filter.stride[kW]},
          filter.data};
}

}  // namespace

bool queueUnfolded(const ConvolutionProblem& p, tiles::Queue& queue) {
  constexpr int kFewChannels = 4, kMostPadding = 1 << 20;
  constexpr int64_t kMostElements = 1 << 29;
  int weights = p.w.size[kC] * p.w.size[kH] * p.w.size[kW];
  if (p.pass == Pass::BackwardData || !p.isPlanar() || p.groups > 1 || p.x.size[kC] > kFewChannels)
    return false;
  int64_t pitch = roundUp<int64_t>(weights, 8), elements = pitch * p.y.size[kN] * p.y.size[kH] * p.y.size[kW];
  if (weights == p.w.size[kC] || elements > kMostElements ||
      std::max(p.padding[1], p.padding[2]) > kMostPadding)
    return false;

  ConvolutionProblem pointwise = p;
  pointwise.flipped = false;
  for (int i : {1, 2}) pointwise.padding[i] = 0, pointwise.stride[i] = pointwise.dilation[i] = 1;
  pointwise.w = Tensor::rowMajor(p.type, {p.w.size[kN], weights}, p.w.data).volume();
  pointwise.x = Tensor::rowMajor(p.type, {p.y.size[kN], static_cast<int>(pitch), p.y.size[kH], p.y.size[kW]})
                    .channelsLast()
                    .volume();
  pointwise.x.size[kC] = weights;
  if (!isTuned(pointwise, queue)) return false;

  pointwise.x.data = queue.take(elements * bytesOf(p.type));
  if (!queue.isRehearsal()) unfoldWindows(p, pointwise.x, queue.stream());
  return queueTunedConvolution(pointwise, queue);
}

bool queueWithMergedGroups(const ConvolutionProblem& p, tiles::Queue& queue) {
  constexpr int kMostWeights = 1 << 24;
  int merged = groupsToMerge(p.groups, std::max(p.w.size[kC], p.w.size[kN] / p.groups));
  Tensor filter = Tensor::of(p.w, p.type);
  if (merged == 1 || filter.count() > kMostWeights) return false;
  filter.size[kC] *= merged;
  filter = filter.channelsLast();

  ConvolutionProblem wider = p;
  wider.groups /= merged;
  wider.w = filter.volume();
  bool writesFilter = p.pass == Pass::BackwardFilter;
  if (writesFilter) wider.beta = 0;
  if (!isTuned(wider, queue)) return false;

  wider.w.data = queue.take(filter.spanBytes());
  Tensor given = weightsIn(p.w, merged, p), spread = weightsIn(wider.w, merged, p);
  if (!writesFilter && !queue.isRehearsal()) {
    queue.clear(wider.w.data, filter.spanBytes());
    transform(given, spread, {}, queue.stream());
  }
  queueTunedConvolution(wider, queue);
  if (writesFilter && !queue.isRehearsal()) transform(spread, given, {1, p.beta}, queue.stream());
  return true;
}

}  // namespace heddle::dnn
