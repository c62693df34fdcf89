// The kernel that applies a function to each element. For .cu files.
#pragma once

#include <utility>

#include "dnn/gpu/elements.h"

namespace heddle::dnn {

// Function<Real> is made from the operation's settings. It takes a pack of each input and gives one of
// results.
template <class Real, class Function>
struct Mapping {
  Walk walk;
  int first, count;
  Elements<Real> operands[Walk::kOperands];  // the output, then the inputs
  Blender<Real> blender;
  Function function;
};

template <class T, int kWidth, class Real, class Function>
__device__ Pack<Real, kWidth> read(const Mapping<Real, Function>& m, Walk::Offsets offsets, int operand) {
  Elements<Real> elements = m.operands[operand];
  if constexpr (kWidth == 1) {
    return elements[offsets.of[operand]];
  } else {
    T* address = &elements.template at<T>(offsets.of[operand]);
    return widen(m.walk.stride[0].of[operand] ? *reinterpret_cast<Pack<T, kWidth>*>(address)
                                              : Pack<T, kWidth>(*address));
  }
}

template <class T, int kWidth, int... kInputs, class Function>
__device__ void mapOne(const Mapping<RealOf<T>, Function>& m, std::integer_sequence<int, kInputs...>) {
  if (threadIndex() >= m.count) return;
  Walk::Offsets offsets = m.walk[m.first + threadIndex() * kWidth];
  Pack<RealOf<T>, kWidth> result = m.function(read<T, kWidth>(m, offsets, 1 + kInputs)...);
  if constexpr (kWidth == 1)
    m.operands[0].blend(offsets.of[0], result[0], m.blender);
  else
    m.blender.store(reinterpret_cast<Pack<T, kWidth>*>(static_cast<T*>(m.operands[0].data) + offsets.of[0]),
                    result);
}

template <class T, int kWidth, int kInputs, class Function>
__global__ void mapElements(const __grid_constant__ Mapping<RealOf<T>, Function> m) {
  mapOne<T, kWidth>(m, std::make_integer_sequence<int, kInputs>());
}

template <template <class> class Function, class Settings, class... Inputs>
void map(Settings settings, Blend blend, cudaStream_t stream, const Tensor& output, const Inputs&... inputs) {
  Walk walk({&output, &inputs...});
  int packed = elementsInPacks(walk, {&output, &inputs...});
  auto run = [&]<class T, int kWidth>(int first, int count) {
    using Real = RealOf<T>;
    if (count)
      library::launch(
          mapElements<T, kWidth, sizeof...(inputs), Function<Real>>, threadsFor(count, stream),
          {walk, first, count, {output, inputs...}, Blender<Real>(blend), Function<Real>(settings)});
  };
  withElement(output.type, [&]<class T> {
    run.template operator()<T, kPackWidth<T>>(0, packed / kPackWidth<T>);
    run.template operator()<RealOf<T>, 1>(packed, walk.count - packed);
  });
}

}  // namespace heddle::dnn
