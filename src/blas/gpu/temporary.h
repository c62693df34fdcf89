#pragma once

#include "blas/problems.h"
#include "library/scratch.h"
#include "support/rounding.h"

namespace heddle::blas::gpu {

// A dense matrix in scratch memory.
class Temporary {
 public:
  // Columns are padded to 16 bytes, which the fastest kernels need.
  Temporary(int64_t rows, int64_t columns, cudaDataType type, const Queue& queue)
      : ld_(roundUp<int64_t>(rows, 4)), type_(type), scratch_(ld_ * columns * bytesOf(type), queue.stream) {}

  operator Matrix() const { return {scratch_.data(), type_, ld_}; }

 private:
  int64_t ld_;
  cudaDataType type_;
  library::Scratch scratch_;
};

}  // namespace heddle::blas::gpu
