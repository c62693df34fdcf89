// The forms of GEMM, and cuBLASLt.
#include <cublasLt.h>

#include <algorithm>

#include "harness.h"

namespace {

struct Types {
  Type input, output, scale;
  cublasComputeType_t compute;
  Type least;  // a type as precise as the arithmetic must be
};

Types plainTypes() {
  return {type, type, type, realOf(type) == CUDA_R_32F ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F, type};
}

Types anyMixedTypes(bool integers) {
  constexpr Type kHalf = CUDA_R_16F, kBrain = CUDA_R_16BF, kFloat = CUDA_R_32F, kInt = CUDA_R_32I;
  const Types all[] = {plainTypes(),
                       {kHalf, kHalf, kFloat, CUBLAS_COMPUTE_32F, kFloat},
                       {kHalf, kFloat, kFloat, CUBLAS_COMPUTE_32F, kFloat},
                       {kBrain, kBrain, kFloat, CUBLAS_COMPUTE_32F, kFloat},
                       {kBrain, kFloat, kFloat, CUBLAS_COMPUTE_32F, kFloat},
                       {kFloat, kFloat, kFloat, CUBLAS_COMPUTE_32F_FAST_TF32, kHalf},
                       {kHalf, kHalf, kHalf, CUBLAS_COMPUTE_16F, kHalf},
                       {CUDA_R_8I, kFloat, kFloat, CUBLAS_COMPUTE_32F, kFloat},
                       {CUDA_R_8I, kInt, kInt, CUBLAS_COMPUTE_32I, kInt}};
  return all[between(0, integers ? 8 : 5)];
}

struct Sizes {
  int m, n, k, batch;
  bool aligned;
};

// Some are aligned for the fastest kernels, and the first few are long in one direction.
Sizes anySizes(int index, bool batched) {
  Sizes s{anySize(), anySize(), anySize(), batched ? between(1, 5) : 1, oneIn(2)};
  if (index < 9 && !isComplex(type))
    (index % 3 == 0 ? s.m : index % 3 == 1 ? s.n : s.k) = between(1030, 1200);
  if (index % 16 == 9) s = {between(130, 200), between(130, 200), between(90, 130), 1, s.aligned};
  if (index % 8 == 4 && !batched) s = {between(96, 110), between(96, 110), between(96, 110), 1, s.aligned};
  if (index % 16 == 8 && !batched)
    (index / 16 % 2 ? s.m : s.n) = 1, (index / 16 % 2 ? s.n : s.m) = 200, s.k += 64;
  for (int* size : {&s.m, &s.n, &s.k})
    if (s.aligned && index % 4) *size = (*size + 15) / 16 * 16;
  return s;
}

// The product may be rounded to the result's type before C is added.
double toleranceOf(const Types& types, int k) {
  return (toleranceFor(k, types.least) + epsilonOf(types.output) * sqrt(k)) *
         (types.input == CUDA_R_8I ? 128 * 128 : 1);
}

Number productOf(Matrix& a, Matrix& b, int k, int i, int j, int member) {
  return sumOf(k, [&](int l) { return a(i, l, member) * b(l, j, member); });
}

enum Form { Single, Array, Strided, Grouped, kForms };

void multiply(int index, bool mixed) {
  Form form = Form(index % kForms);
  Types t = mixed ? anyMixedTypes(true) : plainTypes();
  if (form == Grouped && (isComplex(t.input) || t.scale != t.input)) form = Single;
  auto [m, n, k, batch, aligned] = anySizes(index, form != Single);
  // NVIDIA's library takes few int8 matrices that are not aligned, and assumes the alignment of pointers in
  // arrays.
  aligned |= (t.input == CUDA_R_8I && !oneIn(4)) || form == Grouped || (form == Array && mixed && k % 2 == 0);
  cublasOperation_t opA = anyOperation(), opB = anyOperation();
  Matrix a({m, k, opA, {}, batch, t.input, aligned}), b({k, n, opB, {}, batch, t.input, aligned});
  Matrix c({m, n, CUBLAS_OP_N, {}, batch, t.output, aligned});
  if (form == Grouped) cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST), scalarsOnDevice = false;
  Scalar alpha(t.scale), beta(t.scale);
  // NVIDIA's library reads A regardless when it comes in an array.
  if (alpha.value == 0.0 && !scalarsOnDevice && (form == Single || form == Strided)) a.poison();
  if (beta.value == 0.0) c.poison();
  Pointer A = a.data(), B = b.data(), C = c.data(), F = alpha.data(), G = beta.data();
  bool half = t.compute == CUBLAS_COMPUTE_16F && oneIn(2), done = false;
  note("form %d, compute %d", form, t.compute);

