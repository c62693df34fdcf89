#include <optional>

#include "blas/api/arguments.h"

namespace heddle::blas::routines {
namespace {

using MaybeStream = std::optional<cudaStream_t>;

// Without a stream, it waits for the copy. Distances are in elements.
template <cudaMemcpyKind kDirection>
void copyColumns(int64_t rows, int64_t columns, int64_t bytes, const void* from, int64_t fromLd, void* to,
                 int64_t toLd, MaybeStream stream) {
  require(bytes > 0, "`elemSize` is {}, but must be positive", bytes);
  if (rows == 0 || columns == 0) return;
  checkSpan("the source", columns, fromLd, rows, bytes);
  checkSpan("the destination", columns, toLd, rows, bytes);
  cudaError_t error = cudaSuccess;
  if (columns == 1 || (fromLd == rows && toLd == rows))
    error = stream ? cudaMemcpyAsync(to, from, rows * columns * bytes, kDirection, *stream)
                   : cudaMemcpy(to, from, rows * columns * bytes, kDirection);
  else
    error = stream ? cudaMemcpy2DAsync(to, toLd * bytes, from, fromLd * bytes, rows * bytes, columns,
                                       kDirection, *stream)
                   : cudaMemcpy2D(to, toLd * bytes, from, fromLd * bytes, rows * bytes, columns, kDirection);
  if (error != cudaSuccess)
    throw ApiError<cublasStatus_t>(CUBLAS_STATUS_MAPPING_ERROR, "the copy failed: {}",
                                   cudaGetErrorString(error));
}

template <cudaMemcpyKind kDirection>
constexpr auto copyVector = [](int64_t n, int64_t elemSize, const void* x, int64_t incx, void* y,
                               int64_t incy, MaybeStream stream = {}) {
  checkSizes({{n, "n"}});
  require(incx > 0 && incy > 0, "`incx` is {} and `incy` is {}, but both must be positive", incx, incy);
  copyColumns<kDirection>(1, n, elemSize, x, incx, y, incy, stream);
};

template <cudaMemcpyKind kDirection>
constexpr auto copyMatrix = [](int64_t rows, int64_t cols, int64_t elemSize, const void* A, int64_t lda,
                               void* B, int64_t ldb, MaybeStream stream = {}) {
  checkSizes({{rows, "rows"}, {cols, "cols"}});
  require(lda > 0 && ldb > 0, "`lda` is {} and `ldb` is {}, but both must be positive", lda, ldb);
  copyColumns<kDirection>(rows, cols, elemSize, A, lda, B, ldb, stream);
};

constexpr auto setVector = copyVector<cudaMemcpyHostToDevice>, setVectorAsync = setVector;
constexpr auto getVector = copyVector<cudaMemcpyDeviceToHost>, getVectorAsync = getVector;
constexpr auto setMatrix = copyMatrix<cudaMemcpyHostToDevice>, setMatrixAsync = setMatrix;
constexpr auto getMatrix = copyMatrix<cudaMemcpyDeviceToHost>, getMatrixAsync = getMatrix;

}  // namespace
}  // namespace heddle::blas::routines

#define __HEDDLE_TABLE "transfers_routines.inc"
#include "blas/api/define_routines.inc"
