// Chooses the kernel for a matrix product.
#include "blas/gpu/kernels.h"

namespace heddle::blas::gpu {

void run(const GemmProblem& problem, const Queue& queue) { launchPortableGemm(problem, queue.stream); }

}  // namespace heddle::blas::gpu
