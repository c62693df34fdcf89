// The state of a Reduction over some of its elements.
#pragma once

#include "blas/elements.h"
#include "blas/problems.h"

namespace heddle::blas {

// Zeros make an empty one.
template <class R>
struct Tally {
  using Kind = Reduction::Kind;

  // A norm sums the squares of small, middling and large elements apart, each scaled so as neither to
  // overflow nor to underflow (J. L. Blue, "A portable Fortran program to find the Euclidean norm of a
  // vector", 1978).
  static constexpr bool kSingle = sizeof(R) == 4;
  static constexpr R kSmall = kSingle ? 0x1p-63 : 0x1p-511, kSmallScale = kSingle ? 0x1p75 : 0x1p537;
  static constexpr R kLarge = kSingle ? 0x1p40 : 0x1p480, kLargeScale = kSingle ? 0x1p-84 : 0x1p-544;

  // A sum's real and imaginary parts; or a norm's three sums; or the best rank so far, and where it was.
  R first, second, third;
  int64_t position;  // from 1

  HEDDLE_ANYWHERE void addSquare(R value) {
    R size = std::fabs(value);
    R scaled = size * (size < kSmall   ? kSmallScale
                       : size > kLarge ? kLargeScale
                                       : 1),
      square = scaled * scaled;
    first += size < kSmall ? square : 0;
    second += size < kSmall || size > kLarge ? 0 : square;
    third += size > kLarge ? square : 0;
  }

  // For a dot product, `value` is the product of two elements. Indexes must come in increasing order.
  template <class W>
  HEDDLE_ANYWHERE void add(Kind kind, W value, int64_t index) {
    if (kind == Kind::Dot) {
      first += realPart(value);
      second += imaginaryPart(value);
    } else if (kind == Kind::SumOfSizes) {
      first += sizeOf(value);
    } else if (kind == Kind::Norm) {
      addSquare(realPart(value));
      if (kIsComplex<W>) addSquare(imaginaryPart(value));
    } else {
      // A NaN ranks lowest.
      R rank = std::fmax(kind == Kind::IndexOfLargest ? sizeOf(value) : -sizeOf(value), R(-INFINITY));
      if (position == 0 || rank > first) {
        first = rank;
        position = index + 1;
      }
    }
  }

  HEDDLE_ANYWHERE void merge(const Tally& other) {
    if (position == 0 && other.position == 0)
      *this = {first + other.first, second + other.second, third + other.third, 0};
    else if (other.position != 0 &&
             (position == 0 || other.first > first || (other.first == first && other.position < position)))
      *this = other;
  }

  HEDDLE_ANYWHERE void write(const Reduction& problem) const {
    if (problem.resultType == CUDA_R_32I)
      *static_cast<int32_t*>(problem.result) = position;
    else if (problem.resultType == CUDA_R_64I)
      *static_cast<int64_t*>(problem.result) = position;
    else if (isComplex(problem.resultType))
      store(problem.result, problem.resultType, 0, Complex<R>{first, second});
    else
      store(problem.result, problem.resultType, 0, problem.kind == Kind::Norm ? norm() : first);
  }

  HEDDLE_ANYWHERE R norm() const {
    if (third > 0) return std::sqrt(third + second * kLargeScale * kLargeScale) / kLargeScale;
    if (!(second < 1)) return std::sqrt(second);
    constexpr R kLift = 1 / kSmall, kRest = kLift / kSmallScale;
    return second == 0 ? std::sqrt(first) / kSmallScale
                       : std::sqrt(second * kLift * kLift + first * kRest * kRest) / kLift;
  }
};

}  // namespace heddle::blas
