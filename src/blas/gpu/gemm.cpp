// Chooses the kernel for a matrix product.
#include "blas/gpu/kernels.h"
#include "blas/gpu/tuned_gemm.h"
#include "library/kernel_choice.h"

namespace heddle::blas::gpu {
namespace {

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

}  // namespace

void run(const GemmProblem& problem, const Queue& queue) {
  if (library::chosenKernels() == library::Kernels::Fastest) {
    tiles::Queue tuned(queue.stream);
    if (queueTunedGemm(problem, tuned) || queueInTwoPasses(problem, tuned, queue.stream)) return;
  }
  launchPortableGemm(problem, queue.stream);
}

}  // namespace heddle::blas::gpu
