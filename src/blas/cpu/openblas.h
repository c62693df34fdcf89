// CBLAS over the four types. Within a template on T, HEDDLE_BLAS(gemm) is T's routine.
#pragma once

#include <cblas.h>

#include "blas/elements.h"

#define HEDDLE_BLAS(name) HEDDLE_BLAS_PAIR(name, name)
// For a routine whose complex form has another name.
#define HEDDLE_BLAS_PAIR(real, complex) \
  pick<T>(cblas_s##real, cblas_d##real, cblas_c##complex, cblas_z##complex)

namespace heddle::blas::cpu {

template <class T, class S, class D, class C, class Z>
constexpr auto pick(S s, D d, C c, Z z) {
  constexpr bool kSingle = sizeof(RealOf<T>) == 4;
  if constexpr (kIsComplex<T> && kSingle)
    return c;
  else if constexpr (kIsComplex<T>)
    return z;
  else if constexpr (kSingle)
    return s;
  else
    return d;
}

// CBLAS takes real factors by value, and complex ones by address.
template <class T>
struct Factor {
  explicit Factor(const Scalar& scalar) : value(valueOf<T>(scalar)) {}
  operator RealOf<T>() const { return realPart(value); }
  operator const void*() const { return &value; }

  T value;
};

inline CBLAS_TRANSPOSE operationOf(const Matrix& matrix) {
  if (matrix.conjugated) return matrix.transposed ? CblasConjTrans : CblasConjNoTrans;
  return matrix.transposed ? CblasTrans : CblasNoTrans;
}

inline CBLAS_UPLO triangleOf(const Shape& shape) { return shape.upper ? CblasUpper : CblasLower; }
inline CBLAS_DIAG diagonalOf(const Shape& shape) { return shape.unitDiagonal ? CblasUnit : CblasNonUnit; }

template <class T>
T* dataOf(const Matrix& matrix, int64_t member = 0) {
  return Member<T>(matrix, member).data();
}

// BLAS names a vector by its lowest address, whichever way it runs.
template <class T>
T* lowestOf(const Vector& vector, int64_t n, int64_t member = 0) {
  return dataOf<T>(vector.ld < 0 ? vector.from(0, n - 1) : vector, member);
}

// C = alpha A B + beta C.
template <class T>
void multiply(int64_t m, int64_t n, int64_t k, const Scalar& alpha, const Matrix& a, const Matrix& b,
              const Scalar& beta, const Matrix& c, int64_t member = 0) {
  if (m == 0 || n == 0) return;
  // OpenBLAS's kernels for small matrices would read A and B regardless.
  if (isZero(valueOf<T>(alpha))) k = 0;
  HEDDLE_BLAS(gemm)(CblasColMajor, operationOf(a), operationOf(b), m, n, k, Factor<T>(alpha),
                    k ? dataOf<T>(a, member) : nullptr, a.ld, k ? dataOf<T>(b, member) : nullptr, b.ld,
                    Factor<T>(beta), dataOf<T>(c, member), c.ld);
}

}  // namespace heddle::blas::cpu
