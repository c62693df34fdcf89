#include "blas/api/arguments.h"

namespace heddle::blas::routines {
namespace {

using Kind = Shape::Kind;

// What is left of a product that is zero: C = beta C, where the shape holds it.
void scaleOnly(const Call& call, int64_t m, int64_t n, const Scalar& beta, const Matrix& c,
               const Shape& shape = {}, int64_t batchCount = 1) {
  if (!beta.is(1)) submit(MatrixSum{m, n, batchCount, {}, c, c, {}, shape, {0}, beta}, call);
}

void multiplyShaped(const Call& call, cublasSideMode_t side, const Shape& shape, cublasOperation_t trans,
                    int64_t m, int64_t n, Data alpha, Data A, int64_t lda, Data B, int64_t ldb,
                    const Data* beta, Data C, int64_t ldc) {
  bool left = isLeft(side), any = checkSizes({{m, "m"}, {n, "n"}});
  checkOperation(trans, "trans");
  int64_t order = left ? m : n;
  ShapedProduct p{m,
                  n,
                  left,
                  matrixOf(A, 'A', order, order, lda, trans),
                  shape,
                  matrixOf(B, 'B', m, n, ldb),
                  matrixOf(C, 'C', m, n, ldc)};
  if (!any) return;
  p.alpha = call.scalar(alpha, "alpha");
  if (beta) p.beta = call.scalar(*beta, "beta");
  needs(p.c, "C");
  if (p.alpha.is(0)) return scaleOnly(call, m, n, p.beta, p.c);
  needs(p.a, "A"), needs(p.b, "B");
  submit(p, call);
}

template <Kind kKind>
void multiplyMirrored(const Call& call, cublasSideMode_t side, cublasFillMode_t uplo, int64_t m, int64_t n,
                      Data alpha, Data A, int64_t lda, Data B, int64_t ldb, Data beta, Data C, int64_t ldc) {
  multiplyShaped(call, side, triangleOf(kKind, uplo), CUBLAS_OP_N, m, n, alpha, A, lda, B, ldb, &beta, C,
                 ldc);
}

constexpr auto symm = multiplyMirrored<Kind::Symmetric>, hemm = multiplyMirrored<Kind::Hermitian>;

void trmm(const Call& call, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
          cublasDiagType_t diag, int64_t m, int64_t n, Data alpha, Data A, int64_t lda, Data B, int64_t ldb,
          Data C, int64_t ldc) {
  multiplyShaped(call, side, triangleOf(Kind::Triangular, uplo, diag), trans, m, n, alpha, A, lda, B, ldb,
                 nullptr, C, ldc);
}

template <Kind kKind, bool kTwoSided>
void updateByPair(const Call& call, cublasFillMode_t uplo, cublasOperation_t trans, int64_t n, int64_t k,
                  Data alpha, Data A, int64_t lda, Data B, int64_t ldb, Data beta, Data C, int64_t ldc) {
  Shape shape = triangleOf(kKind, uplo);
  checkOperation(trans, "trans");
  // NVIDIA's library takes either transposition to mean the one that the routine has.
  if (trans != CUBLAS_OP_N) trans = kKind == Kind::Hermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
  checkSizes({{n, "n"}, {k, "k"}});
  RankKUpdate p{n,
                k,
                matrixOf(A, 'A', n, k, lda, trans),
                matrixOf(B, 'B', n, k, ldb, trans),
                matrixOf(C, 'C', n, n, ldc),
                shape,
                {},
                {},
                kTwoSided};
  if (n == 0) return;
  p.alpha = call.scalar(alpha, "alpha");
  p.beta = call.scalar(beta, "beta");
  needs(p.c, "C");
  if (k == 0 || p.alpha.is(0)) return scaleOnly(call, n, n, p.beta, p.c, shape);
  needs(p.a, "A"), needs(p.b, "B");
  submit(p, call);
}

template <Kind kKind>
void updateByOne(const Call& call, cublasFillMode_t uplo, cublasOperation_t trans, int64_t n, int64_t k,
                 Data alpha, Data A, int64_t lda, Data beta, Data C, int64_t ldc) {
  updateByPair<kKind, false>(call, uplo, trans, n, k, alpha, A, lda, A, lda, beta, C, ldc);
}

constexpr auto syrk = updateByOne<Kind::Symmetric>, herk = updateByOne<Kind::Hermitian>;
constexpr auto syrkx = updateByPair<Kind::Symmetric, false>, herkx = updateByPair<Kind::Hermitian, false>;
constexpr auto syr2k = updateByPair<Kind::Symmetric, true>, her2k = updateByPair<Kind::Hermitian, true>;

void trsmBatched(const Call& call, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
                 cublasDiagType_t diag, int64_t m, int64_t n, Data alpha, Data A, int64_t lda, Data B,
                 int64_t ldb, int64_t batchCount) {
  bool left = isLeft(side), any = checkSizes({{m, "m"}, {n, "n"}, {batchCount, "batchCount"}});
  Shape shape = triangleOf(Kind::Triangular, uplo, diag);
  checkOperation(trans, "trans");
  int64_t order = left ? m : n;
  Matrix a = matrixOf(A, 'A', order, order, lda, trans), b = matrixOf(B, 'B', m, n, ldb);
  if (!any) return;
  Scalar factor = call.scalar(alpha, "alpha");
  needs(b, "B");
  if (factor.is(0)) return scaleOnly(call, m, n, factor, b, {}, batchCount);
  needs(a, "A");
  submit(left ? Solve{m, n, batchCount, a, shape, b, factor}
              : Solve{n, m, batchCount, a.transpose(), shape, b.transpose(), factor},
         call);
}

void trsm(const Call& call, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
          cublasDiagType_t diag, int64_t m, int64_t n, Data alpha, Data A, int64_t lda, Data B, int64_t ldb) {
  trsmBatched(call, side, uplo, trans, diag, m, n, alpha, A, lda, B, ldb, 1);
}

void geam(const Call& call, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
          Data alpha, Data A, int64_t lda, Data beta, Data B, int64_t ldb, Data C, int64_t ldc) {
  checkOperation(transa, "transa");
  checkOperation(transb, "transb");
  bool any = checkSizes({{m, "m"}, {n, "n"}});
  MatrixSum p{m,
              n,
              1,
              matrixOf(A, 'A', m, n, lda, transa),
              matrixOf(B, 'B', m, n, ldb, transb),
              matrixOf(C, 'C', m, n, ldc)};
  if (!any) return;
  p.alpha = call.scalar(alpha, "alpha");
  p.beta = call.scalar(beta, "beta");
  needs(p.c, "C");
  auto checkTerm = [&](const Matrix& term, const Scalar& factor, const char* name) {
    require(term.data != p.c.data || (!term.transposed && term.ld == ldc),
            "`{}` is C, so it must not be transposed, and must have the same leading dimension", name);
    if (!factor.pointer && !factor.is(0)) needs(term, name);
  };
  checkTerm(p.a, p.alpha, "A");
  checkTerm(p.b, p.beta, "B");
  submit(p, call);
}

void dgmm(const Call& call, cublasSideMode_t side, int64_t m, int64_t n, Data A, int64_t lda, Data x,
          int64_t incx, Data C, int64_t ldc) {
  bool left = isLeft(side), any = checkSizes({{m, "m"}, {n, "n"}});
  DiagonalProduct p{
      m, n, left, matrixOf(A, 'A', m, n, lda), matrixOf(C, 'C', m, n, ldc), vectorOf(x, left ? m : n, incx)};
  if (!any) return;
  needs(p.a, "A"), needs(p.x, "x"), needs(p.c, "C");
  submit(p, call);
}

void copyTriangle(const Call& call, cublasFillMode_t uplo, int64_t n, Data A, int64_t lda, Data AP,
                  bool packing) {
  Shape triangle = triangleOf(Kind::Triangular, uplo), tight = packed(triangle, n);
  bool any = checkSizes({{n, "n"}});
  Matrix full = matrixOf(A, 'A', n, n, lda), dense{AP.address, AP.type};
  if (!any) return;
  needs(full, "A"), needs(dense, "AP");
  submit(packing ? MatrixSum{n, n, 1, full, {}, dense, triangle, tight}
                 : MatrixSum{n, n, 1, dense, {}, full, tight, triangle},
         call);
}

void tpttr(const Call& call, cublasFillMode_t uplo, int64_t n, Data AP, Data A, int64_t lda) {
  copyTriangle(call, uplo, n, A, lda, AP, false);
}

void trttp(const Call& call, cublasFillMode_t uplo, int64_t n, Data A, int64_t lda, Data AP) {
  copyTriangle(call, uplo, n, A, lda, AP, true);
}

}  // namespace
}  // namespace heddle::blas::routines

#define __HEDDLE_TABLE "level3_routines.inc"
#include "blas/api/define_routines.inc"
