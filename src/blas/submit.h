#pragma once

#include "blas/problems.h"

namespace heddle::blas {

// Loads what submit() will need, so that a missing part shows when a handle is created.
void prepareKernels();

// Queues the work: with BLAS on the CPU device if that has a routine for it, else as kernels.
void submit(const AnyProblem& problem, const Queue& queue);

// For a product that is not yet in GemmProblem's form: it may be empty, and C and D may be transposed.
void submitGemm(GemmProblem problem, const Queue& queue);

}  // namespace heddle::blas
