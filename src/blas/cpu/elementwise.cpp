// geam and its kin. BLAS has no such routines, and as kernels they would be all gathers.
#include <algorithm>

#include "blas/cpu/work.h"
#include "blas/elements.h"

namespace heddle::blas::cpu {
namespace {

// A block of a transposed operand stays in the cache while it is turned.
constexpr int64_t kBlockRows = 128, kBlockColumns = 16;

template <class T>
using Block = WideOf<T>[kBlockColumns][kBlockRows];

template <class T>
void addTerm(Block<T>& sums, const Scalar& scalar, const Matrix& matrix, const Shape& shape, int64_t member,
             Span rows, Span columns) {
  using W = WideOf<T>;
  W factor = valueOf<W>(scalar);
  if (isZero(factor)) return;

  Member<T> source(matrix, member);
  auto add = [&](int64_t i, int64_t j, W value) { sums[j][i] = sums[j][i] + scaled(factor, value); };
  if (matrix.transposed && shape.isPlain()) {
    for (int64_t i = 0; i < rows.count; ++i)
      for (int64_t j = 0; j < columns.count; ++j) add(i, j, source(rows.first + i, columns.first + j));
    return;
  }
  for (int64_t j = 0; j < columns.count; ++j)
    for (int64_t i = 0, column = columns.first + j; i < rows.count; ++i)
      add(i, j, shape.isPlain() ? source(rows.first + i, column) : source(rows.first + i, column, shape));
}

template <class T>
void addBlock(const MatrixSum& p, int64_t member, Span rows, Span columns) {
  Block<T> sums;
  for (int64_t j = 0; j < columns.count; ++j) std::fill_n(sums[j], rows.count, WideOf<T>{});
  addTerm<T>(sums, p.alpha, p.a, p.aShape, member, rows, columns);
  addTerm<T>(sums, p.beta, p.b, {}, member, rows, columns);
  Member<T> c(p.c, member);
  for (int64_t j = 0; j < columns.count; ++j) {
    int64_t column = columns.first + j;
    if (p.cShape.isPlain())
      std::copy_n(sums[j], rows.count, &c.at(rows.first, column));
    else
      for (int64_t row = rows.first; row < rows.end(); ++row)
        if (p.cShape.holds(row, column)) c.set(row, column, p.cShape, sums[j][row - rows.first]);
  }
}

}  // namespace

bool run(const MatrixSum& p, const Queue& queue) {
  Footprint footprint(p.batchCount);
  if (!p.alpha.is(0)) footprint.add(Footprint::Read, p.a, p.m, p.n, p.aShape);
  if (!p.beta.is(0)) footprint.add(Footprint::Read, p.b, p.m, p.n, p.cShape);
  footprint.add({p.alpha, p.beta}).add(Footprint::Write, p.c, p.m, p.n, p.cShape);
  Division division(Division::kStreamed * p.m * p.n, p.batchCount);
  auto addBlockOfType = withFloatType(p.c.type, []<class T> { return addBlock<T>; });
  return footprint.launch(queue, division.parts(), [=](size_t part) {
    Span members = division.membersOf(part), columns = division.share(p.n, part);
    for (int64_t member = members.first; member < members.end(); ++member)
      for (int64_t left = columns.first; left < columns.end(); left += kBlockColumns)
        for (int64_t top = 0; top < p.m; top += kBlockRows)
          addBlockOfType(p, member, {top, std::min(kBlockRows, p.m - top)},
                         {left, std::min(kBlockColumns, columns.end() - left)});
  });
}

bool run(const DiagonalProduct& p, const Queue& queue) {
  Footprint footprint;
  footprint.add(Footprint::Read, p.a, p.m, p.n).add(Footprint::Read, p.x, 1, p.left ? p.m : p.n);
  footprint.add(Footprint::Write, p.c, p.m, p.n);
  Division division(Division::kStreamed * p.m * p.n);
  return footprint.launch(queue, division.parts(), [=](size_t part) {
    Span columns = division.share(p.n, part);
    withBlasType(p.c.type, [&]<class T> {
      Member<T> a(p.a), x(p.x), c(p.c);
      for (int64_t column = columns.first; column < columns.end(); ++column)
        for (int64_t row = 0; row < p.m; ++row)
          c.at(row, column) = a(row, column) * x(0, p.left ? row : column);
    });
  });
}

}  // namespace heddle::blas::cpu
