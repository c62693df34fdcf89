// Products and updates of a plain matrix are shared out by rows or columns. The other shapes are one part.
#include "blas/cpu/openblas.h"
#include "blas/cpu/work.h"

namespace heddle::blas::cpu {
namespace {

// BLAS has no complex symmetric routines at this level.
bool hasRoutine(const Matrix& a, const Shape& shape) {
  return isBlasType(a.type) && !(isComplex(a.type) && shape.kind == Shape::Kind::Symmetric);
}

template <class T>
void multiplyRows(const MatrixVector& p, int64_t member, Span rows) {
  using enum Shape::Storage;
  const Shape& shape = p.shape;
  int m = rows.count, n = p.n, lda = p.a.ld, incx = p.x.ld, incy = p.y.ld;
  const T *a = dataOf<T>(p.a.from(rows.first, 0), member), *x = lowestOf<T>(p.x, n, member);
  T* y = lowestOf<T>(p.y.from(0, rows.first), m, member);
  Factor<T> alpha(p.alpha), beta(p.beta);
  auto order = CblasColMajor;
  auto uplo = triangleOf(shape);
  auto op = operationOf(p.a);
  auto diag = diagonalOf(shape);

  if (shape.kind == Shape::Kind::General) {
    if (p.a.transposed) std::swap(m, n);
    if (shape.storage == Full)
      return HEDDLE_BLAS(gemv)(order, op, m, n, alpha, a, lda, x, incx, beta, y, incy);
    return HEDDLE_BLAS(gbmv)(order, op, m, n, shape.below, shape.above, alpha, a, lda, x, incx, beta, y,
                             incy);
  }
  int k = shape.above + shape.below;
  if (shape.kind == Shape::Kind::Triangular) switch (shape.storage) {
      case Full: return HEDDLE_BLAS(trmv)(order, uplo, op, diag, n, a, lda, y, incy);
      case Banded: return HEDDLE_BLAS(tbmv)(order, uplo, op, diag, n, k, a, lda, y, incy);
      case Packed: return HEDDLE_BLAS(tpmv)(order, uplo, op, diag, n, a, y, incy);
    }
  switch (shape.storage) {
    case Full: return HEDDLE_BLAS_PAIR(symv, hemv)(order, uplo, n, alpha, a, lda, x, incx, beta, y, incy);
    case Banded:
      return HEDDLE_BLAS_PAIR(sbmv, hbmv)(order, uplo, n, k, alpha, a, lda, x, incx, beta, y, incy);
    case Packed: return HEDDLE_BLAS_PAIR(spmv, hpmv)(order, uplo, n, alpha, a, x, incx, beta, y, incy);
  }
}

template <class T>
void updateColumns(const RankUpdate& p, Span columns) {
  int n = columns.count, lda = p.a.ld, incx = p.x.ld, incy = p.y.ld;
  const T *x = lowestOf<T>(p.x, p.m), *y = lowestOf<T>(p.y.from(0, columns.first), n);
  T* a = dataOf<T>(p.a.from(0, columns.first));
  Factor<T> alpha(p.alpha);
  auto order = CblasColMajor;
  auto uplo = triangleOf(p.shape);
  bool packed = p.shape.storage == Shape::Storage::Packed;

  if (p.shape.isPlain())
    (p.y.conjugated ? HEDDLE_BLAS_PAIR(ger, gerc) : HEDDLE_BLAS_PAIR(ger, geru))(order, p.m, n, alpha, x,
                                                                                 incx, y, incy, a, lda);
  else if (p.twoSided && packed)
    HEDDLE_BLAS_PAIR(spr2, hpr2)(order, uplo, n, alpha, x, incx, y, incy, a);
  else if (p.twoSided)
    HEDDLE_BLAS_PAIR(syr2, her2)(order, uplo, n, alpha, x, incx, y, incy, a, lda);
  else if (packed)
    HEDDLE_BLAS_PAIR(spr, hpr)(order, uplo, n, alpha, x, incx, a);
  else
    HEDDLE_BLAS_PAIR(syr, her)(order, uplo, n, alpha, x, incx, a, lda);
}

}  // namespace

bool run(const MatrixVector& p, const Queue& queue) {
  if (!hasRoutine(p.a, p.shape) || !p.x.data || !fitBlas({p.m, p.n, p.a.ld, p.x.ld, p.y.ld})) return false;
  Footprint footprint(p.batchCount);
  if (!p.alpha.is(0))
    footprint.add(Footprint::Read, p.a, p.m, p.n, p.shape).add(Footprint::Read, p.x, 1, p.n);
  footprint.add({p.alpha, p.beta}).add(Footprint::scaledBy(p.beta), p.y, 1, p.m);
  Division division(p.shape.isPlain() ? Division::kStreamed / 2 * p.m * p.n : 0, p.batchCount);
  return footprint.launch(queue, division.parts(), [=](size_t part) {
    Span members = division.membersOf(part), rows = division.share(p.m, part);
    for (int64_t member = members.first; member < members.end() && rows.count > 0; ++member)
      withBlasType(p.a.type, [&]<class T> { multiplyRows<T>(p, member, rows); });
  });
}

bool run(const RankUpdate& p, const Queue& queue) {
  if (!hasRoutine(p.a, p.shape) || !fitBlas({p.m, p.n, p.a.ld, p.x.ld, p.y.ld})) return false;
  Footprint footprint;
  footprint.add({p.alpha}).add(Footprint::Read, p.x, 1, p.m).add(Footprint::Read, p.y, 1, p.n);
  footprint.add(Footprint::Update, p.a, p.m, p.n, p.shape);
  Division division(p.shape.isPlain() ? Division::kStreamed * p.m * p.n : 0);
  return footprint.launch(queue, division.parts(), [=](size_t part) {
    if (Span columns = division.share(p.n, part); columns.count > 0)
      withBlasType(p.a.type, [&]<class T> { updateColumns<T>(p, columns); });
  });
}

}  // namespace heddle::blas::cpu
