// Arithmetic on the elements of matrices, for kernels and for the host alike.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <type_traits>

#include "blas/operands.h"
#include "library/anywhere.h"

namespace heddle::blas {

template <class R>
struct alignas(2 * sizeof(R)) Complex {
  R re, im;

  friend HEDDLE_ANYWHERE bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
  friend HEDDLE_ANYWHERE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend HEDDLE_ANYWHERE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend HEDDLE_ANYWHERE Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  // The divisor is scaled first, so that squaring it cannot overflow.
  friend HEDDLE_ANYWHERE Complex operator/(Complex a, Complex b) {
    R size = std::fabs(b.re) + std::fabs(b.im);
    Complex unit{b.re / size, -b.im / size}, product = a * unit;
    R divisor = b.re * unit.re - b.im * unit.im;
    return {product.re / divisor, product.im / divisor};
  }
};

// `Wide` is the type in which elements are added and multiplied, and `Real` that of its parts.
template <class T>
struct Traits {
  using Wide = std::conditional_t<sizeof(T) == 1, int, std::conditional_t<sizeof(T) == 2, float, T>>;
  using Real = Wide;
};
template <class R>
struct Traits<Complex<R>> {
  using Wide = Complex<R>;
  using Real = R;
};
template <class T>
using WideOf = typename Traits<T>::Wide;
template <class T>
using RealOf = typename Traits<T>::Real;
template <class T>
constexpr bool kIsComplex = std::is_same_v<T, Complex<RealOf<T>>>;

template <class W>
HEDDLE_ANYWHERE W fromParts(RealOf<W> re, [[maybe_unused]] RealOf<W> im = 0) {
  if constexpr (kIsComplex<W>)
    return {re, im};
  else
    return re;
}

template <class W>
HEDDLE_ANYWHERE RealOf<W> realPart(W value) {
  if constexpr (kIsComplex<W>)
    return value.re;
  else
    return value;
}

template <class W>
HEDDLE_ANYWHERE RealOf<W> imaginaryPart([[maybe_unused]] W value) {
  if constexpr (kIsComplex<W>)
    return value.im;
  else
    return 0;
}

template <class W>
HEDDLE_ANYWHERE W conjugate(W value, bool wanted = true) {
  return fromParts<W>(realPart(value), wanted ? -imaginaryPart(value) : imaginaryPart(value));
}

template <class W>
HEDDLE_ANYWHERE RealOf<W> sizeOf(W value) {
  if constexpr (kIsComplex<W>)
    return std::fabs(value.re) + std::fabs(value.im);
  else
    return std::fabs(value);
}

template <class W>
HEDDLE_ANYWHERE bool isZero(W value) {
  return value == W{};
}

// Unlike a product, it keeps an infinite complex number as it is if the factor is 1.
template <class W>
HEDDLE_ANYWHERE W scaled(W factor, W value) {
  return kIsComplex<W> && factor == fromParts<W>(1) ? value : factor * value;
}

#ifdef __CUDACC__
// What that lane of the warp gives. All its lanes must call this.
template <class W>
__device__ __forceinline__ W fromLane(W value, int lane) {
  RealOf<W> re = __shfl_sync(~0u, realPart(value), lane);
  return fromParts<W>(re, kIsComplex<W> ? __shfl_sync(~0u, imaginaryPart(value), lane) : 0);
}
#endif

// For an element whose type is known only at run time, and is W, the type of its parts, or narrower than
// float.
template <class W>
HEDDLE_ANYWHERE W load(const void* start, cudaDataType type, int64_t index = 0) {
  const auto* parts = static_cast<const RealOf<W>*>(start);
  if constexpr (kIsComplex<W>) {
    if (isComplex(type)) return {parts[2 * index], parts[2 * index + 1]};
  } else if constexpr (std::is_same_v<W, float>) {
    if (type == CUDA_R_16F) return static_cast<const __half*>(start)[index];
    if (type == CUDA_R_16BF) return static_cast<const __nv_bfloat16*>(start)[index];
    if (type == CUDA_R_8I) return static_cast<const int8_t*>(start)[index];
    if (type == CUDA_R_32I) return static_cast<const int32_t*>(start)[index];
  }
  return fromParts<W>(parts[index]);
}

template <class W>
HEDDLE_ANYWHERE void store(void* start, cudaDataType type, int64_t index, W value) {
  auto* parts = static_cast<RealOf<W>*>(start);
  if constexpr (kIsComplex<W>) {
    if (isComplex(type)) parts[(index *= 2) + 1] = value.im;
  } else if constexpr (std::is_same_v<W, float>) {
    if (type == CUDA_R_16F) return void(static_cast<__half*>(start)[index] = value);
    if (type == CUDA_R_16BF) return void(static_cast<__nv_bfloat16*>(start)[index] = value);
    if (type == CUDA_R_8I)
      return void(static_cast<int8_t*>(start)[index] = std::rint(std::fmin(std::fmax(value, -128.f), 127.f)));
  }
  parts[index] = realPart(value);
}

// Only for work as it runs, since the scalar may be in device memory.
template <class W>
HEDDLE_ANYWHERE W valueOf(const Scalar& scalar) {
  return scalar.pointer ? conjugate(load<W>(scalar.pointer, scalar.type), scalar.conjugated)
                        : fromParts<W>(scalar.real, scalar.imaginary);
}

// One member of a batch of matrices, as the work sees it.
template <class T>
class Member {
 public:
  using W = WideOf<T>;

