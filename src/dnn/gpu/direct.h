// What the direct convolution's kernels share. For .cu files.
#pragma once

#include "dnn/gpu/direct_plan.h"
#include "dnn/gpu/windows.h"

namespace heddle::dnn {

// Elements as they were loaded. The compiler would move their conversion up beside a conditional load, and
// each load would then wait for the one before.
template <class T, int kWidth>
class Loaded {
 public:
  __device__ void load(const T* address) {
    using Bits = std::conditional_t<kIsShort, uint16_t, uint32_t>;
    words_ = __builtin_convertvector(*reinterpret_cast<const Pack<Bits, kWords>*>(address),
                                     Pack<uint32_t, kWords>);
  }

  __device__ Pack<float, kWidth> widened() const {
    Pack<uint32_t, kWords> words = words_;
#pragma unroll
    for (int i = 0; i < kWords && sizeof(T) < 4; ++i) {
      uint32_t word = words[i];
      asm("" : "+r"(word));
      words[i] = word;
    }
    if constexpr (kIsShort)
      return float(__builtin_bit_cast(T, uint16_t(words[0])));
    else
      return widen(__builtin_bit_cast(Pack<T, kWidth>, words));
  }

 private:
  static constexpr bool kIsShort = sizeof(T) * kWidth < 4;
  static constexpr int kWords = kIsShort ? 1 : sizeof(T) * kWidth / 4;
  Pack<uint32_t, kWords> words_ = 0;
};

template <class Element, DirectLanes kLanes, int kRunStride>
struct Direct {
  using T = Element;
  static constexpr bool kPacked = kLanes == DirectLanes::Packed;
  static constexpr int kStride = kRunStride, kWidth = kLanes == DirectLanes::One ? 1 : kDirectLanes;
  static constexpr int kSpan = (kRunOutputs - 1) * kStride + kTapsAtOnce;
  using Values = Pack<float, kWidth>;
  static constexpr int kAccess = kPacked ? kWidth : 1;
  using Input = Loaded<T, kAccess>;
  using Outputs = ChannelLanes<T, kWidth, kPacked>;

  // A thread's channels, at one position.
  __device__ Direct(const DirectPlan& directPlan, int unit, int position)
      : plan(directPlan), channel(unit * kWidth) {
    auto [rest, column] = plan.across.runs().divide(position);
    auto [outer, row] = plan.down.runs().divide(rest);
    image = outer;
    down = plan.down.run<kRunOutputs>(row);
    across = plan.across.run<1>(column);
    group = plan.groupOutputs.divide(channel).quotient;
  }

  __device__ Outputs outputs() const {
    Volume volume = plan.output;
    volume.size[kC] = channel + kWidth;  // shows the compiler that every lane exists
    return {volume, channel};
  }
  __device__ bool hasOutput(int i) const { return down.output + i * down.outputStep < plan.output.size[kH]; }
  __device__ int offsetOfOutput(int i) const {
    return Places::Place{image, channel, 0, down.output, across.output}.offsetIn(plan.output.stride) +
           i * (down.outputStep * plan.output.stride[kH]);
  }

  __device__ int columnOf(int tap) const { return across.input + tap * across.inputStep; }
  __device__ bool hasColumn(int tap) const {
    return tap < across.taps && unsigned(columnOf(tap)) < plan.input.size[kW];
  }

  // One input channel of the group, under kTapsAtOnce taps down from `firstTap`, of every window of the run.
  __device__ __forceinline__ void load(Input (&inputs)[kSpan], int input, int firstTap, int tapAcross) const {
    int row = down.input + firstTap * down.inputStep, step = down.inputStep * plan.input.stride[kH];
    const T* first =
        static_cast<const T*>(plan.input.data) +
        Places::Place{image, group * plan.groupInputs + input, 0, row, columnOf(tapAcross)}.offsetIn(
            plan.input.stride);
#pragma unroll
    for (int i = 0; i < kSpan; ++i)
      if (unsigned(row + i * down.inputStep) < plan.input.size[kH]) inputs[i].load(first + i * step);
  }

  __device__ static Values spread(Input input) {
    if constexpr (kPacked)
      return input.widened();
    else
      return input.widened()[0];
  }

  const DirectPlan& plan;
  int channel, group, image;
  Run down, across;
};

// Calls the lambda with the plan's Direct.
template <class Function>
void withDirect(const DirectPlan& plan, cudnnDataType_t type, Function function) {
  auto withStride = [&]<class T, DirectLanes kLanes> {
    if (plan.stride == 1) return function.template operator()<Direct<T, kLanes, 1>>();
    function.template operator()<Direct<T, kLanes, 2>>();
  };
  withElement(type, [&]<class T> {
    if constexpr (sizeof(T) < 8) {
      if (plan.lanes == DirectLanes::One) return withStride.template operator()<T, DirectLanes::One>();
      if (plan.lanes == DirectLanes::Packed) return withStride.template operator()<T, DirectLanes::Packed>();
      withStride.template operator()<T, DirectLanes::OfGroup>();
    }
  });
}

}  // namespace heddle::dnn
