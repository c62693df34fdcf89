#include "dnn/gpu/direct_plan.h"

#include <algorithm>
#include <climits>

#include "support/rounding.h"

namespace heddle::dnn {
namespace {

bool hasSweep(const ConvolutionProblem& p, Axis axis) {
  constexpr int kMostPhases = 64, kMostSize = 1 << 20;
  int stride = p.stride[axis - kD], dilation = p.dilation[axis - kD];
  return std::max(stride, dilation) <= kMostPhases &&
         std::max(p.x.size[axis], p.padding[axis - kD]) <= kMostSize &&
         (p.pass != Pass::BackwardData || stride == 1 || dilation == 1);
}

DirectLanes lanesFor(const ConvolutionProblem& p, int groupOutputs) {
  constexpr int kMostTaps = 256;  // whose weights fit in shared memory
  if (p.isDepthwise() && hasChannelPacks(p.x, kDirectLanes) && hasChannelPacks(p.y, kDirectLanes) &&
      p.w.size[kH] * p.w.size[kW] <= kMostTaps)
    return DirectLanes::Packed;
  return groupOutputs % kDirectLanes ? DirectLanes::One : DirectLanes::OfGroup;
}

}  // namespace

Sweep::Sweep(const ConvolutionProblem& p, Axis axis, int runOutputs)
    : backward_(p.pass == Pass::BackwardData),
      stride_(p.stride[axis - kD]),
      padding_(p.padding[axis - kD]),
      taps_(p.w.size[axis]),
      phases_(backward_ && stride_ > 1 ? stride_ : p.dilation[axis - kD]) {
  int outputs = (backward_ ? p.x : p.y).size[axis], phases = phases_.value();
  runs_ = Divisor(runOutputs == 1 ? outputs : phases * ceilDivide(outputs, phases * runOutputs));
}

std::optional<DirectPlan> planDirect(const ConvolutionProblem& p) {
  bool backward = p.pass == Pass::BackwardData;
  int stride = backward ? 1 : p.stride[1];
  if (!p.isPlanar() || p.type == CUDNN_DATA_DOUBLE || stride > 2 || !hasSweep(p, kH) || !hasSweep(p, kW))
    return std::nullopt;

  const Volume &input = backward ? p.y : p.x, &output = backward ? p.x : p.y;
  int groupOutputs = output.size[kC] / p.groups;
  DirectLanes lanes = lanesFor(p, groupOutputs);
  Sweep down(p, kH, kRunOutputs), across(p, kW, 1);
  int64_t positions = int64_t{output.size[kN]} * down.runs().value() * across.runs().value();
  if (positions * output.size[kC] > INT_MAX / 2) return std::nullopt;

  Volume filter = p.flipped ? flip(p.w, p.type) : p.w;
  return DirectPlan{.lanes = lanes,
                    .input = input,
                    .output = output,
                    .filter = filter,
                    .down = down,
                    .across = across,
                    .stride = stride,
                    .groupInputs = input.size[kC] / p.groups,
                    .groupOutputs = Divisor(groupOutputs),
                    .units = Divisor(output.size[kC] / (lanes == DirectLanes::One ? 1 : kDirectLanes)),
                    .positions = static_cast<int>(positions),
                    .filterGroupStride = filter.size[kN] / p.groups * filter.stride[kN],
                    .filterOutputStride = filter.stride[backward ? kC : kN],
                    .filterInputStride = filter.stride[backward ? kN : kC]};
}

}  // namespace heddle::dnn
