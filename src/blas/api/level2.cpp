#include "blas/api/arguments.h"

namespace heddle::blas::routines {
namespace {

using Kind = Shape::Kind;

Vector movingVectorOf(Data data, const char* name, int64_t n, int64_t increment, int64_t batchStride = 0) {
  require(increment != 0, "`inc{}` is 0", name);
  return vectorOf(data, n, increment, batchStride);
}

// A matrix as the caller stores it.
struct Stored {
  Data data;
  int64_t ld;
  Shape shape;
  int64_t batchStride = 0;

  // The operand is `rows` by `columns`.
  Matrix operand(int64_t rows, int64_t columns, cublasOperation_t trans = CUBLAS_OP_N) const {
    checkOperation(trans, "trans");
    if (shape.storage == Shape::Storage::Full)
      return matrixOf(data, 'A', rows, columns, ld, trans, batchStride);
    int64_t diagonals = shape.storage == Shape::Storage::Banded ? shape.below + shape.above + 1 : 1;
    require(ld >= diagonals, "`lda` is {}, but the band has {} diagonals", ld, diagonals);
    checkSpan("A", trans == CUBLAS_OP_N ? columns : rows, ld, diagonals, bytesOf(data.type));
    return matrixOf(data, 'A', 0, 0, ld, trans);
  }
};

Stored bandOf(Data A, int64_t lda, Shape triangle, int64_t k) {
  checkSizes({{k, "k"}});
  triangle.storage = Shape::Storage::Banded;
  (triangle.upper ? triangle.above : triangle.below) = k;
  return {A, lda, triangle};
}

Stored packedOf(Data AP, const Shape& triangle, int64_t n) { return {AP, 1, packed(triangle, n)}; }

// y = alpha A x + beta y.

void multiplyVector(const Call& call, cublasOperation_t trans, int64_t m, int64_t n, Data alpha,
                    const Stored& A, Data x, int64_t incx, Data beta, Data y, int64_t incy,
                    int64_t stridex = 0, int64_t stridey = 0, int64_t batchCount = 1) {
  if (!checkSizes({{n, "n"}, {m, "m"}, {batchCount, "batchCount"}})) return;
  if (trans != CUBLAS_OP_N) std::swap(m, n);
  MatrixVector p{m,
                 n,
                 batchCount,
                 A.operand(m, n, trans),
                 A.shape,
                 movingVectorOf(x, "x", n, incx, stridex),
                 movingVectorOf(y, "y", m, incy, stridey)};
  checkBatch(p.a, "the batch of A", batchCount), checkBatch(p.x, "the batch of x", batchCount),
      checkBatch(p.y, "the batch of y", batchCount);
  p.alpha = call.scalar(alpha, "alpha");
  p.beta = call.scalar(beta, "beta");
  if (p.alpha.is(0) && p.beta.is(1)) return;
  if (!p.alpha.is(0)) needs(p.a, "A"), needs(p.x, "x");
  needs(p.y, "y");
  submit(p, call);
}

void gemvStridedBatched(const Call& call, cublasOperation_t trans, int64_t m, int64_t n, Data alpha, Data A,
                        int64_t lda, int64_t strideA, Data x, int64_t incx, int64_t stridex, Data beta,
                        Data y, int64_t incy, int64_t stridey, int64_t batchCount) {
  multiplyVector(call, trans, m, n, alpha, {A, lda, {}, strideA}, x, incx, beta, y, incy, stridex, stridey,
                 batchCount);
}

void gemvBatched(const Call& call, cublasOperation_t trans, int64_t m, int64_t n, Data alpha, Data A,
                 int64_t lda, Data x, int64_t incx, Data beta, Data y, int64_t incy, int64_t batchCount) {
  multiplyVector(call, trans, m, n, alpha, {A, lda}, x, incx, beta, y, incy, 0, 0, batchCount);
}

void gemv(const Call& call, cublasOperation_t trans, int64_t m, int64_t n, Data alpha, Data A, int64_t lda,
          Data x, int64_t incx, Data beta, Data y, int64_t incy) {
  multiplyVector(call, trans, m, n, alpha, {A, lda}, x, incx, beta, y, incy);
}

void gbmv(const Call& call, cublasOperation_t trans, int64_t m, int64_t n, int64_t kl, int64_t ku, Data alpha,
          Data A, int64_t lda, Data x, int64_t incx, Data beta, Data y, int64_t incy) {
  checkSizes({{kl, "kl"}, {ku, "ku"}});
  Shape band{.storage = Shape::Storage::Banded, .below = kl, .above = ku};
  multiplyVector(call, trans, m, n, alpha, {A, lda, band}, x, incx, beta, y, incy);
}

template <Kind kKind>
void multiplyFull(const Call& call, cublasFillMode_t uplo, int64_t n, Data alpha, Data A, int64_t lda, Data x,
                  int64_t incx, Data beta, Data y, int64_t incy) {
  multiplyVector(call, CUBLAS_OP_N, n, n, alpha, {A, lda, triangleOf(kKind, uplo)}, x, incx, beta, y, incy);
}

template <Kind kKind>
void multiplyBanded(const Call& call, cublasFillMode_t uplo, int64_t n, int64_t k, Data alpha, Data A,
                    int64_t lda, Data x, int64_t incx, Data beta, Data y, int64_t incy) {
  multiplyVector(call, CUBLAS_OP_N, n, n, alpha, bandOf(A, lda, triangleOf(kKind, uplo), k), x, incx, beta, y,
                 incy);
}

template <Kind kKind>
void multiplyPacked(const Call& call, cublasFillMode_t uplo, int64_t n, Data alpha, Data AP, Data x,
                    int64_t incx, Data beta, Data y, int64_t incy) {
  multiplyVector(call, CUBLAS_OP_N, n, n, alpha, packedOf(AP, triangleOf(kKind, uplo), n), x, incx, beta, y,
                 incy);
}

constexpr auto symv = multiplyFull<Kind::Symmetric>, hemv = multiplyFull<Kind::Hermitian>;
constexpr auto sbmv = multiplyBanded<Kind::Symmetric>, hbmv = multiplyBanded<Kind::Hermitian>;
constexpr auto spmv = multiplyPacked<Kind::Symmetric>, hpmv = multiplyPacked<Kind::Hermitian>;

// x = A x, or the inverse of A times x.

enum class Triangle { Multiply, Divide };

void applyTriangle(const Call& call, Triangle action, cublasOperation_t trans, int64_t n, const Stored& A,
                   Data x, int64_t incx) {
  bool any = checkSizes({{n, "n"}});
  Matrix a = A.operand(n, n, trans);
  Vector vector = movingVectorOf(x, "x", n, incx);
  if (!any) return;
  needs(a, "A"), needs(vector, "x");
  if (action == Triangle::Multiply)
    submit(MatrixVector{n, n, 1, a, A.shape, vector, vector}, call);
  else
    submit(Solve{n, 1, 1, a, A.shape, vector.transpose()}, call);
}

template <Triangle kAction>
void applyFull(const Call& call, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag,
               int64_t n, Data A, int64_t lda, Data x, int64_t incx) {
  applyTriangle(call, kAction, trans, n, {A, lda, triangleOf(Kind::Triangular, uplo, diag)}, x, incx);
}

template <Triangle kAction>
void applyBanded(const Call& call, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag,
                 int64_t n, int64_t k, Data A, int64_t lda, Data x, int64_t incx) {
  applyTriangle(call, kAction, trans, n, bandOf(A, lda, triangleOf(Kind::Triangular, uplo, diag), k), x,
                incx);
}

template <Triangle kAction>
void applyPacked(const Call& call, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag,
                 int64_t n, Data AP, Data x, int64_t incx) {
  applyTriangle(call, kAction, trans, n, packedOf(AP, triangleOf(Kind::Triangular, uplo, diag), n), x, incx);
}

constexpr auto trmv = applyFull<Triangle::Multiply>, trsv = applyFull<Triangle::Divide>;
constexpr auto tbmv = applyBanded<Triangle::Multiply>, tbsv = applyBanded<Triangle::Divide>;
constexpr auto tpmv = applyPacked<Triangle::Multiply>, tpsv = applyPacked<Triangle::Divide>;

// A += alpha x y'.

void addOuterProduct(const Call& call, int64_t m, int64_t n, Data alpha, Data x, int64_t incx, Data y,
                     int64_t incy, const Stored& A, bool conjugated, bool twoSided) {
  bool any = checkSizes({{n, "n"}, {m, "m"}});
  RankUpdate p{
      m,  n,       A.operand(m, n), A.shape, movingVectorOf(x, "x", m, incx), movingVectorOf(y, "y", n, incy),
      {}, twoSided};
  if (!any) return;
  p.alpha = call.scalar(alpha, "alpha");
  if (p.alpha.is(0)) return;
  needs(p.x, "x"), needs(p.y, "y"), needs(p.a, "A");
  p.y.conjugated = conjugated;
  submit(p, call);
}

template <bool kConjugated>
void updateGeneral(const Call& call, int64_t m, int64_t n, Data alpha, Data x, int64_t incx, Data y,
                   int64_t incy, Data A, int64_t lda) {
  addOuterProduct(call, m, n, alpha, x, incx, y, incy, {A, lda}, kConjugated, false);
}

template <Kind kKind>
struct Updates {
  static constexpr bool kHermitian = kKind == Kind::Hermitian;

