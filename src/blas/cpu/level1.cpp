#include <algorithm>

#include "blas/cpu/openblas.h"
#include "blas/cpu/work.h"
#include "blas/tally.h"
#include "library/scratch.h"
#include "support/rounding.h"

namespace heddle::blas::cpu {
namespace {

template <class T>
void mapSpan(const VectorMap& p, Span span) {
  using enum VectorMap::Kind;
  int n = span.count, incx = p.x.ld, incy = p.y.ld;
  T *x = lowestOf<T>(p.x.from(0, span.first), n), *y = lowestOf<T>(p.y.from(0, span.first), n);
  Factor<T> factor(p.factors[0]);
  switch (p.kind) {
    case Copy: return HEDDLE_BLAS(copy)(n, x, incx, y, incy);
    case Swap: return HEDDLE_BLAS(swap)(n, x, incx, y, incy);
    case Axpy: return HEDDLE_BLAS(axpy)(n, factor, x, incx, y, incy);
    case Scale:
      if (!isZero(factor.value)) return HEDDLE_BLAS(scal)(n, factor, x, incx);
      // OpenBLAS would write zeros, and hide the NaNs that a GPU keeps.
      for (int64_t i = 0; i < n; ++i) x[i * incx] = factor.value * x[i * incx];
      return;
    case Rotate:
      return pick<T>(cblas_srot, cblas_drot, cblas_csrot, cblas_zdrot)(n, x, incx, y, incy, factor,
                                                                       Factor<T>(p.factors[1]));
    case RotateModified:
      if constexpr (!kIsComplex<T>) {
        T parameters[5];
        std::ranges::transform(p.factors, parameters, valueOf<T>);
        pick<T>(cblas_srotm, cblas_drotm, 0, 0)(n, x, incx, y, incy, parameters);
      }
  }
}

template <class T>
Tally<RealOf<T>> tallySpan(const Reduction& p, Span span) {
  using enum Reduction::Kind;
  int n = span.count, incx = p.x.ld, incy = p.y.ld;
  const T *x = lowestOf<T>(p.x.from(0, span.first), n), *y = lowestOf<T>(p.y.from(0, span.first), n);
  T value{};
  int64_t index = 0;
  if (p.kind == Dot) {
    if constexpr (kIsComplex<T>)
      (p.x.conjugated ? HEDDLE_BLAS_PAIR(dot, dotc_sub) : HEDDLE_BLAS_PAIR(dot, dotu_sub))(n, x, incx, y,
                                                                                           incy, &value);
    else
      value = HEDDLE_BLAS_PAIR(dot, dotu_sub)(n, x, incx, y, incy);
  } else if (p.kind == Norm) {
    value = fromParts<T>(pick<T>(cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2)(n, x, incx));
  } else if (p.kind == SumOfSizes) {
    value = fromParts<T>(pick<T>(cblas_sasum, cblas_dasum, cblas_scasum, cblas_dzasum)(n, x, incx));
  } else {
    index = (p.kind == IndexOfLargest
                 ? pick<T>(cblas_isamax, cblas_idamax, cblas_icamax, cblas_izamax)
                 : pick<T>(cblas_isamin, cblas_idamin, cblas_icamin, cblas_izamin))(n, x, incx);
    index = std::min<int64_t>(index, n - 1);
    value = x[index * incx];
  }
  Tally<RealOf<T>> tally{};
  tally.add(p.kind, value, span.first + index);
  return tally;
}

}  // namespace

bool run(const VectorMap& p, const Queue& queue) {
  if (!isBlasType(p.x.type) || !fitBlas({p.n, p.x.ld, p.y.ld})) return false;
  if (p.kind == VectorMap::Kind::Rotate && isComplex(p.factors[1].type)) return false;
  Footprint footprint;
  footprint.add(p.writesX() ? Footprint::Update : Footprint::Read, p.x, 1, p.n);
  footprint.add(p.readsY() ? Footprint::Update : Footprint::Write, p.y, 1, p.n);
  for (const Scalar& factor : p.factors) footprint.add({factor});
  bool overlapping = (p.writesX() && p.x.ld == 0) || (p.writesY() && p.y.ld == 0);
  Division division(overlapping ? 0 : p.n * Division::kStreamed);
  return footprint.launch(queue, division.parts(), [=](size_t part) {
    if (Span span = division.share(p.n, part); span.count > 0)
      withBlasType(p.x.type, [&]<class T> { mapSpan<T>(p, span); });
  });
}

bool run(const Reduction& p, const Queue& queue) {
  if (!isBlasType(p.x.type) || !fitBlas({p.x.ld, p.y.ld})) return false;
  // The parts depend on n alone, so any number of threads gives the same bits.
  constexpr int64_t kSpan = 1 << 18;
  int64_t parts = ceilDivide(p.n, kSpan);
  size_t resultBytes = p.resultType == CUDA_R_64I ? 8 : bytesOf(p.resultType);
  Footprint footprint;
  footprint.add(Footprint::Read, p.x, 1, p.n).add(Footprint::Read, p.y, 1, p.n);

  return withBlasType(p.x.type, [&]<class T> {
    using Share = Tally<RealOf<T>>;
    if (parts == 1)
      return footprint.add(Footprint::Write, p.result, resultBytes).launch(queue, 1, [=](size_t) {
        tallySpan<T>(p, {0, p.n}).write(p);
      });

    size_t bytes = parts * sizeof(Share);
    library::Scratch scratch(bytes, queue.stream);
    auto* shares = scratch.data<Share>();
    footprint.add(Footprint::Write, shares, bytes).launch(queue, parts, [=](int64_t part) {
      shares[part] = tallySpan<T>(p, {part * kSpan, std::min(kSpan, p.n - part * kSpan)});
    });
    Footprint merging;
    merging.add(Footprint::Read, shares, bytes).add(Footprint::Write, p.result, resultBytes);
    return merging.launch(queue, 1, [=](size_t) {
      Share total{};
      for (int64_t part = 0; part < parts; ++part) total.merge(shares[part]);
      total.write(p);
    });
  });
}

}  // namespace heddle::blas::cpu
