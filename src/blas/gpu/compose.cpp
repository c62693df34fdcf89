// The problems that have no kernel of their own. They are cut into others so that nearly all their arithmetic
// is in matrix products.
#include <algorithm>
#include <bit>

#include "blas/gpu/kernels.h"
#include "blas/gpu/temporary.h"
#include "blas/submit.h"
#include "library/device.h"
#include "library/failure.h"
#include "library/scratch.h"

namespace heddle::blas::gpu {
namespace {

// C = alpha A B + beta C.
void accumulate(int64_t m, int64_t n, int64_t k, const Scalar& alpha, const Matrix& a, const Matrix& b,
                const Scalar& beta, const Matrix& c, const Queue& queue, int64_t batchCount = 1) {
  Compute compute = realTypeOf(c.type) == CUDA_R_64F ? Compute::Double : Compute::Float;
  submitGemm({m, n, k, batchCount, a, b, c, c, compute, alpha, beta}, queue);
}

// A power of two, so that the parts stay aligned.
int64_t firstPartOf(int64_t size) { return std::bit_floor(static_cast<uint64_t>(size - 1)); }

// An m by n block of a rank-k update, whose corner is at (top, left), as if the whole of it were wanted.
void updateBlock(const RankKUpdate& p, int64_t top, int64_t left, int64_t m, int64_t n, const Scalar& beta,
                 const Matrix& block, const Queue& queue) {
  bool hermitian = p.shape.kind == Shape::Kind::Hermitian;
  accumulate(m, n, p.k, p.alpha, p.a.from(top, 0), p.b.from(left, 0).transpose(hermitian), beta, block,
             queue);
  if (p.twoSided)
    accumulate(m, n, p.k, hermitian ? p.alpha.conjugate() : p.alpha, p.b.from(top, 0),
               p.a.from(left, 0).transpose(hermitian), {1}, block, queue);
}

// The triangle of `size` rows that starts at `first` on the diagonal.
void updateTriangle(const RankKUpdate& p, int64_t first, int64_t size, const Queue& queue) {
  // Up to this size, making the other triangle too costs less than more and smaller products do.
  constexpr int64_t kLargestSquare = 1024;
  if (size <= kLargestSquare) {
    Temporary square(size, size, p.c.type, queue);
    updateBlock(p, first, first, size, size, {0}, square, queue);
    Matrix c = p.c.from(first, first);
    return submit(MatrixSum{size, size, 1, square, c, c, {}, p.shape, {1}, p.beta}, queue);
  }
  int64_t near = firstPartOf(size), far = size - near, middle = first + near;
  updateTriangle(p, first, near, queue);
  updateTriangle(p, middle, far, queue);
  if (p.shape.upper)
    updateBlock(p, first, middle, near, far, p.beta, p.c.from(first, middle), queue);
  else
    updateBlock(p, middle, first, far, near, p.beta, p.c.from(middle, first), queue);
}

}  // namespace

void run(const RankKUpdate& p, const Queue& queue) { updateTriangle(p, 0, p.n, queue); }

void run(const MatrixVector& p, const Queue& queue) {
  if (library::unlessOutOfMemory([&] { return launchTiledMatrixVector(p, queue.stream); })) return;
  if (p.shape.kind != Shape::Kind::Triangular) return launchMatrixVector(p, queue.stream);
  library::Scratch copy(p.n * bytesOf(p.x.type), queue.stream);
  MatrixVector fromCopy = p;
  fromCopy.x = {copy.data(), p.x.type, 1};
  submit(VectorMap{VectorMap::Kind::Copy, p.n, p.x, fromCopy.x}, queue);
  launchMatrixVector(fromCopy, queue.stream);
}

void run(const ShapedProduct& p, const Queue& queue) {
  int64_t order = p.left ? p.m : p.n;
  bool inPlace = p.b.data == p.c.data;
  Temporary a(order, order, p.c.type, queue), copy(p.m, inPlace ? p.n : 0, p.c.type, queue);
  submit(MatrixSum{order, order, 1, p.a, {}, a, p.shape}, queue);
  if (inPlace) submit(MatrixSum{p.m, p.n, 1, p.b, {}, copy}, queue);
  Matrix b = inPlace ? Matrix(copy) : p.b;

  // A triangle goes in panels that leave out most of its zeros, if each still fills the device.
  int64_t largeSide = std::bit_floor(8u * std::max(library::multiprocessorCount(), 4));
  bool inPanels = p.shape.kind == Shape::Kind::Triangular && (p.left ? p.n : p.m) >= largeSide;
  bool startsAtZero = (p.shape.upper != p.a.transposed) != p.left;
  for (int64_t first = 0, panel = inPanels ? largeSide : order; first < order; first += panel) {
    int64_t size = std::min(panel, order - first);
    int64_t begin = startsAtZero ? 0 : first, depth = (startsAtZero ? first + size : order) - begin;
    if (p.left)
      accumulate(size, p.n, depth, p.alpha, Matrix(a).from(first, begin), b.from(begin, 0), p.beta,
                 p.c.from(first, 0), queue);
    else
      accumulate(p.m, size, depth, p.alpha, b.from(0, begin), Matrix(a).from(begin, first), p.beta,
                 p.c.from(0, first), queue);
  }
}

// Solves for some rows, takes their part out of the others, and solves for those.
void run(const Solve& p, const Queue& queue) {
  if (p.m <= solveTileOf(bytesOf(p.a.type)) || (p.n == 1 && p.batchCount == 1))
    return launchSubstitution(p, queue.stream);
  int64_t split = firstPartOf(p.m);
  bool upward = p.shape.upper != p.a.transposed;
  int64_t earlyStart = upward ? split : 0, lateStart = upward ? 0 : split;
  auto part = [&](int64_t start, const Scalar& alpha) {
    return Solve{start ? p.m - split : split, p.n,  p.batchCount, p.a.from(start, start), p.shape,
                 p.b.from(start, 0),          alpha};
  };
  Solve early = part(earlyStart, p.alpha), late = part(lateStart, {1});
  Matrix coupling = p.a.from(lateStart, earlyStart);

  run(early, queue);
  accumulate(late.m, p.n, early.m, {-1}, coupling, early.b, p.alpha, late.b, queue, p.batchCount);
  run(late, queue);
}

}  // namespace heddle::blas::gpu
