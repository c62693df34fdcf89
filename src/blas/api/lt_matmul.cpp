// cuBLASLt's operations. There is one algorithm, which chooses its kernel at each call and needs no
// workspace.
#include <algorithm>
#include <utility>

#include "blas/api/arguments.h"
#include "blas/api/lt_descriptors.h"

namespace heddle::blas::lt {
namespace {

// The bits of cublasLtEpilogue_t that have no name of their own.
constexpr uint32_t kReluGradient = 8, kResultSums = 16, kAux = 128;

// A described matrix, after its operation.
struct Operand : Matrix {
  int64_t rows, columns, batchCount;
};

Operand operandOf(const void* data, cublasLtMatrixLayout_t handle, const char* name,
                  cublasOperation_t operation = CUBLAS_OP_N) {
  const Layout& layout = resolve(handle, name);
  bool byRows = layout.order == CUBLASLT_ORDER_ROW;
  if (!byRows && layout.order != CUBLASLT_ORDER_COL)
    library::unsupported("cuBLASLt's tiled order of elements");
  if (layout.planeOffset != 0) library::unsupported("a complex matrix stored as two planes");
  auto rows = static_cast<int64_t>(layout.rows), columns = static_cast<int64_t>(layout.columns);
  require(rows >= 0 && columns >= 0 && layout.batchCount >= 0, "`{}` has a negative size", name);
  int64_t least = std::max<int64_t>(1, byRows ? columns : rows);
  require(layout.ld >= least, "the leading dimension of `{}` is {}, but must be at least {}", name, layout.ld,
          least);

  checkSpan(name, byRows ? rows : columns, layout.ld, byRows ? columns : rows, bytesOf(layout.type));
  Matrix stored{const_cast<void*>(data),
                layout.type,
                layout.ld,
                layout.batchCount > 1 ? layout.batchStride : 0,
                layout.batchMode == CUBLASLT_BATCH_MODE_POINTER_ARRAY,
                0,
                byRows};
  checkBatch(stored, name, layout.batchCount);
  if (operation == CUBLAS_OP_N) return {stored, rows, columns, layout.batchCount};
  return {stored.transpose(operation == CUBLAS_OP_C), columns, rows, layout.batchCount};
}

void checkFit(const Operand& operand, const char* name, int64_t rows, int64_t columns, int64_t batchCount) {
  require(operand.rows == rows && operand.columns == columns, "{} is {} by {}, but must be {} by {}", name,
          operand.rows, operand.columns, rows, columns);
  require(operand.batchCount == batchCount || (operand.batchCount == 1 && !operand.indirect),
          "{} has a batch count of {}, but the result has {}", name, operand.batchCount, batchCount);
}

void checkHandle(cublasLtHandle_t handle) { blas::resolve(reinterpret_cast<cublasHandle_t>(handle)); }

Call callOf(const char* name, cublasLtHandle_t handle, int32_t pointerMode, cudaStream_t stream) {
  checkHandle(handle);
  require(static_cast<unsigned>(pointerMode) <= CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST,
          "there is no pointer mode {}", pointerMode);
  if (pointerMode > CUBLASLT_POINTER_MODE_DEVICE)
    library::unsupported("a vector for cuBLASLt's alpha or beta");
  return {name, {stream, static_cast<cublasPointerMode_t>(pointerMode)}};
}

Activation activationOf(uint32_t epilogue) {
  switch (epilogue) {
    case CUBLASLT_EPILOGUE_DEFAULT:
    case CUBLASLT_EPILOGUE_BIAS:
    case CUBLASLT_EPILOGUE_BGRADA:
    case CUBLASLT_EPILOGUE_BGRADB: return Activation::None;
    case CUBLASLT_EPILOGUE_DRELU:
    case CUBLASLT_EPILOGUE_DRELU_BGRAD: return Activation::ReluGradient;
    case CUBLASLT_EPILOGUE_DGELU:
    case CUBLASLT_EPILOGUE_DGELU_BGRAD: return Activation::GeluGradient;
    default: break;
  }
  uint32_t forward = epilogue & ~(kAux | CUBLASLT_EPILOGUE_BIAS);
  require(forward == CUBLASLT_EPILOGUE_RELU || forward == CUBLASLT_EPILOGUE_GELU, "there is no epilogue {}",
          epilogue);
  return forward == CUBLASLT_EPILOGUE_RELU ? Activation::Relu : Activation::Gelu;
}

// The type of the bias or of GELU's input.
cudaDataType companionType(int32_t given, cudaDataType result) {
  if (given == -1) return result == CUDA_R_8I ? CUDA_R_32F : result;
  auto type = static_cast<cudaDataType>(given);
  requireTypes(result == CUDA_R_64F ? type == result : type == CUDA_R_32F || bytesOf(type) == 2,
               {result, type});
  return type;
}

Epilogue epilogueOf(const Matmul& desc, const Operand& d) {
  Epilogue epilogue{.activation = activationOf(desc.epilogue)};
  if (desc.epilogue == CUBLASLT_EPILOGUE_DEFAULT) return epilogue;
  if (d.transposed) throw Failure(Problem::NotSupported, "an epilogue needs D to be stored by columns");
  bool sums = desc.epilogue & (kResultSums | CUBLASLT_EPILOGUE_BGRADA | CUBLASLT_EPILOGUE_BGRADB);
  requireTypes(!isComplex(d.type) && d.type != CUDA_R_32I && !(sums && d.type == CUDA_R_8I), {d.type});
  if (sums || desc.epilogue & CUBLASLT_EPILOGUE_BIAS)
    epilogue.bias = {desc.bias, companionType(desc.biasType, d.type), 0, desc.biasBatchStride};
  if (desc.epilogue & kAux) {
    bool bits = desc.epilogue & (CUBLASLT_EPILOGUE_RELU | kReluGradient);
    epilogue.aux = {desc.aux, bits ? CUDA_R_8I : companionType(desc.auxType, d.type), desc.auxLd,
                    desc.auxBatchStride};
  }
  return epilogue;
}

Compute computeOf(cublasComputeType_t given, cudaDataType scale, cudaDataType a, cudaDataType b,
                  cudaDataType c, cudaDataType d) {
  require(a == b, "A is of {} and B of {}, but they must be of one type", nameOf(a), nameOf(b));
  Arithmetic arithmetic = arithmeticOf(given, a, d, CUBLAS_DEFAULT_MATH);
  bool scales = scale == arithmetic.scaleType || scale == realTypeOf(arithmetic.scaleType) ||
                (d == CUDA_R_8I && scale == CUDA_R_32I);
  requireTypes(c == d && scales, {a, b, c, d, scale});
  return arithmetic.compute;
}

struct Pointers {
  const void *a, *b, *c, *d;
};

struct MatmulLayouts {
  cublasLtMatrixLayout_t a, b, c, d;
};

// Checks all that the descriptors say, and nothing about the pointers.
GemmProblem describe(const Matmul& desc, const MatmulLayouts& layouts, const Pointers& data = {}) {
  checkOperation(desc.transa, "CUBLASLT_MATMUL_DESC_TRANSA");
  checkOperation(desc.transb, "CUBLASLT_MATMUL_DESC_TRANSB");
  Operand a = operandOf(data.a, layouts.a, "Adesc", desc.transa),
          b = operandOf(data.b, layouts.b, "Bdesc", desc.transb);
  Operand d = operandOf(data.d, layouts.d, "Ddesc"),
          c = layouts.c ? operandOf(data.c, layouts.c, "Cdesc") : d;
  c.data = const_cast<void*>(data.c);
  checkFit(a, "op(A)", d.rows, a.columns, d.batchCount);
  checkFit(b, "op(B)", a.columns, d.columns, d.batchCount);
  checkFit(c, "C", d.rows, d.columns, d.batchCount);
  if (desc.transc != CUBLAS_OP_N || c.transposed != d.transposed)
    throw Failure(Problem::NotSupported, "C must not be transposed, and must be stored in the order of D");
  if (desc.fillMode != CUBLAS_FILL_MODE_FULL) library::unsupported("CUBLASLT_MATMUL_DESC_FILL_MODE");
  if (std::ranges::any_of(desc.scales, std::identity{}))
    library::unsupported("a scale or amax pointer in cuBLASLt");

  Compute compute = computeOf(desc.computeType, desc.scaleType, a.type, b.type, c.type, d.type);
  return {d.rows, d.columns, a.columns, d.batchCount, a, b, c, d, compute, {}, {}, epilogueOf(desc, d)};
}

void checkAux(const GemmProblem& p) {
  const Matrix& aux = p.epilogue.aux;
  needs(aux, "CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER");
  require(aux.ld >= p.m, "CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD is {}, but D has {} rows", aux.ld, p.m);
  require(aux.type != CUDA_R_8I || (aux.ld % 128 == 0 && aux.batchStride % 128 == 0 &&
                                    reinterpret_cast<uintptr_t>(aux.data) % 4 == 0),
          "ReLU's mask must be aligned, with a leading dimension and a batch stride that are multiples of "
          "128 bits");
}

// The gradient of a bias: `sums` becomes the sum of each row.
void sumRows(const Call& call, const Matrix& matrix, int64_t rows, int64_t columns, int64_t batchCount,
             Vector sums) {
  sums.ld = 1;
  submit(MatrixVector{rows, columns, sums.batchStride ? batchCount : 1, matrix, {}, {}, sums}, call);
}

void matmul(const Call& call, const Matmul& desc, GemmProblem p, const void* alpha, const void* beta) {
  p.alpha = call.scalar({alpha, desc.scaleType}, "alpha");
  p.beta = call.scalar({beta, desc.scaleType}, "beta");
  if (p.m == 0 || p.n == 0 || p.batchCount == 0) return;
  bool sumsInput = desc.epilogue & (CUBLASLT_EPILOGUE_BGRADA | CUBLASLT_EPILOGUE_BGRADB);
  bool sums = sumsInput || desc.epilogue & kResultSums;
  if (sumsInput) requireTypes(p.a.type != CUDA_R_8I, {p.a.type});
  if (p.k > 0 && (sumsInput || !p.alpha.is(0))) needs(p.a, "A"), needs(p.b, "B");
  if (!p.c.data && p.beta.pointer) p.beta = {0};
  if (!p.beta.is(0)) needs(p.c, "C");
  needs(p.d, "D");
  if (sums || desc.epilogue & CUBLASLT_EPILOGUE_BIAS)
    needs(p.epilogue.bias, "CUBLASLT_MATMUL_DESC_BIAS_POINTER");
  if (desc.epilogue & kAux) checkAux(p);

  Vector gradient = sums ? std::exchange(p.epilogue.bias, {}) : Vector{};
  submitGemm(p, call);
  if (desc.epilogue & kResultSums) sumRows(call, p.d, p.m, p.n, p.batchCount, gradient);
  if (desc.epilogue & CUBLASLT_EPILOGUE_BGRADA) sumRows(call, p.a, p.m, p.k, p.batchCount, gradient);
  if (desc.epilogue & CUBLASLT_EPILOGUE_BGRADB)
    sumRows(call, p.b.transpose(), p.n, p.k, p.batchCount, gradient);
}

void transform(const Call& call, const Transform& desc, const void* alpha, const void* A,
               cublasLtMatrixLayout_t Adesc, const void* beta, const void* B, cublasLtMatrixLayout_t Bdesc,
               const Operand& c) {
  bool floating = bytesOf(c.type) >= 2 && c.type != CUDA_R_32I;
  requireTypes(
      !floating || desc.scaleType == c.type || (bytesOf(c.type) == 2 && desc.scaleType == CUDA_R_32F),
      {c.type, desc.scaleType});
  MatrixSum p{c.rows, c.columns, c.batchCount, {}, {}, c, {}, {}, {0}, {0}};
  auto takeTerm = [&](Matrix& term, Scalar& factor, const void* scalar, const void* data,
                      cublasLtMatrixLayout_t layout, cublasOperation_t operation, const char* name) {
    if (!data && !layout) return;
    checkOperation(operation, "the descriptor's operation");
    Operand operand = operandOf(data, layout, name, operation);
    checkFit(operand, name, c.rows, c.columns, c.batchCount);
    if (!floating || operand.type != c.type)
      library::unsupported("cublasLtMatrixTransform of integers, or between types,");
    term = operand;
    factor = call.scalar({scalar, desc.scaleType}, "alpha or beta");
    if (!factor.is(0)) needs(term, name);
  };
  takeTerm(p.a, p.alpha, alpha, A, Adesc, desc.transa, "A");
  takeTerm(p.b, p.beta, beta, B, Bdesc, desc.transb, "B");
  require(Adesc || Bdesc, "`Adesc` and `Bdesc` are both null");
  if (p.m == 0 || p.n == 0 || p.batchCount == 0) return;
  needs(p.c, "C");
  if (p.c.transposed) {
    std::swap(p.m, p.n);
    for (Matrix* each : {&p.a, &p.b, &p.c}) *each = each->transpose();
  }
  submit(p, call);
}

void checkProblem(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc, const MatmulLayouts& layouts) {
  const Matmul& operation = resolve(desc, "operationDesc");
  callOf("", handle, operation.pointerMode, nullptr);
  describe(operation, layouts);
}

cublasLtMatmulHeuristicResult_t resultFor(const cublasLtMatmulAlgo_t& algo) {
  return {algo, 0, CUBLAS_STATUS_SUCCESS, 1};
}

}  // namespace
}  // namespace heddle::blas::lt