  if (form == Grouped && mixed)
    done = succeeded(cublasGemmGroupedBatchedEx(handle, &opA, &opB, &m, &n, &k, F, a.members(), t.input,
                                                &a.ld, b.members(), t.input, &b.ld, G, c.members(), t.output,
                                                &c.ld, 1, &batch, t.compute));
  else if (form == Grouped)
    done = CALL_NAMED(SgemmGroupedBatched, DgemmGroupedBatched, SgemmGroupedBatched, DgemmGroupedBatched,
                      &opA, &opB, &m, &n, &k, F, a.members(), &a.ld, b.members(), &b.ld, G, c.members(),
                      &c.ld, 1, &batch);
  else if (half)
    done = succeeded(form == Single ? cublasHgemm(handle, opA, opB, m, n, k, F, A, a.ld, B, b.ld, G, C, c.ld)
                     : form == Array
                         ? cublasHgemmBatched(handle, opA, opB, m, n, k, F, a.members(), a.ld, b.members(),
                                              b.ld, G, c.members(), c.ld, batch)
                         : cublasHgemmStridedBatched(handle, opA, opB, m, n, k, F, A, a.ld, a.stride, B, b.ld,
                                                     b.stride, G, C, c.ld, c.stride, batch));
  else if (mixed && form == Single && t.scale == CUDA_R_32F && oneIn(3))
    done = succeeded(cublasSgemmEx(handle, opA, opB, m, n, k, F, A, t.input, a.ld, B, t.input, b.ld, G, C,
                                   t.output, c.ld));
  else if (mixed)
    done = succeeded(form == Single ? cublasGemmEx(handle, opA, opB, m, n, k, F, A, t.input, a.ld, B, t.input,
                                                   b.ld, G, C, t.output, c.ld, t.compute, CUBLAS_GEMM_DEFAULT)
                     : form == Array
                         ? cublasGemmBatchedEx(handle, opA, opB, m, n, k, F, a.members(), t.input, a.ld,
                                               b.members(), t.input, b.ld, G, c.members(), t.output, c.ld,
                                               batch, t.compute, CUBLAS_GEMM_DEFAULT)
                         : cublasGemmStridedBatchedEx(handle, opA, opB, m, n, k, F, A, t.input, a.ld,
                                                      a.stride, B, t.input, b.ld, b.stride, G, C, t.output,
                                                      c.ld, c.stride, batch, t.compute, CUBLAS_GEMM_DEFAULT));
  else if (form == Single)
    done = oneIn(4) ? CALL_PAIR(gemm_64, gemm3m, opA, opB, m, n, k, F, A, a.ld, B, b.ld, G, C, c.ld)
                    : CALL(gemm, opA, opB, m, n, k, F, A, a.ld, B, b.ld, G, C, c.ld);
  else if (form == Array)
    done = CALL(gemmBatched, opA, opB, m, n, k, F, a.members(), a.ld, b.members(), b.ld, G, c.members(), c.ld,
                batch);
  else
    done = CALL(gemmStridedBatched, opA, opB, m, n, k, F, A, a.ld, a.stride, B, b.ld, b.stride, G, C, c.ld,
                c.stride, batch);
  if (!done) return;

  c.expect([&, k = k](int i, int j, int member) {
    return scaled(alpha.value, productOf(a, b, k, i, j, member)) + scaled(beta.value, c(i, j, member));
  });
  c.check("C", toleranceOf(t, k));
}

// A matrix with its cuBLASLt layout. One that is stored by rows is the transpose of one stored by columns.
struct Described : Matrix {
  Described(int rows, int columns, bool transposed, bool byRows, Type t, const Sizes& s)
      : Matrix({rows, columns, transposed != byRows ? CUBLAS_OP_T : CUBLAS_OP_N, {}, s.batch, t, s.aligned}) {
    cublasLtMatrixLayoutCreate(&layout, t, transposed ? columns : rows, transposed ? rows : columns, ld);
    int order = byRows ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL;
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &s.batch, sizeof s.batch);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride,
                                     sizeof stride);
  }
  ~Described() { cublasLtMatrixLayoutDestroy(layout); }

  cublasLtMatrixLayout_t layout;
};

cublasLtHandle_t ltHandle() {
  static cublasLtHandle_t made = (cublasLtCreate(&made), made);
  return made;
}

