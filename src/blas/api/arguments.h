// Checks the caller's arguments, and makes operands of them. Messages use the names in NVIDIA's manual.
#pragma once

#include "blas/api/call.h"

namespace heddle::blas {

struct Size {
  int64_t value;
  const char* name;
};

// None may be negative or absurd. Returns whether all are positive.
bool checkSizes(std::initializer_list<Size> sizes);

// For `runs` of elements, each `distance` elements after the one before.
void checkSpan(std::string_view name, int64_t runs, int64_t distance, int64_t runLength,
               int64_t elementBytes);
void checkBatch(const Matrix& operand, const char* name, int64_t batchCount);
void checkOperation(cublasOperation_t operation, const char* name);
bool isLeft(cublasSideMode_t side);

// The operand, `operation` of what is stored, is `rows` by `columns`. `name` is a capital letter.
Matrix matrixOf(Data data, char name, int64_t rows, int64_t columns, int64_t ld,
                cublasOperation_t operation = CUBLAS_OP_N, int64_t batchStride = 0);

// A negative increment runs from the highest address down.
Vector vectorOf(Data data, int64_t n, int64_t increment, int64_t batchStride = 0);

// A triangle is stored, whole or in part.
Shape triangleOf(Shape::Kind kind, cublasFillMode_t uplo, cublasDiagType_t diag = CUBLAS_DIAG_NON_UNIT);
Shape packed(Shape triangle, int64_t order);

// For an operand that the work will touch.
void needs(const Matrix& operand, const char* name);

// What NVIDIA's library refuses too.
void requireTypes(bool supported, std::initializer_list<cudaDataType> types);
std::string nameOf(cudaDataType type);

// The type of alpha and beta, and the precision, for A and B of type `input` and a result of type `output`.
// `given` may also be a cudaDataType, as it was before CUDA 11.
struct Arithmetic {
  Compute compute;
  cudaDataType scaleType;
};
Arithmetic arithmeticOf(int given, cudaDataType input, cudaDataType output, cublasMath_t mode);

// One of A, B and C.
struct Batch {
  Data data;
  int64_t ld, stride = 0;
};

// `group` is which element of alpha and beta to take.
GemmProblem describeGemm(const Call& call, cublasOperation_t transa, cublasOperation_t transb, int64_t m,
                         int64_t n, int64_t k, const void* alpha, const Batch& A, const Batch& B,
                         const void* beta, const Batch& C, int64_t batchCount, int computeType,
                         int64_t group = 0);

}  // namespace heddle::blas
