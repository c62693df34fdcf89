// flags: -lcublas -lcublasLt
// Other ways to ask for the same product: the complex variants, cublasXt's types, and a cuBLASLt algorithm
// chosen by hand.
#include <cublasLt.h>
#include <cublasXt.h>

#include "../runtime/expect.h"

#define DONE(call) EXPECT_EQ(call, CUBLAS_STATUS_SUCCESS)

const cublasOperation_t kN = CUBLAS_OP_N;

// A is [1 3; 2 4] times (1 + i), and each product is A times A.
const float kA[] = {1, 2, 3, 4}, kSquare[] = {7, 10, 15, 22};

template <class Complex>
std::vector<Complex> complexA() {
  std::vector<Complex> values;
  for (float value : kA) values.push_back({value, value});
  return values;
}

template <class Complex>
void expectSquare(Complex* c) {
  OK(cudaDeviceSynchronize());
  for (int i = 0; i < 4; ++i) EXPECT(c[i].x == 0 && c[i].y == 2 * kSquare[i]), c[i] = {-1, -1};
}

template <class T>
T* managed(size_t count) {
  T* pointer = nullptr;
  OK(cudaMallocManaged(&pointer, count * sizeof(T)));
  return pointer;
}

void complexProducts() {
  cublasHandle_t handle;
  DONE(cublasCreate(&handle));
  const cuComplex one{1, 0}, zero{0, 0};
  cuComplex *a = managed<cuComplex>(4), *c = managed<cuComplex>(8), **list = managed<cuComplex*>(4);
  const std::vector<cuComplex> values = complexA<cuComplex>();
  DONE(cublasSetVectorAsync(4, sizeof *a, values.data(), 1, a, 1, nullptr));
  for (auto gemm : {cublasCgemmEx, cublasCgemm3mEx}) {
    DONE(gemm(handle, kN, kN, 2, 2, 2, &one, a, CUDA_C_32F, 2, a, CUDA_C_32F, 2, &zero, c, CUDA_C_32F, 2));
    expectSquare(c);
  }
  DONE(cublasCgemm3mStridedBatched(handle, kN, kN, 2, 2, 2, &one, a, 2, 0, a, 2, 0, &zero, c, 2, 4, 2));
  expectSquare(c), expectSquare(c + 4);
  list[0] = list[1] = a, list[2] = c + 4, list[3] = c;
  DONE(cublasCgemm3mBatched(handle, kN, kN, 2, 2, 2, &one, list, 2, list, 2, &zero, list + 2, 2, 2));
  expectSquare(c), expectSquare(c + 4);

  cublasEmulationStrategy_t strategy;
  DONE(cublasSetEmulationStrategy(handle, CUBLAS_EMULATION_STRATEGY_EAGER));
  DONE(cublasGetEmulationStrategy(handle, &strategy));
  EXPECT_EQ(strategy, CUBLAS_EMULATION_STRATEGY_EAGER);
  DONE(cublasDestroy(handle));
}

template <class Complex, class Gemm>
void multiplyOnHost(cublasXtHandle_t xt, Gemm gemm) {
  const Complex one{1, 0}, zero{0, 0};
  std::vector<Complex> a = complexA<Complex>(), c(4);
  DONE(gemm(xt, kN, kN, 2, 2, 2, &one, a.data(), 2, a.data(), 2, &zero, c.data(), 2));
  expectSquare(c.data());
}

void xtTypes() {
  cublasXtHandle_t xt;
  int device = 0, side = 0;
  cublasXtPinnedMemMode_t pinning;
  DONE(cublasXtCreate(&xt));
  DONE(cublasXtDeviceSelect(xt, 1, &device));
  for (int round = 0; round < 2; ++round) {
    DONE(cublasXtGetBlockDim(xt, &side));
    DONE(cublasXtGetPinningMemMode(xt, &pinning));
    printf("blocks of %d, pinning %d\n", side, pinning);
    DONE(cublasXtSetBlockDim(xt, 64));
    DONE(cublasXtSetPinningMemMode(xt, round ? CUBLASXT_PINNING_DISABLED : CUBLASXT_PINNING_ENABLED));
  }
  multiplyOnHost<cuComplex>(xt, cublasXtCgemm);
  multiplyOnHost<cuDoubleComplex>(xt, cublasXtZgemm);
  double one = 1, zero = 0, a[] = {1, 2, 3, 4}, c[4] = {};
  DONE(cublasXtDgemm(xt, kN, kN, 2, 2, 2, &one, a, 2, a, 2, &zero, c, 2));
  for (int i = 0; i < 4; ++i) EXPECT_EQ(c[i], kSquare[i]);
  DONE(cublasXtDestroy(xt));
}