  static void full(const Call& call, cublasFillMode_t uplo, int64_t n, Data alpha, Data x, int64_t incx,
                   Data A, int64_t lda) {
    addOuterProduct(call, n, n, alpha, x, incx, x, incx, {A, lda, triangleOf(kKind, uplo)}, kHermitian,
                    false);
  }

  static void packed(const Call& call, cublasFillMode_t uplo, int64_t n, Data alpha, Data x, int64_t incx,
                     Data AP) {
    addOuterProduct(call, n, n, alpha, x, incx, x, incx, packedOf(AP, triangleOf(kKind, uplo), n), kHermitian,
                    false);
  }

  static void fullByTwo(const Call& call, cublasFillMode_t uplo, int64_t n, Data alpha, Data x, int64_t incx,
                        Data y, int64_t incy, Data A, int64_t lda) {
    addOuterProduct(call, n, n, alpha, x, incx, y, incy, {A, lda, triangleOf(kKind, uplo)}, kHermitian, true);
  }

  static void packedByTwo(const Call& call, cublasFillMode_t uplo, int64_t n, Data alpha, Data x,
                          int64_t incx, Data y, int64_t incy, Data AP) {
    addOuterProduct(call, n, n, alpha, x, incx, y, incy, packedOf(AP, triangleOf(kKind, uplo), n), kHermitian,
                    true);
  }
};

using Symmetric = Updates<Kind::Symmetric>;
using Hermitian = Updates<Kind::Hermitian>;
constexpr auto ger = updateGeneral<false>, geru = ger, gerc = updateGeneral<true>;
constexpr auto syr = Symmetric::full, her = Hermitian::full;
constexpr auto spr = Symmetric::packed, hpr = Hermitian::packed;
constexpr auto syr2 = Symmetric::fullByTwo, her2 = Hermitian::fullByTwo;
constexpr auto spr2 = Symmetric::packedByTwo, hpr2 = Hermitian::packedByTwo;

}  // namespace
}  // namespace heddle::blas::routines

#define __HEDDLE_TABLE "level2_routines.inc"
#include "blas/api/define_routines.inc"
