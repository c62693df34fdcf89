// Each part is a tile of D. BLAS writes it directly if it can. Otherwise the product goes through a buffer,
// from copies of A and B as floats if they are narrower, and then through the epilogue.
#include <algorithm>
#include <memory>

#include "blas/cpu/openblas.h"
#include "blas/cpu/work.h"
#include "blas/epilogue.h"
#include "support/rounding.h"

namespace heddle::blas::cpu {
namespace {

// At this depth, a float holds any sum of products of int8 exactly.
constexpr int64_t kStagedSide = 1024, kStagedDepth = 512;

struct Tile {
  Span rows, columns;
};

// Each piece packs its own rows of A and columns of B, so the squarest grid wastes least.
Tile tileOf(const GemmProblem& p, int64_t piece, int64_t pieces) {
  int64_t down = 1;
  auto edges = [&](int64_t count) { return p.m / count + p.n / (pieces / count); };
  for (int64_t count = 2; count <= pieces; ++count)
    if (pieces % count == 0 && edges(count) < edges(down)) down = count;
  return {pieceOf(p.m, piece % down, down), pieceOf(p.n, piece / down, pieces / down)};
}

template <class T>
auto bufferOf(int64_t count) {
  return std::make_unique_for_overwrite<T[]>(count);
}

template <class T>
Matrix widen(const Matrix& matrix, int64_t member, int64_t rows, int64_t columns, float* buffer) {
  if (matrix.transposed) std::swap(rows, columns);
  const T* source = dataOf<T>(matrix, member);
  for (int64_t column = 0; column < columns; ++column)
    std::copy_n(source + column * matrix.ld, rows, buffer + column * rows);
  return {.data = buffer, .ld = rows, .transposed = matrix.transposed};
}

// `sums` is dense, and of the tile's size.
template <class T>
void sumProducts(const GemmProblem& p, int64_t member, Tile tile, WideOf<T>* sums) {
  int64_t m = tile.rows.count, n = tile.columns.count;
  Matrix a = p.a.from(tile.rows.first, 0), b = p.b.from(0, tile.columns.first);
  if constexpr (sizeof(T) >= 4) {
    multiply<T>(m, n, p.k, {1}, a, b, {0}, {sums, a.type, m}, member);
  } else {
    constexpr bool kIntegers = sizeof(T) == 1;
    int64_t most = std::min(p.k, kStagedDepth);
    auto buffer = bufferOf<float>((m + n) * most + (kIntegers ? m * n : 0));
    float *aCopy = buffer.get(), *bCopy = aCopy + m * most, *step = bCopy + n * most;
    if constexpr (kIntegers) std::fill_n(sums, m * n, 0);
    for (int64_t start = 0; start < p.k; start += most) {
      int64_t depth = std::min(most, p.k - start);
      multiply<float>(m, n, depth, {1}, widen<T>(a.from(0, start), member, m, depth, aCopy),
                      widen<T>(b.from(start, 0), member, depth, n, bCopy),
                      {kIntegers || start == 0 ? 0. : 1.},
                      {kIntegers ? static_cast<void*>(step) : sums, CUDA_R_32F, m});
      if constexpr (kIntegers)
        for (int64_t i = 0; i < m * n; ++i)
          sums[i] = static_cast<unsigned>(sums[i]) + static_cast<int>(step[i]);
    }
  }
}

template <class T, class Scaled>
void multiplyStaged(const GemmProblem& p, int64_t member, Tile whole) {
  Finisher<Scaled> finish(p, member);
  bool needed = finish.needsProduct();
  auto sums = bufferOf<WideOf<T>>(std::min(whole.rows.count, kStagedSide) *
                                  std::min(whole.columns.count, kStagedSide));
  for (int64_t left = whole.columns.first; left < whole.columns.end(); left += kStagedSide)
    for (int64_t top = whole.rows.first; top < whole.rows.end(); top += kStagedSide) {
      int64_t m = std::min(kStagedSide, whole.rows.end() - top),
              n = std::min(kStagedSide, whole.columns.end() - left);
      if (needed) sumProducts<T>(p, member, {{top, m}, {left, n}}, sums.get());
      for (int64_t column = 0; column < n; ++column)
        for (int64_t row = 0; row < m; ++row)
          finish(top + row, left + column, needed ? Scaled(sums[row + column * m]) : Scaled{});
    }
}

void multiplyTile(const GemmProblem& p, int64_t member, Tile tile) {
  if (tile.rows.count == 0 || tile.columns.count == 0) return;
  bool inPlace = !p.c.data || (p.c.member(member) == p.d.member(member) && p.c.ld == p.d.ld);
  if (isBlasType(p.a.type) && inPlace && p.epilogue.isEmpty()) {
    withBlasType(p.a.type, [&]<class T> {
      multiply<T>(tile.rows.count, tile.columns.count, p.k, p.alpha, p.a.from(tile.rows.first, 0),
                  p.b.from(0, tile.columns.first), p.beta, p.d.from(tile.rows.first, tile.columns.first),
                  member);
    });
  } else if (p.d.type == CUDA_R_32I) {
    multiplyStaged<int8_t, int>(p, member, tile);
  } else if (p.a.type == CUDA_R_8I) {
    multiplyStaged<int8_t, float>(p, member, tile);
  } else {
    withFloatType(p.a.type, [&]<class T> { multiplyStaged<T, WideOf<T>>(p, member, tile); });
  }
}

void addAux(Footprint& footprint, const GemmProblem& p) {
  Activation activation = p.epilogue.activation;
  auto use =
      activation == Activation::Relu || activation == Activation::Gelu ? Footprint::Write : Footprint::Read;
  Matrix aux = p.epilogue.aux;
  int64_t perElement = aux.type == CUDA_R_8I ? 8 : 1;
  aux.ld /= perElement;
  aux.batchStride /= perElement;
  footprint.add(use, aux, ceilDivide(p.m, perElement), p.n);
}

}  // namespace

bool run(const GemmProblem& p, const Queue& queue) {
  if (!fitBlas({p.m, p.n, p.k, p.a.ld, p.b.ld, p.d.ld})) return false;
  Footprint footprint(p.batchCount);
  footprint.add({p.alpha, p.beta}).add(Footprint::Read, p.a, p.m, p.k).add(Footprint::Read, p.b, p.k, p.n);
  if (!p.beta.pointer || p.c.data != p.d.data) footprint.add(Footprint::Read, p.c, p.m, p.n);
  footprint.add(Footprint::Read, p.epilogue.bias, p.m, 1).add(Footprint::Write, p.d, p.m, p.n);
  addAux(footprint, p);

  Division division(1.0 * p.m * p.n * (p.k + Division::kStreamed), p.batchCount);
  return footprint.launch(queue, division.parts(), [=](size_t part) {
    Tile tile = tileOf(p, division.pieceOf(part), division.pieces());
    Span members = division.membersOf(part);
    for (int64_t member = members.first; member < members.end(); ++member) multiplyTile(p, member, tile);
  });
}

}  // namespace heddle::blas::cpu
