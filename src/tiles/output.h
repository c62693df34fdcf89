// How a kernel finds and finishes the elements of an Output.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "library/gelu.h"
#include "library/launch.h"
#include "tiles/product.h"

namespace heddle::tiles {

using library::followPreviousKernel;

template <class T>
struct alignas(16) Vector {
  static constexpr int kCount = 16 / sizeof(T);
  T at[kCount];
};

// From global memory that the kernel does not write.
template <class T>
__device__ Vector<T> loadVector(const T* address) {
  return __builtin_bit_cast(Vector<T>, __ldg(reinterpret_cast<const int4*>(address)));
}

__device__ inline float widen(uint16_t bits, Type type) {
  return type == Type::Half ? __half2float(__ushort_as_half(bits)) : __uint_as_float(uint32_t{bits} << 16);
}

template <class Number>
__device__ Number load(const void* address, Type type) {
  if constexpr (sizeof(Number) == 8) {
    return *static_cast<const double*>(address);
  } else {
    if (bytesOf(type) == 4) return *static_cast<const float*>(address);
    return widen(*static_cast<const uint16_t*>(address), type);
  }
}

template <class Number>
__device__ void store(void* address, Type type, Number value) {
  if (sizeof(Number) == 8 || bytesOf(type) == 4) {
    *static_cast<Number*>(address) = value;
  } else {
    *static_cast<uint16_t*>(address) = type == Type::Half ? __half_as_ushort(__float2half_rn(value))
                                                          : __bfloat16_as_ushort(__float2bfloat16_rn(value));
  }
}

template <class Number>
__device__ Number valueOf(const Scalar& scalar) {
  return scalar.pointer ? load<Number>(scalar.pointer, scalar.type) : static_cast<Number>(scalar.value);
}

__device__ inline bool isPadding(const Layout& layout, int row) {
  return layout.inner.divide(row).remainder >= layout.innerLimit;
}

__device__ inline char* rowOf(const Tensor& tensor, int batch, int row) {
  const Layout& layout = tensor.layout;
  auto [rest, inner] = layout.inner.divide(row);
  auto [outer, middle] = layout.middle.divide(rest);
  int64_t offset = batch * layout.batchStride + outer * layout.outerStride + middle * layout.middleStride +
                   inner * layout.innerStride;
  void* base = layout.listed ? static_cast<void* const*>(tensor.data)[batch] : tensor.data;
  return static_cast<char*>(base) + offset * bytesOf(tensor.type);
}

__device__ inline int64_t columnBytes(const Tensor& tensor) {
  return tensor.layout.columnStride * bytesOf(tensor.type);
}

template <class Number>
struct Scaling {
  Number alpha, beta;

  __device__ explicit Scaling(const Output& output)
      : alpha(valueOf<Number>(output.alpha)), beta(valueOf<Number>(output.beta)) {}

  // A zero alpha keeps the operands' NaNs out.
  __device__ Number operator()(Number sum) const { return alpha == 0 ? 0 : alpha * sum; }
};

// Finishes the elements of one row, given their sums of products.
template <class Number>
class RowWriter {
 public:
  __device__ RowWriter(const Output& output, Scaling<Number> scaling, int batch, int row)
      : output_(output),
        scaling_(scaling),
        result_(rowOf(output.result, batch, row)),
        addend_(scaling.beta != 0 ? rowOf(output.addend, batch, row) : nullptr),
        bias_(output.bias.data ? rowOf(output.bias, batch, row) : nullptr) {}

  // Leaves out columns from `end` on. If `asVector`, the sums go to neighbouring addresses, which one of the
  // takesVectors functions allows.
  __device__ __forceinline__ void write(int column, int end, Vector<Number> sums, bool asVector) const {
    if (column >= end) return;
    if (asVector) {
      if constexpr (sizeof(Number) == 4) {
        if (output_.result.type == Type::Half) return writeVector<__half>(column, sums);
        if (output_.result.type == Type::Bfloat16) return writeVector<__nv_bfloat16>(column, sums);
      }
      return writeVector<Number>(column, sums);
    }
#pragma clang loop unroll(disable)
    for (end = min(end, column + sums.kCount); column < end; ++column) {
      writeOne(column, sums.at[0]);
#pragma unroll
      for (int i = 1; i < sums.kCount; ++i) sums.at[i - 1] = sums.at[i];
    }
  }

 private:
  template <class Element>
  __device__ void writeVector(int column, Vector<Number> sums) const {
    constexpr int kCount = Vector<Number>::kCount;
    struct alignas(kCount * sizeof(Element)) Run {
      Element at[kCount];
    } run{};
    if (addend_) run = *reinterpret_cast<const Run*>(addend_ + column * columnBytes(output_.addend));
#pragma unroll
    for (int i = 0; i < kCount; ++i)
      run.at[i] = Element(scaling_(sums.at[i]) + scaling_.beta * Number(run.at[i]));
    *reinterpret_cast<Run*>(result_ + column * columnBytes(output_.result)) = run;
  }

  __device__ __forceinline__ void writeOne(int column, Number sum) const {
    Number value = scaling_(sum);
    if (addend_)
      value +=
          scaling_.beta * load<Number>(addend_ + column * columnBytes(output_.addend), output_.addend.type);
    if (bias_) value += load<Number>(bias_ + column * columnBytes(output_.bias), output_.bias.type);
    if (output_.activation == Activation::Relu) value = value > 0 ? value : 0;
    if (output_.activation == Activation::Gelu) value = library::Gelu<float>::value(value);
    store(result_ + column * columnBytes(output_.result), output_.result.type, value);
  }

  const Output& output_;
  Scaling<Number> scaling_;
  char* result_;
  const char *addend_, *bias_;
};

}  // namespace heddle::tiles
