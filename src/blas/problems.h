// Every routine comes down to one of these problems, or to a few. The entry points have checked them, and no
// size is 0. An operand whose factor is zero is not read, and may have no data.
#pragma once

#include <driver_types.h>

#include <variant>

#include "blas/gemm_problem.h"

namespace heddle::blas {

// axpy and its kin: each pair of elements is changed by itself.
struct VectorMap {
  enum class Kind {
    Copy,  // y = x
    Swap,
    Scale,           // x = f0 x
    Axpy,            // y += f0 x
    Rotate,          // by the cosine f0 and the sine f1
    RotateModified,  // the factors are rotm's parameters
  };

  Kind kind;
  int64_t n;
  Vector x, y;
  Scalar factors[5];

  constexpr bool readsY() const { return kind != Kind::Copy && kind != Kind::Scale; }
  constexpr bool writesX() const { return kind != Kind::Copy && kind != Kind::Axpy; }
  constexpr bool writesY() const { return kind != Kind::Scale; }
};

// The size of a complex number is here the sum of the sizes of its parts.
struct Reduction {
  enum class Kind { Dot, Norm, SumOfSizes, IndexOfLargest, IndexOfSmallest };

  Kind kind;
  int64_t n;
  Vector x, y;
  void* result;  // in device memory. Indexes start at 1.
  cudaDataType resultType;
};

// rotg, with `operands` a, b, c and s; or rotmg, with d1, d2, x1, y1 and param.
struct Givens {
  bool modified;
  cudaDataType type;
  void* operands[5];
};

// y = alpha A x + beta y, where A is m by n. With no data, x is all ones, and y may be of another type.
// If A is triangular, x is y, alpha 1 and beta 0.
struct MatrixVector {
  int64_t m, n, batchCount;
  Matrix a;
  Shape shape;
  Vector x, y;
  Scalar alpha{1}, beta{0};
};

// A += alpha x y', where A is m by n and y' is y as a row, conjugated if it says so. With `twoSided`, A gains
// the transpose of that too, conjugated if A is Hermitian.
struct RankUpdate {
  int64_t m, n;
  Matrix a;
  Shape shape;
  Vector x, y;
  Scalar alpha;
  bool twoSided = false;
};

// C = alpha A + beta B, in the elements that C's shape holds. Only plain matrices come in batches.
struct MatrixSum {
  int64_t m, n, batchCount = 1;
  Matrix a, b, c;
  Shape aShape, cShape;
  Scalar alpha{1}, beta{0};
};

// C = diag(x) A if `left`, else A diag(x).
struct DiagonalProduct {
  int64_t m, n;
  bool left;
  Matrix a, c;
  Vector x;
};

// C = alpha A B + beta C if `left`, else alpha B A + beta C. C is m by n, and A square. If A is triangular,
// beta is 0 and B may be C.
struct ShapedProduct {
  int64_t m, n;
  bool left;
  Matrix a;
  Shape shape;
  Matrix b, c;
  Scalar alpha, beta;
};

// A triangle of C = alpha A B' + beta C, where A and B are n by k, and B' is the transpose, conjugated if C
// is Hermitian. With `twoSided`, C gains the like transpose of that product too.
struct RankKUpdate {
  int64_t n, k;
  Matrix a, b, c;
  Shape shape;
  Scalar alpha, beta;
  bool twoSided;
};

// Solves A X = alpha B, and puts X in B's place. A is triangular, and B is m by n and may be transposed.
struct Solve {
  int64_t m, n, batchCount;
  Matrix a;
  Shape shape;
  Matrix b;
  Scalar alpha{1};
};

// LU in place, as LAPACK's getrf. Without `pivots`, no rows are swapped.
struct Factorization {
  int64_t n, batchCount;
  Matrix a;
  int* pivots;
  int* info;
};

// Swaps the rows of B, which is m by n, as a factorisation did or in the opposite order.
struct RowSwaps {
  int64_t m, n, batchCount;
  Matrix b;
  const int* pivots;
  bool backward;
};

// The start of an inversion: C becomes the identity, and `info` tells of the first zero on LU's diagonal.
struct InverseStart {
  int64_t n, batchCount;
  Matrix lu, c;
  int* info;
};

using AnyProblem =
    std::variant<GemmProblem, VectorMap, Reduction, Givens, MatrixVector, RankUpdate, MatrixSum,
                 DiagonalProduct, ShapedProduct, RankKUpdate, Solve, Factorization, RowSwaps, InverseStart>;

// Where the work of a call goes.
struct Queue {
  const char* name;  // of the entry point
  cudaStream_t stream;
};

// The CPU back end's one export. It returns false for a problem that BLAS has no routine for.
using HostSubmit = bool (*)(const AnyProblem&, const Queue&);

}  // namespace heddle::blas
