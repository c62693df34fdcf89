// Each problem as kernels, for either device.
#pragma once

#include "blas/problems.h"

namespace heddle::blas::gpu {

void run(const GemmProblem& problem, const Queue& queue);
void run(const VectorMap& problem, const Queue& queue);
void run(const Reduction& problem, const Queue& queue);
void run(const Givens& problem, const Queue& queue);
void run(const MatrixVector& problem, const Queue& queue);
void run(const RankUpdate& problem, const Queue& queue);
void run(const MatrixSum& problem, const Queue& queue);
void run(const DiagonalProduct& problem, const Queue& queue);
void run(const ShapedProduct& problem, const Queue& queue);
void run(const RankKUpdate& problem, const Queue& queue);
void run(const Solve& problem, const Queue& queue);
void run(const Factorization& problem, const Queue& queue);
void run(const RowSwaps& problem, const Queue& queue);
void run(const InverseStart& problem, const Queue& queue);

// Takes any GemmProblem.
void launchPortableGemm(const GemmProblem& problem, cudaStream_t stream);

// x must not be y.
void launchMatrixVector(const MatrixVector& problem, cudaStream_t stream);

// False, with nothing queued, unless it is one large matrix.
bool launchTiledMatrixVector(const MatrixVector& problem, cudaStream_t stream);

// For an A of at most this many rows, or for one matrix and one vector.
constexpr int solveTileOf(int elementBytes) { return elementBytes < 16 ? 64 : 32; }
void launchSubstitution(const Solve& problem, cudaStream_t stream);

}  // namespace heddle::blas::gpu