  HEDDLE_ANYWHERE Member(const Matrix& matrix, int64_t index = 0)
      : matrix_(matrix), data_(matrix.data ? static_cast<T*>(matrix.member(index)) : nullptr) {}

  HEDDLE_ANYWHERE T* data() const { return data_; }
  HEDDLE_ANYWHERE T& at(int64_t row, int64_t column) const { return data_[matrix_.indexOf(row, column)]; }
  HEDDLE_ANYWHERE W operator()(int64_t row, int64_t column) const {
    return conjugate<W>(at(row, column), matrix_.conjugated);
  }

  // The operand's element, whether it is stored or not.
  HEDDLE_ANYWHERE W operator()(int64_t row, int64_t column, const Shape& shape) const {
    bool hermitian = shape.kind == Shape::Kind::Hermitian;
    bool mirrored =
        shape.isMirrored() && !(matrix_.transposed ? shape.holds(column, row) : shape.holds(row, column));
    int64_t i = matrix_.transposed != mirrored ? column : row, j = row + column - i;
    if (!shape.holds(i, j)) return W{};
    if (i == j && shape.unitDiagonal) return fromParts<W>(1);
    W value = data_[shape.indexOf(i, j, matrix_.ld)];
    if (i == j && hermitian) return fromParts<W>(realPart(value));
    return conjugate(value, matrix_.conjugated != (mirrored && hermitian));
  }

  // For an element that the shape holds, of a matrix that is not transposed.
  HEDDLE_ANYWHERE void set(int64_t row, int64_t column, const Shape& shape, W value) const {
    bool real = row == column && shape.kind == Shape::Kind::Hermitian;
    data_[shape.indexOf(row, column, matrix_.ld)] = real ? fromParts<W>(realPart(value)) : value;
  }

 private:
  Matrix matrix_;
  T* data_;
};

// Calls `visit.operator()<T>()` with the type of BLAS's four that `type` names.
template <class Visit>
auto withBlasType(cudaDataType type, const Visit& visit) {
  switch (type) {
    case CUDA_R_64F: return visit.template operator()<double>();
    case CUDA_C_32F: return visit.template operator()<Complex<float>>();
    case CUDA_C_64F: return visit.template operator()<Complex<double>>();
    default: return visit.template operator()<float>();
  }
}

// Likewise, with the 16-bit types too.
template <class Visit>
auto withFloatType(cudaDataType type, const Visit& visit) {
  if (type == CUDA_R_16F) return visit.template operator()<__half>();
  if (type == CUDA_R_16BF) return visit.template operator()<__nv_bfloat16>();
  return withBlasType(type, visit);
}

constexpr bool isBlasType(cudaDataType type) { return bytesOf(type) >= 4 && type != CUDA_R_32I; }

}  // namespace heddle::blas
