#include "blas/api/arguments.h"

#include <algorithm>

#include "blas/elements.h"

namespace heddle::blas {

Scalar Call::scalar(Data data, const char* argument, int64_t index) const {
  const void* address =
      &required(static_cast<const char*>(data.address), argument) + index * bytesOf(data.type);
  if (scalarsOnDevice) return {.pointer = address, .type = data.type};
  if (data.type == CUDA_R_32I)
    return {.real = static_cast<double>(load<int>(address, data.type)), .type = data.type};
  return withFloatType(data.type, [&]<class T> {
    auto value = load<WideOf<T>>(address, data.type);
    return Scalar{realPart(value), imaginaryPart(value), nullptr, data.type};
  });
}

bool checkSizes(std::initializer_list<Size> sizes) {
  for (const Size& size : sizes) {
    require(size.value >= 0, "`{}` is {}, but must not be negative", size.name, size.value);
    require(size.value <= library::kMostBytes, "`{}` is {}, which is more than any device holds", size.name,
            size.value);
  }
  return std::ranges::all_of(sizes, [](const Size& size) { return size.value > 0; });
}

void checkSpan(std::string_view name, int64_t runs, int64_t distance, int64_t runLength,
               int64_t elementBytes) {
  if (runs <= 0 || runLength <= 0) return;
  double bytes =
      (static_cast<double>(runs - 1) * std::abs(static_cast<double>(distance)) + runLength) * elementBytes;
  require(bytes <= library::kMostBytes, "{} would span {:.3g} bytes, which is more than any device holds",
          name, bytes);
}

void checkBatch(const Matrix& operand, const char* name, int64_t batchCount) {
  checkSpan(name, batchCount, operand.batchStride, 1, bytesOf(operand.type));
}

void checkOperation(cublasOperation_t operation, const char* name) {
  require(static_cast<unsigned>(operation) <= CUBLAS_OP_C, "`{}` is {}, but must be CUBLAS_OP_N, _T or _C",
          name, static_cast<int>(operation));
}

bool isLeft(cublasSideMode_t side) {
  require(static_cast<unsigned>(side) <= CUBLAS_SIDE_RIGHT,
          "`side` is {}, but must be CUBLAS_SIDE_LEFT or _RIGHT", static_cast<int>(side));
  return side == CUBLAS_SIDE_LEFT;
}

Matrix matrixOf(Data data, char name, int64_t rows, int64_t columns, int64_t ld, cublasOperation_t operation,
                int64_t batchStride) {
  bool transposed = operation != CUBLAS_OP_N;
  if (transposed) std::swap(rows, columns);
  require(ld >= std::max<int64_t>(1, rows),
          "`ld{}` is {}, but must be at least {}: {} is stored by columns, and has {} rows and {} columns",
          static_cast<char>(name - 'A' + 'a'), ld, std::max<int64_t>(1, rows), name, rows, columns);
  checkSpan({&name, 1}, columns, ld, rows, bytesOf(data.type));
  return {data.address,  data.type, ld,         batchStride,
          data.indirect, 0,         transposed, operation == CUBLAS_OP_C && isComplex(data.type)};
}

Vector vectorOf(Data data, int64_t n, int64_t increment, int64_t batchStride) {
  checkSpan("a vector", n, increment, 1, bytesOf(data.type));
  Vector vector{data.address, data.type, increment, batchStride, data.indirect};
  return increment < 0 && n > 0 ? vector.from(0, 1 - n) : vector;
}

Shape triangleOf(Shape::Kind kind, cublasFillMode_t uplo, cublasDiagType_t diag) {
  require(static_cast<unsigned>(uplo) <= CUBLAS_FILL_MODE_UPPER,
          "`uplo` is {}, but must be CUBLAS_FILL_MODE_LOWER or _UPPER", static_cast<int>(uplo));
  require(static_cast<unsigned>(diag) <= CUBLAS_DIAG_UNIT,
          "`diag` is {}, but must be CUBLAS_DIAG_NON_UNIT or _UNIT", static_cast<int>(diag));
  bool upper = uplo == CUBLAS_FILL_MODE_UPPER;
  return {kind,
          Shape::Storage::Full,
          upper,
          diag == CUBLAS_DIAG_UNIT,
          upper ? 0 : Shape::kAll,
          upper ? Shape::kAll : 0};
}

Shape packed(Shape triangle, int64_t order) {
  checkSpan("AP", order, order / 2, 1, sizeof(float));
  triangle.storage = Shape::Storage::Packed;
  triangle.order = order;
  return triangle;
}

void needs(const Matrix& operand, const char* name) {
  if (!operand.data) library::refuseNull(name);
}

std::string nameOf(cudaDataType type) {
  constexpr const char* kNames[] = {"R_32F", "R_64F", "R_16F", "R_8I",  "C_32F", "C_64F", "C_16F",  "C_8I",
                                    "R_8U",  "C_8U",  "R_32I", "C_32I", "R_32U", "C_32U", "R_16BF", "C_16BF"};
  auto index = static_cast<unsigned>(type);
  return index < std::size(kNames) ? format("CUDA_{}", kNames[index])
                                   : format("type {}", static_cast<int>(type));
}

void requireTypes(bool supported, std::initializer_list<cudaDataType> types) {
  if (supported) return;
  std::string list;
  for (cudaDataType type : types) list += (list.empty() ? "" : ", ") + nameOf(type);
  throw Failure(Problem::NotSupported, "it does not take this combination of types: {}", list);
}

namespace {

Compute precisionOf(int given, cublasMath_t mode) {
  // The higher bits are flags.
  int math = mode % 4;
  switch (given) {
    case CUDA_R_16F:
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return Compute::Half;
    case CUDA_R_32F:
    case CUDA_C_32F:
    case CUBLAS_COMPUTE_32F:
      return math == CUBLAS_TF32_TENSOR_OP_MATH || math == CUBLAS_TENSOR_OP_MATH ? Compute::Tf32
                                                                                 : Compute::Float;
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9: return Compute::Float;
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32: return Compute::Tf32;
    case CUDA_R_64F:
    case CUDA_C_64F:
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT: return Compute::Double;
    case CUDA_R_32I:
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return Compute::Int32;
    default:
      throw Failure(Problem::NotSupported, "`computeType` is {}, which is no cublasComputeType_t", given);
  }
}

}  // namespace

Arithmetic arithmeticOf(int given, cudaDataType input, cudaDataType output, cublasMath_t mode) {
  if (input == CUDA_C_8I || input >= CUDA_R_8F_E4M3)
    library::unsupported("a product of matrices of complex int8, FP8, FP6 or FP4");
  Compute compute = precisionOf(given, mode);
  bool same = input == output, narrow = input == CUDA_R_16F || input == CUDA_R_16BF;
  switch (compute) {
    case Compute::Half:
      if (same && input == CUDA_R_16F) return {compute, CUDA_R_16F};
      break;
    case Compute::Tf32:
    case Compute::Float:
      if (same && realTypeOf(input) == CUDA_R_32F) return {compute, input};
      if ((same && narrow) || ((narrow || input == CUDA_R_8I) && output == CUDA_R_32F))
        return {Compute::Float, CUDA_R_32F};
      break;
    case Compute::Double:
      if (same && realTypeOf(input) == CUDA_R_64F) return {compute, input};
      break;
    case Compute::Int32:
      if (input == CUDA_R_8I && (same || output == CUDA_R_32I))
        return {compute, same ? CUDA_R_32F : CUDA_R_32I};
      break;
  }
  throw Failure(Problem::NotSupported, "compute type {} does not go with factors of {} and a result of {}",
                given, nameOf(input), nameOf(output));
}

GemmProblem describeGemm(const Call& call, cublasOperation_t transa, cublasOperation_t transb, int64_t m,
                         int64_t n, int64_t k, const void* alpha, const Batch& A, const Batch& B,
                         const void* beta, const Batch& C, int64_t batchCount, int computeType,
                         int64_t group) {
  checkOperation(transa, "transa");
  checkOperation(transb, "transb");
  checkSizes({{m, "m"}, {n, "n"}, {k, "k"}, {batchCount, "batchCount"}});
  GemmProblem p{m,
                n,
                k,
                batchCount,
                matrixOf(A.data, 'A', m, k, A.ld, transa, A.stride),
                matrixOf(B.data, 'B', k, n, B.ld, transb, B.stride),
                matrixOf(C.data, 'C', m, n, C.ld, CUBLAS_OP_N, C.stride)};
  p.d = p.c;
  requireTypes(p.a.type == p.b.type && p.c.type != CUDA_R_8I, {p.a.type, p.b.type, p.c.type});
  Arithmetic arithmetic = arithmeticOf(computeType, p.a.type, p.c.type, call.mathMode);
  p.compute = arithmetic.compute;
  if (m == 0 || n == 0 || batchCount == 0) return p;
  checkBatch(p.a, "the batch of A", batchCount), checkBatch(p.b, "the batch of B", batchCount),
      checkBatch(p.c, "the batch of C", batchCount);
  p.alpha = call.scalar({alpha, arithmetic.scaleType}, "alpha", group);
  p.beta = call.scalar({beta, arithmetic.scaleType}, "beta", group);
  bool product = k > 0 && !p.alpha.is(0);
  if (product) needs(p.a, "A"), needs(p.b, "B");
  if (product || !p.beta.is(1)) needs(p.c, "C");
  return p;
}

}  // namespace heddle::blas
