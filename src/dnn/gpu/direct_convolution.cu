// The direct convolution's forward pass and data gradient.
#include "dnn/gpu/convolution_kernels.h"
#include "dnn/gpu/direct.h"

namespace heddle::dnn {
namespace {

// A filter's channels are not neighbours, so with packs a block takes this many and first gathers their
// weights.
constexpr int kBlockUnits = 8;

// `period` is the blocks that cover the channels, with packs, or else the positions of one image.
template <class D>
__global__ __launch_bounds__(kBlockThreads, D::kStride == 1 && sizeof(typename D::Input) < 16
                                                ? 3
                                                : 2) void sumRuns(const __grid_constant__ DirectPlan p,
                                                                  Divisor period, Blender<float> blender) {
  using T = D::T;
  using Values = D::Values;
  extern __shared__ Pack<float, kDirectLanes> gathered[];  // [tap][unit]
  const T* filter = static_cast<const T*>(p.filter.data);
  int unit, position;
  if constexpr (D::kPacked) {
    auto [block, tile] = period.divide(blockIdx.x);
    unit = tile * kBlockUnits + threadIdx.x % kBlockUnits;
    position = block * (kBlockThreads / kBlockUnits) + threadIdx.x / kBlockUnits;
    constexpr int kChannels = kBlockUnits * kDirectLanes;
    int channel = min(tile * kChannels + int(threadIdx.x % kChannels), p.output.size[kC] - 1);
#pragma nounroll
    for (int tap = threadIdx.x / kChannels; tap < p.filter.size[kH] * p.filter.size[kW];
         tap += kBlockThreads / kChannels)
      reinterpret_cast<float*>(gathered)[tap * kChannels + threadIdx.x % kChannels] =
          filter[channel * p.filterGroupStride + tap / p.filter.size[kW] * p.filter.stride[kH] +
                 tap % p.filter.size[kW] * p.filter.stride[kW]];
    __syncthreads();
    if (unit >= p.units.value()) return;
  } else {
    auto [plane, inImage] = period.divide(threadIndex());
    auto [image, inPlanes] = p.units.divide(plane);
    unit = inPlanes;
    position = image * period.value() + inImage;
  }
  if (position >= p.positions) return;

  D d(p, unit, position);
  filter +=
      d.group * p.filterGroupStride + (d.channel - d.group * p.groupOutputs.value()) * p.filterOutputStride;
  auto weightsAt = [&](int input, int tapDown, int tapAcross) -> Values {
    int row = d.down.tap + tapDown * d.down.tapStep, column = d.across.tap + tapAcross * d.across.tapStep;
    if constexpr (D::kPacked) {
      return gathered[(row * p.filter.size[kW] + column) * kBlockUnits + threadIdx.x % kBlockUnits];
    } else {
      int offset = input * p.filterInputStride + row * p.filter.stride[kH] + column * p.filter.stride[kW];
      Values weights;
#pragma unroll
      for (int lane = 0; lane < D::kWidth; ++lane)
        weights[lane] = filter[offset + lane * p.filterOutputStride];
      return weights;
    }
  };

  Values sums[kRunOutputs] = {};
#pragma nounroll
  for (int firstTap = 0; firstTap < d.down.taps; firstTap += kTapsAtOnce)
#pragma nounroll
    for (int input = 0; input < (D::kPacked ? 1 : p.groupInputs); ++input)
#pragma nounroll
      for (int across = 0; across < d.across.taps; ++across) {
        if (!d.hasColumn(across)) continue;
        typename D::Input inputs[D::kSpan];
        d.load(inputs, input, firstTap, across);
        Values weights[kTapsAtOnce], values[D::kSpan];
#pragma unroll
        for (int j = 0; j < kTapsAtOnce; ++j)
          weights[j] = weightsAt(input, min(firstTap + j, d.down.taps - 1), across);
#pragma unroll
        for (int i = 0; i < D::kSpan; ++i) values[i] = D::spread(inputs[i]);
#pragma unroll
        for (int j = 0; j < kTapsAtOnce; ++j) {
          if (j > 0 && firstTap + j >= d.down.taps) break;
#pragma unroll
          for (int i = 0; i < kRunOutputs; ++i) sums[i] += weights[j] * values[i * D::kStride + j];
        }
      }
#pragma unroll
  for (int i = 0; i < kRunOutputs; ++i)
    if (d.hasOutput(i)) d.outputs().store(d.offsetOfOutput(i), sums[i], blender);
}

}  // namespace

void sumDirectly(const ConvolutionProblem& problem, const DirectPlan& plan, cudaStream_t stream) {
  library::Launch shape = threadsFor(int64_t{plan.positions} * plan.units.value(), stream);
  int period = plan.positions / plan.output.size[kN];
  if (plan.lanes == DirectLanes::Packed) {
    period = library::blocksFor(plan.units.value(), kBlockUnits);
    shape.grid = period * library::blocksFor(plan.positions, kBlockThreads / kBlockUnits);
    shape.sharedBytes = sizeof(float) * kDirectLanes * kBlockUnits * problem.w.size[kH] * problem.w.size[kW];
  }
  withDirect(plan, problem.type, [&]<class D> {
    library::launch(sumRuns<D>, shape, plan, Divisor(period), Blender<float>({problem.alpha, problem.beta}));
  });
}

}  // namespace heddle::dnn
