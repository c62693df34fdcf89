// Chooses the kernel for a matrix product.
#include <algorithm>

#include "blas/gpu/kernels.h"
#include "blas/gpu/temporary.h"
#include "blas/gpu/tuned_gemm.h"
#include "library/failure.h"
#include "library/kernel_choice.h"

namespace heddle::blas::gpu {
namespace {

bool addsInPlace(const GemmProblem& p) {
  return !p.c.data || (p.c.data == p.d.data && p.c.ld == p.d.ld && p.c.batchStride == p.d.batchStride);
}

// The tuned kernels have no `aux`. For a deep product it pays to leave the activation to a second pass.
bool queueInTwoPasses(const GemmProblem& problem, tiles::Queue& tuned, cudaStream_t stream) {
  constexpr int kDeep = 256;
  if (!problem.epilogue.aux.data || problem.k < kDeep) return false;
  int64_t elements = problem.m * problem.n;
  GemmProblem first = problem, second = problem;
  first.d = {tuned.take(elements * problem.batchCount * bytesOf(problem.d.type)), problem.d.type, problem.m,
             elements};
  first.epilogue = {problem.epilogue.bias};
  if (!queueTunedGemm(first, tuned)) return false;
  second.k = 0;
  second.alpha = {0};
  second.beta = {1};
  second.c = first.d;
  second.epilogue.bias = {};
  launchPortableGemm(second, stream);
  return true;
}

// A product with one column streams through A, which tiles would do with most of their arithmetic wasted.
// Only the tensor cores have that to spare.
bool queueAsVector(const GemmProblem& p, const Queue& queue) {
  constexpr int64_t kLong = 64;
  if (p.a.type != CUDA_R_32F && p.a.type != CUDA_R_64F) return false;
  if (std::min(p.m, p.n) > 1 || std::max(p.m, p.n) < kLong || p.k == 0 || p.batchCount > 1) return false;
  if (!p.epilogue.isEmpty() || !addsInPlace(p)) return false;
  auto columnOf = [](Matrix matrix) {
    matrix.ld = matrix.indexOf(1, 0);
    matrix.transposed = false;
    return matrix;
  };
  // One row is one column of the transposes.
  bool isRow = p.m == 1;
  Matrix a = isRow ? p.b.transpose() : p.a, x = isRow ? p.a.transpose() : p.b,
         y = isRow ? p.d.transpose() : p.d;
  run(MatrixVector{p.m * p.n, p.k, 1, a, {}, columnOf(x), columnOf(y), p.alpha, p.beta}, queue);
  return true;
}

// Seen as real, B and D have twice the rows, with each element's parts one above the other. If each column of
// A is followed by i times itself, one real product then makes both parts of D, with no arithmetic to spare.
bool queueAsReal(const GemmProblem& p, const Queue& queue) {
  constexpr int64_t kWorthCopying = 96;
  if (!isComplex(p.a.type) || std::min({p.m, p.n, p.k}) < kWorthCopying) return false;
  if (p.batchCount > 1 || p.d.indirect || p.alpha.pointer || !addsInPlace(p)) return false;

  bool turnsB = p.b.transposed || p.b.conjugated || p.b.indirect;
  Temporary doubled(p.m, 2 * p.k, p.a.type, queue), turned(p.k, turnsB ? p.n : 0, p.b.type, queue);
  Matrix even = doubled, odd = even.from(0, 1);
  even.ld = odd.ld *= 2;
  run(MatrixSum{p.m, p.k, 1, p.a, {}, even, {}, {}, p.alpha}, queue);
  run(MatrixSum{p.m, p.k, 1, even, {}, odd, {}, {}, {0, 1}}, queue);
  if (turnsB) run(MatrixSum{p.k, p.n, 1, p.b, {}, turned}, queue);
  bool scalesFirst = p.beta.pointer || p.beta.imaginary != 0;
  if (scalesFirst) run(MatrixSum{p.m, p.n, 1, p.d, {}, p.d, {}, {}, p.beta}, queue);

  auto real = [](const Matrix& matrix) {
    return Matrix{matrix.data, realTypeOf(matrix.type), 2 * matrix.ld};
  };
  GemmProblem parts{2 * p.m,   p.n,      2 * p.k, 1, real(doubled), real(turnsB ? turned : p.b),
                    real(p.c), real(p.d)};
  parts.compute = p.compute;
  parts.beta = {scalesFirst ? 1 : p.beta.real};
  run(parts, queue);
  return true;
}

bool queueFaster(const GemmProblem& problem, const Queue& queue) {
  if (queueAsVector(problem, queue) || queueAsReal(problem, queue)) return true;
  tiles::Queue tuned(queue.stream);
  return queueTunedGemm(problem, tuned) || queueInTwoPasses(problem, tuned, queue.stream);
}

}  // namespace

void run(const GemmProblem& problem, const Queue& queue) {
  if (library::chosenKernels() != library::Kernels::Fastest ||
      !library::unlessOutOfMemory([&] { return queueFaster(problem, queue); }))
    launchPortableGemm(problem, queue.stream);
}

}  // namespace heddle::blas::gpu
