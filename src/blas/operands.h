// The operands that every problem is described with. They are plain data, and go to kernels by value.
#pragma once

#include <library_types.h>

#include <cstdint>

namespace heddle::blas {

constexpr bool isComplex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }

constexpr cudaDataType realTypeOf(cudaDataType type) {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

// 0 for a type that no routine takes.
constexpr int bytesOf(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_32F:
    case CUDA_R_32I: return 4;
    case CUDA_R_64F:
    case CUDA_C_32F: return 8;
    case CUDA_C_64F: return 16;
    default: return 0;
  }
}

// A factor such as alpha: a value from the host, or one in device memory that is read when the work runs.
struct Scalar {
  double real = 0, imaginary = 0;
  const void* pointer = nullptr;
  cudaDataType type = CUDA_R_32F;  // of what `pointer` points at
  bool conjugated = false;         // likewise, and only if it is complex

  constexpr bool is(double value) const { return !pointer && real == value && imaginary == 0; }

  constexpr Scalar conjugate() const {
    return {real, -imaginary, pointer, type, isComplex(type) && !conjugated};
  }
};

// One matrix for each member of a batch, stored by columns. Distances are in elements.
struct Matrix {
  void* data = nullptr;
  cudaDataType type = CUDA_R_32F;
  int64_t ld = 0;           // from a stored column to the next
  int64_t batchStride = 0;  // from a member to the next
  // With `indirect`, `data` is an array in device memory of a pointer to each member, and `offset` is added
  // to each.
  bool indirect = false;
  int64_t offset = 0;
  // The operand is the transpose, or the conjugate, of what is stored. Only complex ones are conjugated.
  bool transposed = false, conjugated = false;

  // Of the operand's element, from the start of a member.
  constexpr int64_t indexOf(int64_t row, int64_t column) const {
    return transposed ? column + row * ld : row + column * ld;
  }

  // An indirect matrix's member can be found only by the work, as it runs.
  constexpr void* member(int64_t index) const {
    return indirect ? static_cast<char*>(static_cast<void* const*>(data)[index]) + offset * bytesOf(type)
                    : static_cast<char*>(data) + index * batchStride * bytesOf(type);
  }

  // The part of the operand that starts at this element.
  constexpr Matrix from(int64_t row, int64_t column) const {
    Matrix part = *this;
    if (indirect)
      part.offset += indexOf(row, column);
    else if (data)
      part.data = static_cast<char*>(data) + indexOf(row, column) * bytesOf(type);
    return part;
  }

  constexpr Matrix transpose(bool conjugate = false) const {
    Matrix result = *this;
    result.transposed = !transposed;
    result.conjugated = conjugated != (conjugate && isComplex(type));
    return result;
  }
};

// A matrix of one row, so `ld` is the increment. If that is negative, `data` is the highest element.
using Vector = Matrix;

// Which elements of a matrix are stored, and what the others are. Its rows and columns are the stored ones.
struct Shape {
  enum class Kind { General, Symmetric, Hermitian, Triangular };
  enum class Storage { Full, Banded, Packed };
  static constexpr int64_t kAll = INT64_MAX / 4;

  Kind kind = Kind::General;
  Storage storage = Storage::Full;
  bool upper = false, unitDiagonal = false;
  int64_t below = kAll, above = kAll;  // how many diagonals are stored on each side of the main one
  int64_t order = 0;                   // of a packed matrix

  constexpr bool isPlain() const { return kind == Kind::General && storage == Storage::Full; }
  constexpr bool isMirrored() const { return kind == Kind::Symmetric || kind == Kind::Hermitian; }
  constexpr bool holds(int64_t row, int64_t column) const {
    return row - column <= below && column - row <= above;
  }

  // Of an element that it holds.
  constexpr int64_t indexOf(int64_t row, int64_t column, int64_t ld) const {
    if (storage == Storage::Packed) return row + column * (upper ? column + 1 : 2 * order - column - 1) / 2;
    return row + column * ld + (storage == Storage::Banded ? above - column : 0);
  }
};

}  // namespace heddle::blas