double gelu(double x) { return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); }

void multiplyWithEpilogue(int index) {
  constexpr uint32_t kRelu = 2, kBias = 4, kReluGradient = 8, kSums = 16, kGelu = 32, kGeluGradient = 64,
                     kAux = 128;
  constexpr uint32_t kEpilogues[] = {1, 1, 2, 4, 6, 32, 36, 130, 134, 136, 152, 160, 164, 192, 208, 256, 512};
  uint32_t epilogue = isComplex(type) && oneIn(2) ? 1 : kEpilogues[between(0, 16)];
  bool plain = epilogue == CUBLASLT_EPILOGUE_DEFAULT, inputSums = epilogue >= CUBLASLT_EPILOGUE_BGRADA;
  if (!plain) type = oneIn(5) ? CUDA_R_64F : CUDA_R_32F;
  Types t = anyMixedTypes(plain);
  if (t.output == CUDA_R_32I && oneIn(2)) t.output = CUDA_R_8I, t.scale = CUDA_R_32F;
  Sizes s = anySizes(index, !inputSums && !(epilogue & kSums) && oneIn(3));
  int m = std::max(s.m, 1), n = std::max(s.n, 1), k = std::max(s.k, 1);
  cublasOperation_t opA = cublasOperation_t(oneIn(2)), opB = cublasOperation_t(oneIn(2));
  bool byRows = plain && oneIn(2), inPlace = oneIn(2);
  Described a(m, k, opA, plain && oneIn(3), t.input, s), b(k, n, opB, plain && oneIn(3), t.input, s);
  Described c(m, n, false, byRows, t.output, s), separate(m, n, false, byRows, t.output, s);
  Described& d = inPlace ? c : separate;
  Scalar any(t.scale), small(t.scale, 1.0 / 256), beta(t.scale);
  Scalar& alpha = t.output == CUDA_R_8I ? small : any;
  if (beta.value == 0.0) c.poison();
  Matrix bias({epilogue == CUBLASLT_EPILOGUE_BGRADB ? n : m, 1, CUBLAS_OP_N, {}, s.batch, t.output, true});
  Matrix aux({m, n, CUBLAS_OP_N, {}, s.batch, t.output, true});
  int64_t maskLd = (m + 127) / 128 * 128, maskStride = maskLd * n;
  ::Array mask(CUDA_R_8I, maskStride / 8 * s.batch, false, true);
  for (int i = 0; i < maskStride / 8 * s.batch; ++i) mask.randomize(i);
  bool bits = epilogue & (kRelu | kReluGradient);
  note("epilogue %u, compute %d, by rows %d, in place %d", epilogue, t.compute, byRows, inPlace);

  cublasLtMatmulDesc_t desc;
  cublasLtMatmulDescCreate(&desc, t.compute, t.scale);
  auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) {
    succeeded(cublasLtMatmulDescSetAttribute(desc, attribute, &value, sizeof value));
  };
  set(CUBLASLT_MATMUL_DESC_TRANSA, opA);
  set(CUBLASLT_MATMUL_DESC_TRANSB, opB);
  set(CUBLASLT_MATMUL_DESC_POINTER_MODE, int{scalarsOnDevice});
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
  // NVIDIA's library refuses what the epilogue has no use for.
  if (inputSums || epilogue & (kBias | kSums)) set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data());
  if (epilogue & kBias && s.batch > 1) set(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, bias.stride);
  if (epilogue & kAux) {
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, bits ? mask.data() : aux.data());
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, bits ? maskLd : aux.ld);
    if (s.batch > 1) set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, bits ? maskStride : aux.stride);
  }

  cublasLtMatmulPreference_t preference;
  cublasLtMatmulPreferenceCreate(&preference);
  uint32_t alignment = s.aligned ? 16 : bytesOf(t.input);
  for (int attribute = CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES;
       attribute <= CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES; ++attribute)
    succeeded(cublasLtMatmulPreferenceSetAttribute(
        preference, cublasLtMatmulPreferenceAttributes_t(attribute), &alignment, sizeof alignment));
  cublasLtMatmulHeuristicResult_t choice;
  int found = 0;
  bool done = succeeded(cublasLtMatmulAlgoGetHeuristic(ltHandle(), desc, a.layout, b.layout, c.layout,
                                                       d.layout, preference, 1, &choice, &found)) &&
              succeeded(found ? cublasLtMatmul(ltHandle(), desc, alpha.data(), a.data(), a.layout, b.data(),
                                               b.layout, beta.data(), c.data(), c.layout, d.data(), d.layout,
                                               &choice.algo, nullptr, 0, stream)
                              : CUBLAS_STATUS_NOT_SUPPORTED);
  succeeded(cublasLtMatmulPreferenceDestroy(preference));
  succeeded(cublasLtMatmulDescDestroy(desc));
  if (!done) return;

  // The activation may see its input rounded to D's type.
  double tolerance = t.output == CUDA_R_8I ? 1 : toleranceOf(t, k) + (plain ? 0 : toleranceFor(0, t.output));
  // NVIDIA's GELU uses an approximate tanh.
  if (epilogue & (kGelu | kGeluGradient)) tolerance += 2e-3;
  std::vector<Number> written = mask.download();
  auto bitAt = [&](int i, int j, int member) {
    int64_t position = member * maskStride + i + j * maskLd;
    return int((epilogue & kRelu ? written[position / 8] : mask[position / 8]).real()) >> position % 8 & 1;
  };
  int wrongBits = 0;
  d.expect([&](int i, int j, int member) -> Number {
    if (byRows) std::swap(i, j);
    Number sum = alpha.value * productOf(a, b, k, i, j, member) + scaled(beta.value, c(i, j, member));
    if (t.output == CUDA_R_8I) return std::clamp(sum.real(), -128.0, 127.0);
    if (plain) return sum;
    double x = sum.real() + (epilogue & kBias ? bias(i, 0, member).real() : 0),
           before = aux(i, j, member).real();
    if (epilogue & kGelu && epilogue & kAux) aux.stored(i, j, member) = x;
    if (epilogue & kRelu && epilogue & kAux && fabs(x) > tolerance)
      wrongBits += bitAt(i, j, member) != (x > 0);
    return epilogue & kRelu           ? std::max(x, 0.0)
           : epilogue & kGelu         ? gelu(x)
           : epilogue & kReluGradient ? x * bitAt(i, j, member)
           : epilogue & kGeluGradient ? x * (gelu(before + 1e-5) - gelu(before - 1e-5)) / 2e-5
                                      : x;
  });
  d.check("D", tolerance);
  aux.check("aux", tolerance);
  if (wrongBits) fail("%d bits of the mask are wrong", wrongBits);
  if (epilogue & kSums)
    bias.expect([&](int i, int, int) { return sumOf(n, [&](int j) { return d(i, j); }); });
  if (inputSums)
    bias.expect([&](int i, int, int) {
      return sumOf(k, [&](int l) { return epilogue == CUBLASLT_EPILOGUE_BGRADA ? a(i, l) : b(l, i); });
    });
  bias.check("the bias", tolerance * sqrt(n + 8));
}

