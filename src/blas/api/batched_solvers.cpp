#include "blas/api/arguments.h"
#include "library/scratch.h"

namespace heddle::blas::routines {
namespace {

// B becomes the inverse of the matrix that `lu` factorises, times B. `lu` may be transposed.
void solveFactorized(const Call& call, int64_t n, int64_t columns, int64_t batchCount, const Matrix& lu,
                     const int* pivots, const Matrix& b) {
  Shape lower = triangleOf(Shape::Kind::Triangular, CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_UNIT);
  Shape upper = triangleOf(Shape::Kind::Triangular, CUBLAS_FILL_MODE_UPPER);
  RowSwaps swaps{n, columns, batchCount, b, pivots, lu.transposed};
  if (pivots && !lu.transposed) submit(swaps, call);
  submit(Solve{n, columns, batchCount, lu, lu.transposed ? upper : lower, b}, call);
  submit(Solve{n, columns, batchCount, lu, lu.transposed ? lower : upper, b}, call);
  if (pivots && lu.transposed) submit(swaps, call);
}

void invertFactorized(const Call& call, int64_t n, int64_t batchCount, const Matrix& lu, const int* pivots,
                      const Matrix& c, int* info) {
  submit(InverseStart{n, batchCount, lu, c, info}, call);
  solveFactorized(call, n, n, batchCount, lu, pivots, c);
}

void getrfBatched(const Call& call, int64_t n, Data A, int64_t lda, int* pivots, int* info,
                  int64_t batchSize) {
  bool any = checkSizes({{n, "n"}, {batchSize, "batchSize"}});
  Matrix a = matrixOf(A, 'A', n, n, lda);
  if (!any) return;
  needs(a, "A");
  submit(Factorization{n, batchSize, a, pivots, info}, call);
}

// `info` is on the host, and is minus the position of a bad argument.
void getrsBatched(const Call& call, cublasOperation_t trans, int64_t n, int64_t nrhs, Data A, int64_t lda,
                  const int* pivots, Data B, int64_t ldb, int* info, int64_t batchSize) {
  int& fault = required(info, "info");
  fault = -1;
  checkOperation(trans, "trans");
  fault = n < 0 ? -2 : nrhs < 0 ? -3 : -10;
  bool any = checkSizes({{n, "n"}, {nrhs, "nrhs"}, {batchSize, "batchSize"}});
  fault = -5;
  Matrix lu = matrixOf(A, 'A', n, n, lda, trans);
  fault = -8;
  Matrix b = matrixOf(B, 'B', n, nrhs, ldb);
  fault = 0;
  if (!any) return;
  needs(lu, "A"), needs(b, "B");
  solveFactorized(call, n, nrhs, batchSize, lu, pivots, b);
}

void getriBatched(const Call& call, int64_t n, Data A, int64_t lda, const int* pivots, Data C, int64_t ldc,
                  int* info, int64_t batchSize) {
  bool any = checkSizes({{n, "n"}, {batchSize, "batchSize"}});
  Matrix lu = matrixOf(A, 'A', n, n, lda), c = matrixOf(C, 'C', n, n, ldc);
  if (!any) return;
  needs(lu, "A"), needs(c, "C");
  invertFactorized(call, n, batchSize, lu, pivots, c, &required(info, "info"));
}

void matinvBatched(const Call& call, int64_t n, Data A, int64_t lda, Data C, int64_t ldc, int* info,
                   int64_t batchSize) {
  bool any = checkSizes({{n, "n"}, {batchSize, "batchSize"}});
  require(n <= 32, "`n` is {}, but must be at most 32; use getrfBatched and getriBatched", n);
  Matrix a = matrixOf(A, 'A', n, n, lda), c = matrixOf(C, 'C', n, n, ldc);
  if (!any) return;
  needs(a, "A"), needs(c, "Ainv"), required(info, "info");
  library::Scratch copy(batchSize * n * n * bytesOf(a.type), call.stream),
      pivots(batchSize * n * sizeof(int), call.stream);
  Matrix lu{copy.data(), a.type, n, n * n};
  submit(MatrixSum{n, n, batchSize, a, {}, lu}, call);
  submit(Factorization{n, batchSize, lu, pivots.data<int>(), nullptr}, call);
  invertFactorized(call, n, batchSize, lu, pivots.data<int>(), c, info);
}

}  // namespace
}  // namespace heddle::blas::routines

#define __HEDDLE_TABLE "batched_solvers_routines.inc"
#include "blas/api/define_routines.inc"
