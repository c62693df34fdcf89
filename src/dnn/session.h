// What a handle holds: a stream, and cuBLAS for products of row-major matrices.
#pragma once

#include "dnn/tensor.h"

struct cublasContext;

namespace heddle::dnn {

struct Matrix {
  const void* data;
  bool transposed = false;
};

struct MatrixProduct {
  cudnnDataType_t type;
  int rows, columns, terms;
  Matrix left, right;  // packed
  void* output;
  Blend blend = {};
  bool allowsTf32 = false;
};

class Session {
 public:
  Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  void multiply(const MatrixProduct& product) const;

  cudaStream_t stream = nullptr;

 private:
  cublasContext* blas_ = nullptr;
};

}  // namespace heddle::dnn
