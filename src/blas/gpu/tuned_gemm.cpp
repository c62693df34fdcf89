// A product's rows are contiguous and a GEMM's columns are, so the product is D's transpose: B on the left, A
// on the right.
#include "blas/gpu/tuned_gemm.h"

#include <algorithm>
#include <optional>

#include "tiles/multiply.h"

namespace heddle::blas::gpu {
namespace {

std::optional<tiles::Type> typeOf(cudaDataType type) {
  switch (type) {
    case CUDA_R_16F: return tiles::Type::Half;
    case CUDA_R_16BF: return tiles::Type::Bfloat16;
    case CUDA_R_32F: return tiles::Type::Float;
    case CUDA_R_64F: return tiles::Type::Double;
    default: return std::nullopt;
  }
}

// The operand's columns become the lines.
tiles::Operand operandOf(const Matrix& matrix, int64_t depth, int64_t lines, int64_t batches) {
  bool varies = matrix.indirect || matrix.batchStride != 0;
  return {{.data = matrix.data,
           .lines = static_cast<int>(lines),
           .depth = static_cast<int>(depth),
           .planes = varies ? static_cast<int>(batches) : 1,
           .lineStride = matrix.indexOf(0, 1),
           .depthStride = matrix.indexOf(1, 0),
           .planeStride = matrix.indirect ? 0 : matrix.batchStride,
           .listed = matrix.indirect},
          {.perBatch = varies}};
}

tiles::Tensor tensorOf(const Matrix& matrix) {
  auto layout = tiles::Layout::matrix(matrix.ld, 1, matrix.indirect ? 0 : matrix.batchStride);
  layout.listed = matrix.indirect;
  return {matrix.data, typeOf(matrix.type).value_or(tiles::Type::Float), layout};
}

tiles::Scalar scalarOf(const Scalar& scalar) {
  return {scalar.real, scalar.pointer, typeOf(scalar.type).value_or(tiles::Type::Float)};
}

std::optional<tiles::Activation> activationOf(const Epilogue& epilogue, tiles::Type type) {
  if (epilogue.aux.data) return std::nullopt;
  if (epilogue.activation == Activation::None) return tiles::Activation::None;
  if (epilogue.activation == Activation::Relu) return tiles::Activation::Relu;
  if (epilogue.activation == Activation::Gelu && type != tiles::Type::Double) return tiles::Activation::Gelu;
  return std::nullopt;
}

}  // namespace

bool queueTunedGemm(const GemmProblem& problem, tiles::Queue& queue) {
  std::optional<tiles::Type> type = typeOf(problem.a.type);
  if (!type || std::max({problem.m, problem.n, problem.k, problem.batchCount}) > 1 << 30) return false;
  std::optional<tiles::Activation> activation = activationOf(problem.epilogue, *type);
  if (!activation || (problem.a.offset | problem.b.offset | problem.c.offset | problem.d.offset))
    return false;

  tiles::Product product{
      .type = type == tiles::Type::Float && problem.compute == Compute::Tf32 ? tiles::Type::Tf32 : *type,
      .rows = static_cast<int>(problem.n),
      .columns = static_cast<int>(problem.m),
      .depth = problem.alpha.is(0) ? 0 : static_cast<int>(problem.k),
      .batches = static_cast<int>(problem.batchCount),
      .left = operandOf(problem.b, problem.k, problem.n, problem.batchCount),
      .right = operandOf(problem.a.transpose(), problem.k, problem.m, problem.batchCount),
      .output = {.result = tensorOf(problem.d),
                 .addend = tensorOf(problem.c),
                 .bias = tensorOf(problem.epilogue.bias),
                 .alpha = scalarOf(problem.alpha),
                 .beta = scalarOf(problem.beta),
                 .activation = *activation}};
  if (!tiles::canMultiply(product, queue.gpu())) return false;
  tiles::multiply(product, queue);
  return true;
}

}  // namespace heddle::blas::gpu