void ltAttributes() {
  int major = 0;
  DONE(cublasLtGetProperty(MAJOR_VERSION, &major));
  EXPECT_EQ(major, cublasLtGetVersion() / 10000);

  size_t written = 0;
  uint64_t limit = 1 << 20, found = 0;
  cublasLtMatmulPreferenceOpaque_t preference;
  DONE(cublasLtMatmulPreferenceInit(&preference));
  DONE(cublasLtMatmulPreferenceSetAttribute(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &limit,
                                            sizeof limit));
  DONE(cublasLtMatmulPreferenceGetAttribute(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &found,
                                            sizeof found, &written));
  EXPECT(found == limit && written == sizeof found);

  cublasLtMatrixTransformDesc_t transform;
  int32_t scale = -1;
  DONE(cublasLtMatrixTransformDescCreate(&transform, CUDA_R_64F));
  DONE(cublasLtMatrixTransformDescGetAttribute(transform, CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE, &scale,
                                               sizeof scale, &written));
  EXPECT_EQ(scale, CUDA_R_64F);
  DONE(cublasLtMatrixTransformDescDestroy(transform));
}

// As programs do that try every algorithm.
void ltAlgorithms() {
  constexpr auto kCompute = CUBLAS_COMPUTE_32F;
  constexpr auto kType = CUDA_R_32F;
  cublasLtHandle_t lt;
  cublasLtMatmulDescOpaque_t product;
  cublasLtMatrixLayoutOpaque_t layout;
  DONE(cublasLtCreate(&lt));
  DONE(cublasLtMatmulDescInit(&product, kCompute, kType));
  DONE(cublasLtMatrixLayoutInit(&layout, kType, 2, 2, 2));
  float one = 1, zero = 0, *a = managed<float>(4), *c = managed<float>(4);
  OK(cudaMemcpy(a, kA, sizeof kA, cudaMemcpyDefault));

  int ids[4], count = 0, usable = 0;
  DONE(cublasLtMatmulAlgoGetIds(lt, kCompute, kType, kType, kType, kType, kType, 4, ids, &count));
  for (int i = 0; i < count; ++i) {
    cublasLtMatmulAlgo_t algo;
    cublasLtMatmulHeuristicResult_t result;
    int32_t id = -1, splits = 1;
    size_t written = 0;
    DONE(cublasLtMatmulAlgoInit(lt, kCompute, kType, kType, kType, kType, kType, ids[i], &algo));
    DONE(
        cublasLtMatmulAlgoConfigSetAttribute(&algo, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, &splits, sizeof splits));
    DONE(cublasLtMatmulAlgoConfigGetAttribute(&algo, CUBLASLT_ALGO_CONFIG_ID, &id, sizeof id, &written));
    EXPECT_EQ(id, ids[i]);
    if (cublasLtMatmulAlgoCheck(lt, &product, &layout, &layout, &layout, &layout, &algo, &result) ||
        result.workspaceSize)
      continue;
    ++usable;
    OK(cudaMemset(c, 0, sizeof kA));
    DONE(cublasLtMatmul(lt, &product, &one, a, &layout, a, &layout, &zero, c, &layout, c, &layout, &algo,
                        nullptr, 0, nullptr));
    for (int n = 0; n < 4; ++n) EXPECT_EQ(fetch(c + n), kSquare[n]);
  }
  EXPECT(usable > 0);
  DONE(cublasLtDestroy(lt));
}

int main() {
  RUN(complexProducts);
  RUN(xtTypes);
  RUN(ltAttributes);
  RUN(ltAlgorithms);
}
