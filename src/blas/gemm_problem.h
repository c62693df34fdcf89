// What every form of GEMM, cuBLASLt's included, comes down to. For each member of the batch:
//
//   D = activation(alpha A B + beta C + bias)         A is m by k, B is k by n, C and D are m by n
//
// The entry points have checked it. m, n and batchCount are positive, and k may be 0. If beta is zero, C is
// not read, and if alpha is, A and B are not: NaNs there must not reach D.
#pragma once

#include "blas/operands.h"

namespace heddle::blas {

// The least precision that the caller accepts in products and sums. More is always allowed.
enum class Compute {
  Half,
  Tf32,   // as Float, but the elements of float matrices may first be rounded to tf32
  Float,  // complex too, if the matrices are
  Double,
  Int32,
};

enum class Activation {
  None,
  Relu,
  Gelu,  // the tanh approximation
  // These multiply by the derivative, at the `aux` that a forward pass wrote.
  ReluGradient,
  GeluGradient,
};

// Only for real floating-point matrices.
struct Epilogue {
  Matrix bias;  // if it has data: m values, each added to a whole row (so `ld` is 0)
  Activation activation = Activation::None;
  // If it has data: m by n. Gelu writes its input there, in the matrix's type. Relu writes one bit for each
  // element, set if it is positive; the type is then CUDA_R_8I, and distances count bits.
  Matrix aux;

  constexpr bool isEmpty() const { return !bias.data && activation == Activation::None; }
};

// The types of A and B are the same, and those of C and D:
//
//   A, B         C, D               compute
//   half         half               Half, Float
//   bfloat16     bfloat16           Float
//   half, bfloat16, int8    float   Float
//   float        float              Float, Tf32       and likewise complex float
//   double       double             Double            and likewise complex double
//   int8         int32, int8        Int32             the int8 result is scaled as a float, and saturates
struct GemmProblem {
  int64_t m = 0, n = 0, k = 0, batchCount = 1;
  Matrix a, b;
  Matrix c, d;  // neither transposed nor conjugated, and often the same. C has no data if beta is 0.
  Compute compute = Compute::Float;
  Scalar alpha{1}, beta{0};
  Epilogue epilogue;
};

}  // namespace heddle::blas
