#pragma once

#include "blas/gemm_problem.h"
#include "tiles/queue.h"

namespace heddle::blas::gpu {

// False, with nothing queued, if no tuned kernel takes the problem.
bool queueTunedGemm(const GemmProblem& problem, tiles::Queue& queue);

}  // namespace heddle::blas::gpu
