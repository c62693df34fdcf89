// Level 3 but for GEMM, and the solvers. Each part has some of the columns, or rows, that do not depend on
// each other.
#include <f77blas.h>

#include <algorithm>

#include "blas/cpu/openblas.h"
#include "blas/cpu/work.h"

namespace heddle::blas::cpu {
namespace {

// `span` is of columns if A is on the left, else of rows.
template <class T>
void multiplyShaped(const ShapedProduct& p, Span span) {
  auto side = p.left ? CblasLeft : CblasRight;
  int m = p.left ? p.m : span.count, n = p.left ? span.count : p.n;
  auto partOf = [&](const Matrix& matrix) {
    return dataOf<T>(p.left ? matrix.from(0, span.first) : matrix.from(span.first, 0));
  };
  T *a = dataOf<T>(p.a), *b = partOf(p.b), *c = partOf(p.c);
  Factor<T> alpha(p.alpha), beta(p.beta);
  if (p.shape.isMirrored())
    return (p.shape.kind == Shape::Kind::Hermitian ? HEDDLE_BLAS_PAIR(symm, hemm) : HEDDLE_BLAS(symm))(
        CblasColMajor, side, triangleOf(p.shape), m, n, alpha, a, p.a.ld, b, p.b.ld, beta, c, p.c.ld);
  for (int64_t column = 0; column < n && b != c; ++column)
    std::copy_n(b + column * p.b.ld, m, c + column * p.c.ld);
  HEDDLE_BLAS(trmm)(CblasColMajor, side, triangleOf(p.shape), operationOf(p.a), diagonalOf(p.shape), m, n,
                    alpha, a, p.a.ld, c, p.c.ld);
}

// Columns that hold an equal share of a triangle.
Span shareOfTriangle(const RankKUpdate& p, int64_t piece, int64_t pieces) {
  auto boundary = [&](int64_t index) -> int64_t {
    double before = 1.0 * index / pieces;
    return std::llround(p.n * (p.shape.upper ? std::sqrt(before) : 1 - std::sqrt(1 - before)));
  };
  return {boundary(piece), boundary(piece + 1) - boundary(piece)};
}

// The columns have a triangle on the diagonal, and a rectangle above or below it.
template <class T>
void updateTriangleColumns(const RankKUpdate& p, Span columns) {
  bool hermitian = p.shape.kind == Shape::Kind::Hermitian;
  Matrix a = p.a.from(columns.first, 0), b = p.b.from(columns.first, 0);
  T* c = dataOf<T>(p.c.from(columns.first, columns.first));
  Factor<T> alpha(p.alpha), beta(p.beta);
  auto uplo = triangleOf(p.shape);
  auto oneSided = [&](auto routine) {
    routine(CblasColMajor, uplo, operationOf(a), columns.count, p.k, alpha, dataOf<T>(a), a.ld, beta, c,
            p.c.ld);
  };
  auto twoSided = [&](auto routine) {
    routine(CblasColMajor, uplo, operationOf(a), columns.count, p.k, alpha, dataOf<T>(a), a.ld, dataOf<T>(b),
            b.ld, beta, c, p.c.ld);
  };
  if (p.twoSided)
    hermitian ? twoSided(HEDDLE_BLAS_PAIR(syr2k, her2k)) : twoSided(HEDDLE_BLAS(syr2k));
  else
    hermitian ? oneSided(HEDDLE_BLAS_PAIR(syrk, herk)) : oneSided(HEDDLE_BLAS(syrk));

  Span rows = p.shape.upper ? Span{0, columns.first} : Span{columns.end(), p.n - columns.end()};
  Matrix rectangle = p.c.from(rows.first, columns.first);
  multiply<T>(rows.count, columns.count, p.k, p.alpha, p.a.from(rows.first, 0), b.transpose(hermitian),
              p.beta, rectangle);
  if (p.twoSided)
    multiply<T>(rows.count, columns.count, p.k, hermitian ? p.alpha.conjugate() : p.alpha,
                p.b.from(rows.first, 0), a.transpose(hermitian), {1}, rectangle);
}

template <class T>
void solveColumns(const Solve& p, int64_t member, Span columns) {
  const T* a = dataOf<T>(p.a, member);
  auto order = CblasColMajor;
  auto uplo = triangleOf(p.shape);
  auto op = operationOf(p.a);
  auto diag = diagonalOf(p.shape);
  int m = p.m, n = columns.count, lda = p.a.ld, ldb = p.b.ld;

  if (p.n == 1 && p.b.transposed && p.alpha.is(1)) {
    T* x = lowestOf<T>(p.b.transpose(), m, member);
    switch (p.shape.storage) {
      case Shape::Storage::Full: return HEDDLE_BLAS(trsv)(order, uplo, op, diag, m, a, lda, x, ldb);
      case Shape::Storage::Packed: return HEDDLE_BLAS(tpsv)(order, uplo, op, diag, m, a, x, ldb);
      case Shape::Storage::Banded:
        return HEDDLE_BLAS(tbsv)(order, uplo, op, diag, m, p.shape.above + p.shape.below, a, lda, x, ldb);
    }
  }
  T* b = dataOf<T>(p.b.from(0, columns.first), member);
  Factor<T> alpha(p.alpha);
  if (p.b.transposed)
    HEDDLE_BLAS(trsm)(order, CblasRight, uplo, operationOf(p.a.transpose()), diag, n, m, alpha, a, lda, b,
                      ldb);
  else
    HEDDLE_BLAS(trsm)(order, CblasLeft, uplo, op, diag, m, n, alpha, a, lda, b, ldb);
}

}  // namespace

bool run(const ShapedProduct& p, const Queue& queue) {
  if (!fitBlas({p.m, p.n, p.a.ld, p.b.ld, p.c.ld})) return false;
  int64_t order = p.left ? p.m : p.n;
  Footprint footprint;
  footprint.add({p.alpha, p.beta}).add(Footprint::Read, p.a, order, order, p.shape);
  footprint.add(Footprint::Read, p.b, p.m, p.n).add(Footprint::scaledBy(p.beta), p.c, p.m, p.n);
  Division division(1.0 * p.m * p.n * order);
  return footprint.launch(queue, division.parts(), [=](size_t part) {
    if (Span span = division.share(p.left ? p.n : p.m, part); span.count > 0)
      withBlasType(p.c.type, [&]<class T> { multiplyShaped<T>(p, span); });
  });
}

bool run(const RankKUpdate& p, const Queue& queue) {
  // syrkx and herkx are not in BLAS.
  bool inBlas = p.twoSided || (p.a.data == p.b.data && p.a.ld == p.b.ld &&
                               (p.shape.kind != Shape::Kind::Hermitian || !isComplex(p.alpha.type)));
  if (!inBlas || !fitBlas({p.n, p.k, p.a.ld, p.b.ld, p.c.ld})) return false;
  Footprint footprint;
  footprint.add({p.alpha, p.beta}).add(Footprint::Read, p.a, p.n, p.k).add(Footprint::Read, p.b, p.n, p.k);
  footprint.add(Footprint::scaledBy(p.beta), p.c, p.n, p.n, p.shape);
  Division division(0.5 * p.n * p.n * p.k);
  return footprint.launch(queue, division.parts(), [=](size_t part) {
    if (Span columns = shareOfTriangle(p, part, division.parts()); columns.count > 0)
      withBlasType(p.c.type, [&]<class T> { updateTriangleColumns<T>(p, columns); });
  });
}

bool run(const Solve& p, const Queue& queue) {
  if (!fitBlas({p.m, p.n, p.a.ld, p.b.ld})) return false;
  Footprint footprint(p.batchCount);
  footprint.add({p.alpha}).add(Footprint::Read, p.a, p.m, p.m, p.shape).add(Footprint::Update, p.b, p.m, p.n);
  Division division(0.5 * p.m * p.m * p.n, p.batchCount);
  return footprint.launch(queue, division.parts(), [=](size_t part) {
    Span members = division.membersOf(part), columns = division.share(p.n, part);
    for (int64_t member = members.first; member < members.end() && columns.count > 0; ++member)
      withBlasType(p.a.type, [&]<class T> { solveColumns<T>(p, member, columns); });
  });
}

bool run(const Factorization& p, const Queue& queue) {
  if (!p.pivots) return false;
  Footprint footprint(p.batchCount);
  footprint.add(Footprint::Update, p.a, p.n, p.n).add(Footprint::Write, p.info, p.batchCount * sizeof(int));
  footprint.add(Footprint::Write, p.pivots, p.batchCount * p.n * sizeof(int));
  Division division(1.0 * p.n * p.n * (p.n + Division::kStreamed), p.batchCount);
  return footprint.launch(queue, division.parts(), [=](size_t part) {
    Span members = division.membersOf(part);
    for (int64_t member = members.first; member < members.end() && division.pieceOf(part) == 0; ++member) {
      int n = p.n, lda = p.a.ld, info = 0;
      withBlasType(p.a.type, [&]<class T> {
        pick<T>(sgetrf_, dgetrf_, cgetrf_, zgetrf_)(&n, &n, dataOf<RealOf<T>>(p.a, member), &lda,
                                                    p.pivots + member * n, &info);
      });
      if (p.info) p.info[member] = info;
    }
  });
}

}  // namespace heddle::blas::cpu
