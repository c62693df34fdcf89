// Each pass of each group is a matrix product whose left operand is gathered from an image as it is needed.
//
//   pass               rows             terms            columns
//   forward            (n, output)      (c, tap)         k
//   backward data      (n, input)       (k, tap)         c
//   backward filter    (c, tap)         (n, output)      k
#include "dnn/gpu/convolution.h"
#include "dnn/gpu/split_sums.h"
#include "library/device.h"

namespace heddle::dnn {
namespace {

constexpr int kTile = 64, kTileTerms = 16, kOwned = 4;

// A row or a term: an image or channel, and a position or tap.
struct Point {
  int outer, at[3];
};

struct Points {
  Points(int outer, const Volume& volume)
      : size{Divisor(volume.size[kD]), Divisor(volume.size[kH]), Divisor(volume.size[kW])},
        count(outer * volume.size[kD] * volume.size[kH] * volume.size[kW]) {}

  __device__ Point operator[](int index) const {
    Point point;
#pragma unroll
    for (int i = 2; i >= 0; --i) {
      auto [rest, coordinate] = size[i].divide(index);
      point.at[i] = coordinate;
      index = rest;
    }
    point.outer = index;
    return point;
  }

  Divisor size[3];
  int count;
};

__device__ int offsetIn(const Volume& volume, int n, int c, const int (&at)[3]) {
  return n * volume.stride[kN] + c * volume.stride[kC] + at[0] * volume.stride[kD] +
         at[1] * volume.stride[kH] + at[2] * volume.stride[kW];
}

struct Product {
  explicit Product(const ConvolutionProblem& problem)
      : p(problem),
        inputs(p.w.size[kC]),
        outputs(p.w.size[kN] / p.groups),
        rows(p.pass == Pass::BackwardFilter ? inputs : p.x.size[kN], p.output()),
        terms(p.pass == Pass::BackwardFilter ? Points(p.y.size[kN], p.y)
                                             : Points(p.pass == Pass::Forward ? inputs : outputs, p.w)),
        columns(p.pass == Pass::BackwardData ? inputs : outputs),
        rowTiles(library::blocksFor(rows.count, kTile)),
        columnTiles(library::blocksFor(columns, kTile)),
        stride{Divisor(p.stride[0]), Divisor(p.stride[1]), Divisor(p.stride[2])} {
    if (p.flipped) p.w = flip(p.w, p.type);
  }

  template <class T>
  __device__ T left(int group, Point row, Point term) const {
    Point position = p.pass == Pass::BackwardFilter ? term : row,
          tap = p.pass == Pass::BackwardFilter ? row : term;
    bool backward = p.pass == Pass::BackwardData, inside = true;
    const Volume& image = backward ? p.y : p.x;
    int at[3];
#pragma unroll
    for (int i = 0; i < 3; ++i) {
      int shift = tap.at[i] * p.dilation[i] - p.padding[i];
      if (backward) {
        auto [output, between] = stride[i].divide(max(position.at[i] - shift, 0));
        at[i] = position.at[i] < shift || between ? -1 : output;
      } else {
        at[i] = position.at[i] * p.stride[i] + shift;
      }
      inside &= unsigned(at[i]) < unsigned(image.size[kD + i]);
    }
    int channel = group * (backward ? outputs : inputs) + tap.outer;
    return inside ? static_cast<const T*>(image.data)[offsetIn(image, position.outer, channel, at)] : T(0);
  }

  template <class T>
  __device__ T right(int group, Point term, int column) const {
    int first = group * outputs;
    if (p.pass == Pass::BackwardFilter)
      return static_cast<const T*>(p.y.data)[offsetIn(p.y, term.outer, first + column, term.at)];
    bool forward = p.pass == Pass::Forward;
    return static_cast<const T*>(p.w.data)[offsetIn(p.w, first + (forward ? column : term.outer),
                                                    forward ? term.outer : column, term.at)];
  }

  __device__ int offsetOfResult(const Volume& output, int group, Point row, int column) const {
    int channel = group * columns + column;
    return p.pass == Pass::BackwardFilter ? offsetIn(output, channel, row.outer, row.at)
                                          : offsetIn(output, row.outer, channel, row.at);
  }

  ConvolutionProblem p;
  int inputs, outputs;  // the channels of a group
  Points rows, terms;
  int columns;
  Divisor rowTiles, columnTiles, stride[3];
};

template <class T, class Real = RealOf<T>>
__global__ void multiplyImplicitly(const __grid_constant__ Product product,
                                   const __grid_constant__ SplitResults<Real> results) {
  constexpr int kSide = kTile / kOwned;
  __shared__ Real left[kTileTerms][kTile], right[kTileTerms][kTile];
  auto [rest, rowTile] = product.rowTiles.divide(blockIdx.x);
  auto [group, columnTile] = product.columnTiles.divide(rest);
  int firstRow = rowTile * kTile, firstColumn = columnTile * kTile, loaded = threadIdx.x % kTile;
  // What lies past the last row or column is computed from the last, and dropped.
  Point loadedRow = product.rows[firstRow + min(loaded, product.rows.count - 1 - firstRow)];
  int loadedColumn = min(firstColumn + loaded, product.columns - 1);
  int across = threadIdx.x % kSide, down = threadIdx.x / kSide;

  Real sums[kOwned][kOwned] = {};
  for (unsigned first = blockIdx.y * kTileTerms; first < product.terms.count;
       first += gridDim.y * kTileTerms) {
#pragma unroll 2
    for (int t = threadIdx.x / kTile; t < kTileTerms; t += kBlockThreads / kTile) {
      bool exists = first + t < product.terms.count;
      Point term = product.terms[exists ? first + t : 0];
      T a = product.left<T>(group, loadedRow, term), b = product.right<T>(group, term, loadedColumn);
      left[t][loaded] = exists ? Real(a) : 0;
      right[t][loaded] = exists ? Real(b) : 0;
    }
    __syncthreads();
#pragma unroll 4
    for (int t = 0; t < kTileTerms; ++t)
#pragma unroll
      for (int i = 0; i < kOwned * kOwned; ++i)
        sums[i / kOwned][i % kOwned] +=
            left[t][across + i / kOwned * kSide] * right[t][down * kOwned + i % kOwned];
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < kOwned; ++i) {
    if (across + i * kSide >= product.rows.count - firstRow) break;
    Point row = product.rows[firstRow + across + i * kSide];
#pragma unroll
    for (int j = 0, column = firstColumn + down * kOwned; j < kOwned; ++j, ++column)
      if (column < product.columns)
        results.store(product.offsetOfResult(results.volume, group, row, column), sums[i][j]);
  }
}

}  // namespace

void convolvePortably(const ConvolutionProblem& problem, cudaStream_t stream) {
  Product product(problem);
  unsigned tiles = problem.groups * product.rowTiles.value() * product.columnTiles.value();
  int splits = planConvolutionSplits(tiles, product.terms.count, library::multiprocessorCount());
  SplitSums sums(product.p, splits, stream);
  withElement(problem.type, [&]<class T> {
    library::launch(multiplyImplicitly<T>, {dim3(tiles, splits), kBlockThreads, stream}, product,
                    sums.results<RealOf<T>>());
  });
  sums.finish();
}

}  // namespace heddle::dnn