using namespace heddle::blas;

// A cuBLAS handle serves as one of these, as with NVIDIA's library.
cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return cublasCreate_v2(reinterpret_cast<cublasHandle_t*>(handle));
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return cublasDestroy_v2(reinterpret_cast<cublasHandle_t>(handle));
}

const char* cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char* cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }
size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
size_t cublasLtGetCudartVersion() { return cublasGetCudartVersion(); }
cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int* value) {
  return cublasGetProperty(type, value);
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc, const void* alpha,
                              const void* A, cublasLtMatrixLayout_t Adesc, const void* B,
                              cublasLtMatrixLayout_t Bdesc, const void* beta, const void* C,
                              cublasLtMatrixLayout_t Cdesc, void* D, cublasLtMatrixLayout_t Ddesc,
                              const cublasLtMatmulAlgo_t*, void*, size_t, cudaStream_t stream) {
  return entry([&] {
    const lt::Matmul& matmul = lt::resolve(desc, "computeDesc");
    Call call = lt::callOf("cublasLtMatmul", handle, matmul.pointerMode, stream);
    lt::matmul(call, matmul, lt::describe(matmul, {Adesc, Bdesc, Cdesc, Ddesc}, {A, B, C, D}), alpha, beta);
  });
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle, cublasLtMatrixTransformDesc_t desc,
                                       const void* alpha, const void* A, cublasLtMatrixLayout_t Adesc,
                                       const void* beta, const void* B, cublasLtMatrixLayout_t Bdesc, void* C,
                                       cublasLtMatrixLayout_t Cdesc, cudaStream_t stream) {
  return entry([&] {
    const lt::Transform& transform = lt::resolve(desc, "transformDesc");
    Call call = lt::callOf("cublasLtMatrixTransform", handle, transform.pointerMode, stream);
    lt::transform(call, transform, alpha, A, Adesc, beta, B, Bdesc, lt::operandOf(C, Cdesc, "Cdesc"));
  });
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc,
                                       cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
                                       cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
                                       const cublasLtMatmulAlgo_t* algo,
                                       cublasLtMatmulHeuristicResult_t* result) {
  return entry([&] {
    lt::checkProblem(handle, desc, {Adesc, Bdesc, Cdesc, Ddesc});
    required(result, "result") = lt::resultFor(required(algo, "algo"));
  });
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc,
                                              cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
                                              cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int* found) {
  return entry([&] {
    required(found, "returnAlgoCount") = 0;
    lt::resolve(preference, "preference");
    require(wanted > 0, "`requestedAlgoCount` is {}, but must be positive", wanted);
    lt::checkProblem(handle, desc, {Adesc, Bdesc, Cdesc, Ddesc});
    required(results, "heuristicResultsArray") = lt::resultFor({});
    for (int i = 1; i < wanted; ++i) results[i].state = CUBLAS_STATUS_NOT_INITIALIZED;
    *found = 1;
  });
}

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle, cublasComputeType_t computeType,
                                        cudaDataType scaleType, cudaDataType Atype, cudaDataType Btype,
                                        cudaDataType Ctype, cudaDataType Dtype, int wanted, int ids[],
                                        int* found) {
  return entry([&] {
    required(found, "returnAlgoCount") = 0;
    lt::checkHandle(handle);
    require(wanted > 0, "`requestedAlgoCount` is {}, but must be positive", wanted);
    lt::computeOf(computeType, scaleType, Atype, Btype, Ctype, Dtype);
    required(ids, "algoIdsArray") = 0;
    *found = 1;
  });
}

cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t handle, cublasComputeType_t computeType,
                                      cudaDataType scaleType, cudaDataType Atype, cudaDataType Btype,
                                      cudaDataType Ctype, cudaDataType Dtype, int id,
                                      cublasLtMatmulAlgo_t* algo) {
  return entry([&] {
    lt::checkHandle(handle);
    require(id >= 0, "`algoId` is {}, but must not be negative", id);
    lt::computeOf(computeType, scaleType, Atype, Btype, Ctype, Dtype);
    required(algo, "algo") = {{static_cast<uint64_t>(id)}};
  });
}
