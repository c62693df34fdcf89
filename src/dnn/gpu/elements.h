// How kernels read, convert and write elements. For .cu files.
#pragma once

#include <limits>
#include <type_traits>

#include "dnn/gpu/plans.h"
#include "library/launch.h"

namespace heddle::dnn {

template <class T>
using RealOf = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <class Real>
constexpr Real kLowestOf = std::numeric_limits<Real>::lowest();

// Arithmetic works lane by lane, and a load or store is one access.
template <class T, int kWidth>
using Pack = T __attribute__((ext_vector_type(kWidth)));

template <class T>
constexpr int kPackWidth = packWidthOf(sizeof(T));

template <class T, int kWidth>
__device__ auto widen(Pack<T, kWidth> pack) {
  return __builtin_convertvector(pack, Pack<RealOf<T>, kWidth>);
}

template <class T, class Real, int kWidth>
__device__ auto narrow(Pack<Real, kWidth> pack) {
  return __builtin_convertvector(pack, Pack<T, kWidth>);
}

// Applies a function of scalars to each lane.
template <class Function, class Real, int kWidth, class... More>
__device__ auto each(Function function, Pack<Real, kWidth> pack, More... more) {
#pragma unroll
  for (int lane = 0; lane < kWidth; ++lane) pack[lane] = function(pack[lane], more[lane]...);
  return pack;
}

template <class Function, class Real, class... More>
  requires std::is_floating_point_v<Real>
__device__ Real each(Function function, Real value, More... more) {
  return function(value, more...);
}

constexpr auto kAdd = [](auto a, auto b) { return a + b; };
constexpr auto kMax = [](auto a, auto b) { return __builtin_elementwise_maxnum(a, b); };
constexpr auto kMaxOrNan = [](auto a, auto b) { return __builtin_elementwise_maximum(a, b); };

// For floats, these are a few instructions and a few units in the last place.
__device__ inline float reciprocal(float x) { return __fdividef(1, x); }
__device__ inline double reciprocal(double x) { return 1 / x; }
__device__ inline float exponential(float x) { return __expf(x); }
__device__ inline double exponential(double x) { return exp(x); }

template <class Real>
__device__ Real sigmoid(Real x) {
  return reciprocal(1 + exponential(-x));
}

// Combines a pack's lanes, unless they belong to different rows.
template <Lanes kLanes, class Real, int kWidth, class Combine>
__device__ auto fold(Pack<Real, kWidth> pack, Combine combine) {
  if constexpr (kLanes == Lanes::AcrossRows) {
    return pack;
  } else {
    Real total = pack[0];
#pragma unroll
    for (int lane = 1; lane < kWidth; ++lane) total = combine(total, pack[lane]);
    return total;
  }
}

// The types of a kernel that works on rows.
template <class T, Lanes kLanes>
struct RowTypes {
  static constexpr int kWidth = kLanes == Lanes::One ? 1 : kPackWidth<T>;
  using Real = RealOf<T>;
  using Stored = Pack<T, kWidth>;
  using Values = Pack<Real, kWidth>;
  using PerRow = std::conditional_t<kLanes == Lanes::AcrossRows, Values, Real>;
};

template <class Real>
struct Blender {
  explicit Blender(Blend blend) : alpha(blend.alpha), beta(blend.beta) {}

  template <class Values, class Read>
  __device__ Values operator()(Values result, Read readOutput) const {
    return beta == 0 ? alpha * result : alpha * result + beta * readOutput();
  }

  // A reference would let the compiler read the output whatever beta is.
  template <class T, int kWidth>
  __device__ void store(Pack<T, kWidth>* output, Pack<Real, kWidth> result) const {
    *output = narrow<T>((*this)(result, [&] { return widen(*output); }));
  }

  Real alpha, beta;
};

// Elements whose type is known only at run time, for kernels that are not worth building once for each.
template <class Real>
struct Elements {
  void* data;
  cudnnDataType_t type;

  Elements() = default;
  __host__ __device__ Elements(const void* start, cudnnDataType_t elementType)
      : data(const_cast<void*>(start)), type(elementType) {}
  Elements(const Tensor& tensor) : Elements(tensor.data, tensor.type) {}

  __device__ explicit operator bool() const { return data; }

  __device__ Real operator[](int index) const {
    if constexpr (sizeof(Real) == 8) return at<double>(index);
    if (type == CUDNN_DATA_FLOAT) return at<float>(index);
    return type == CUDNN_DATA_HALF ? Real(at<_Float16>(index)) : Real(at<__bf16>(index));
  }

  __device__ void set(int index, Real value) const {
    if (sizeof(Real) == 8 || type == CUDNN_DATA_FLOAT)
      at<Real>(index) = value;
    else if (type == CUDNN_DATA_HALF)
      at<_Float16>(index) = value;
    else
      at<__bf16>(index) = value;
  }

  __device__ void blend(int index, Real value, Blender<Real> blender) const {
    set(index, blender(value, [&] { return (*this)[index]; }));
  }

  template <class T>
  __device__ T& at(int index) const {
    return static_cast<T*>(data)[index];
  }
};

// These call a lambda that has template parameters.
template <class Function>
void withReal(cudnnDataType_t type, Function function) {
  if (type == CUDNN_DATA_DOUBLE) return function.template operator()<double>();
  function.template operator()<float>();
}

template <class Function>
void withElement(cudnnDataType_t type, Function function) {
  if (type == CUDNN_DATA_HALF) return function.template operator()<_Float16>();
  if (type == CUDNN_DATA_BFLOAT16) return function.template operator()<__bf16>();
  withReal(type, function);
}

template <class Function>
void withLanes(cudnnDataType_t type, Lanes lanes, Function function) {
  withElement(type, [&]<class T> {
    if constexpr (kPackWidth<T> > 1) {
      if (lanes == Lanes::AlongRow) return function.template operator()<T, Lanes::AlongRow>();
      if (lanes == Lanes::AcrossRows) return function.template operator()<T, Lanes::AcrossRows>();
    }
    function.template operator()<T, Lanes::One>();
  });
}

// Unsigned, since the last block may reach past the greatest int.
__device__ inline unsigned threadIndex() { return blockIdx.x * kBlockThreads + threadIdx.x; }

inline library::Launch threadsFor(int64_t count, cudaStream_t stream) {
  return {library::blocksFor(count, kBlockThreads), kBlockThreads, stream};
}

}  // namespace heddle::dnn