void transform(int index) {
  Type t = type == CUDA_R_32F && index % 2 ? CUDA_R_16F : type;
  Sizes s{anySize() + 1, anySize() + 1, 0, between(1, 3), true};
  cublasOperation_t opA = cublasOperation_t(oneIn(2)), opB = cublasOperation_t(oneIn(2));
  bool byRows = oneIn(2);
  Described a(s.m, s.n, opA, oneIn(2), t, s), b(s.m, s.n, opB, oneIn(2), t, s),
      c(s.m, s.n, false, byRows, t, s);
  Scalar alpha, beta;
  cublasLtMatrixTransformDescOpaque_t desc;
  int mode = scalarsOnDevice;
  cublasLtMatrixTransformDescInit(&desc, type);
  cublasLtMatrixTransformDescSetAttribute(&desc, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, &opA, sizeof opA);
  cublasLtMatrixTransformDescSetAttribute(&desc, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, &opB, sizeof opB);
  cublasLtMatrixTransformDescSetAttribute(&desc, CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, &mode,
                                          sizeof mode);
  if (!succeeded(cublasLtMatrixTransform(ltHandle(), &desc, alpha.data(), a.data(), a.layout, beta.data(),
                                         b.data(), b.layout, c.data(), c.layout, stream)))
    return;
  c.expect([&](int i, int j, int member) {
    if (byRows) std::swap(i, j);
    return alpha.value * a(i, j, member) + beta.value * b(i, j, member);
  });
  c.check("C", toleranceFor(2, t));
}

Family families[] = {{"gemm", 128, [](int index) { multiply(index, false); }},
                     {"gemm_ex", 200, [](int index) { multiply(index, true); }},
                     {"lt_matmul", 240, multiplyWithEpilogue},
                     {"lt_transform", 24, transform}};

}  // namespace
