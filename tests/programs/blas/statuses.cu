// flags: -lcublas -lcublasLt
// The statuses of bad arguments. The expected output is NVIDIA's library's.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <fcntl.h>
#include <unistd.h>

#include <vector>

// NVIDIA's library also complains on standard output, in words that are no part of its interface.
int output;
void show(const char* call, cublasStatus_t status) {
  dprintf(output, "%s: %s\n", call, cublasGetStatusName(status) + 14);
}
#define SHOW(call) show(#call, cublas##call)

int main() {
  output = dup(1);
  dup2(open("/dev/null", O_WRONLY), 1);
  cublasHandle_t h;
  cublasCreate(&h);
  std::vector<float> host(1024, 1);
  float *a, *b, *c, **list, value = 2, *f = &value, *none = nullptr;
  int *integers, info = 0;
  for (float** each : {&a, &b, &c})
    cudaMalloc(each, 4096), cudaMemcpy(*each, host.data(), 4096, cudaMemcpyHostToDevice);
  cudaMalloc(&integers, 4096);
  cudaMalloc(&list, sizeof c);
  cudaMemcpy(list, &c, sizeof c, cudaMemcpyHostToDevice);
  auto *za = reinterpret_cast<cuComplex*>(a), *zc = reinterpret_cast<cuComplex*>(c);
  cuComplex z = {2, 0};
  const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C, conjugate = CUBLAS_OP_CONJG;
  const auto lower = CUBLAS_FILL_MODE_LOWER, full = CUBLAS_FILL_MODE_FULL;
  const auto unit = CUBLAS_DIAG_UNIT;
  const auto left = CUBLAS_SIDE_LEFT, right = CUBLAS_SIDE_RIGHT;
  const auto F32 = CUDA_R_32F, F16 = CUDA_R_16F, F64 = CUDA_R_64F, B16 = CUDA_R_16BF;
  const auto any = CUBLAS_GEMM_DEFAULT;

  SHOW(SetStream(nullptr, nullptr));
  SHOW(Destroy(nullptr));
  SHOW(GetStream(h, nullptr));
  SHOW(SetPointerMode(h, cublasPointerMode_t(2)));
  SHOW(SetMathMode(h, cublasMath_t(7)));
  SHOW(SetSmCountTarget(h, -1));
  SHOW(SetWorkspace(h, a + 1, 1024));
  SHOW(SetVector(4, 4, host.data(), 0, c, 1));
  SHOW(SetVector(4, 0, host.data(), 1, c, 1));
  SHOW(SetVector(0, 4, host.data(), 1, c, 1));
  SHOW(GetVector(4, 4, c, -1, host.data(), 1));
  SHOW(SetVector(4, 4, host.data(), 1, none, 1));
  SHOW(SetMatrix(-1, 4, 4, host.data(), 4, c, 4));
  SHOW(SetMatrix(4, 4, 4, host.data(), 0, c, 4));
  SHOW(SetMatrix(4, 4, 4, host.data(), 3, c, 4));
  SHOW(GetMatrix(0, 4, 4, c, 4, host.data(), 4));
  cudaGetLastError();

  SHOW(Saxpy(nullptr, 4, f, a, 1, c, 1));
  SHOW(Saxpy(h, -1, f, a, 1, c, 1));
  SHOW(Sscal(h, 4, f, c, -1));
  SHOW(Sscal(h, 4, f, c, 0));
  SHOW(Snrm2(h, 4, a, 1, none));
  SHOW(Isamax(h, 4, a, 1, nullptr));
  SHOW(DotEx(h, 4, a, F32, 1, b, F64, 1, f, F32, F32));
  SHOW(AxpyEx(h, 4, f, F32, a, F32, 1, c, F16, 1, F32));

  SHOW(Sgemv(h, T, 4, 2, f, a, 3, b, 1, f, c, 1));
  SHOW(Sgemv(h, N, 4, 0, f, a, 4, b, 1, f, c, 1));
  SHOW(Sgemv(h, N, 0, 4, f, a, 0, b, 1, f, c, 1));
  SHOW(Sgbmv(h, N, 4, 4, 1, 1, f, a, 2, b, 1, f, c, 1));
  SHOW(Sgbmv(h, N, 4, 4, -1, 1, f, a, 4, b, 1, f, c, 1));
  SHOW(Ssymv(h, full, 4, f, a, 4, b, 1, f, c, 1));
  SHOW(Ssbmv(h, lower, 4, 2, f, a, 2, b, 1, f, c, 1));
  SHOW(Sspmv(h, lower, -1, f, a, b, 1, f, c, 1));
  SHOW(Strmv(h, lower, N, cublasDiagType_t(2), 4, a, 4, c, 1));
  SHOW(Strsv(h, lower, N, unit, 4, a, 3, c, 1));
  SHOW(Stbsv(h, lower, N, unit, 4, -1, a, 4, c, 1));
  SHOW(Sger(h, 4, 4, f, a, 1, b, 0, c, 4));
  SHOW(Sger(h, 4, 2, f, a, 1, b, 1, c, 3));
  SHOW(Ssyr(h, lower, 4, f, a, 0, c, 4));

  SHOW(Sgemm(h, conjugate, N, 4, 4, 4, f, a, 4, b, 4, f, c, 4));
  SHOW(Sgemm(h, N, N, 4, 4, -1, f, a, 4, b, 4, f, c, 4));
  SHOW(Sgemm(h, N, T, 4, 5, 4, f, a, 4, b, 4, f, c, 4));
  SHOW(Sgemm(h, N, N, 0, 4, 4, f, a, 0, b, 4, f, c, 0));
  SHOW(Sgemm(h, N, N, 4, 0, 4, f, a, 3, b, 4, f, c, 4));
  SHOW(Sgemm(h, N, N, 4, 4, 4, none, a, 4, b, 4, f, c, 4));
  SHOW(Sgemm(h, N, N, 4, 4, 4, f, a, 4, b, 4, none, c, 4));
  SHOW(Sgemm(h, N, N, 4, 4, 4, f, a, 4, b, 4, f, none, 4));
  SHOW(Sgemm(h, N, N, 0, 4, 4, none, none, 1, none, 4, none, none, 1));
  SHOW(SgemmBatched(h, N, N, 4, 4, 4, f, list, 4, list, 4, f, list, 4, -1));
  SHOW(SgemmBatched(h, N, N, 4, 4, 4, f, list, 4, list, 4, f, list, 4, 0));
  SHOW(SgemmStridedBatched(h, N, N, 4, 4, 4, f, a, 4, 0, b, 4, 0, f, c, 3, 16, 2));
  SHOW(GemmEx(h, N, N, 4, 4, 4, f, a, F16, 4, b, F32, 4, f, c, F32, 4, CUBLAS_COMPUTE_32F, any));
  SHOW(GemmEx(h, N, N, 4, 4, 4, f, a, F32, 4, b, F32, 4, f, c, F16, 4, CUBLAS_COMPUTE_32F, any));
  SHOW(GemmEx(h, N, N, 4, 4, 4, f, a, F32, 4, b, F32, 4, f, c, F32, 4, CUBLAS_COMPUTE_16F, any));
  SHOW(GemmEx(h, N, N, 4, 4, 4, f, a, B16, 4, b, B16, 4, f, c, B16, 4, CUBLAS_COMPUTE_16F, any));
  SHOW(GemmEx(h, N, N, 4, 4, 4, f, a, F64, 4, b, F64, 4, f, c, F64, 4, CUBLAS_COMPUTE_32F, any));
  SHOW(GemmEx(h, N, N, 4, 4, 4, f, a, F32, 4, b, F32, 4, f, c, F32, 4, cublasComputeType_t(99), any));
  SHOW(GemmEx(h, N, N, 4, 4, 4, f, a, F32, 3, b, F32, 4, f, c, F32, 4, CUBLAS_COMPUTE_32F, any));
  SHOW(Ssymm(h, right, lower, 2, 4, f, a, 3, b, 4, f, c, 4));
  SHOW(Ssymm(h, cublasSideMode_t(2), lower, 4, 4, f, a, 4, b, 4, f, c, 4));
  SHOW(Ssyrk(h, lower, T, 2, 4, f, a, 3, f, c, 4));
  SHOW(Ssyrk(h, full, N, 4, 4, f, a, 4, f, c, 4));
  SHOW(Ssyrk(h, lower, C, 0, 4, f, a, 4, f, c, 4));
  SHOW(Csyrk(h, lower, C, 0, 4, &z, za, 4, &z, zc, 4));
  SHOW(Cherk(h, lower, T, 0, 4, f, za, 4, f, zc, 4));
  SHOW(Ssyr2k(h, lower, N, 4, 4, f, a, 4, b, 3, f, c, 4));
  SHOW(Strsm(h, left, lower, N, unit, 4, 2, f, a, 3, c, 4));
  SHOW(Strsm(h, left, lower, N, unit, 4, 4, none, a, 4, c, 4));
  SHOW(Strmm(h, left, lower, N, unit, 4, 4, f, a, 4, b, 4, c, 3));
  SHOW(Sgeam(h, T, N, 4, 4, f, c, 4, f, b, 4, c, 4));
  SHOW(Sgeam(h, N, N, 4, 4, f, c, 5, f, b, 4, c, 4));
  SHOW(Sgeam(h, N, N, 4, 4, f, a, 4, f, b, 3, c, 4));
  SHOW(Sdgmm(h, left, 4, 4, a, 3, b, 1, c, 4));
  SHOW(SgetrfBatched(h, 4, list, 3, integers, integers + 8, 1));
  SHOW(SgetrfBatched(h, -1, list, 4, integers, integers + 8, 1));
  SHOW(SgetrsBatched(h, N, 4, 1, list, 3, integers, list, 4, &info, 1));
  dprintf(output, "info %d\n", info);
  SHOW(SmatinvBatched(h, 33, list, 33, list, 33, integers, 1));

  cublasLtHandle_t lt;
  cublasLtMatmulDesc_t desc;
  cublasLtMatrixLayout_t square, wide, cramped, halves;
  cublasLtCreate(&lt);
  cublasLtMatmulDescCreate(&desc, CUBLAS_COMPUTE_32F, F32);
  cublasLtMatrixLayoutCreate(&square, F32, 4, 4, 4);
  cublasLtMatrixLayoutCreate(&wide, F32, 4, 8, 4);
  cublasLtMatrixLayoutCreate(&cramped, F32, 4, 4, 2);
  cublasLtMatrixLayoutCreate(&halves, F16, 4, 4, 4);
  auto multiply = [&](cublasLtHandle_t with, float* alpha, cublasLtMatrixLayout_t first,
                      cublasLtMatrixLayout_t second) {
    return cublasLtMatmul(with, desc, alpha, a, first, b, second, f, c, square, c, square, nullptr, nullptr,
                          0, nullptr);
  };
  show("matmul without a handle", multiply(nullptr, f, square, square));
  show("matmul without a layout", multiply(lt, f, nullptr, square));
  show("matmul of sizes that do not fit", multiply(lt, f, wide, square));
  show("matmul with a small leading dimension", multiply(lt, f, cramped, square));
  show("matmul of half and float", multiply(lt, f, halves, square));
  uint32_t epilogue = CUBLASLT_EPILOGUE_BIAS;
  SHOW(LtMatmulDescSetAttribute(desc, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, 2));
  SHOW(LtMatmulDescSetAttribute(desc, CUBLASLT_MATMUL_DESC_EPILOGUE, nullptr, 4));
  SHOW(LtMatmulDescSetAttribute(desc, cublasLtMatmulDescAttributes_t(63), &epilogue, 4));
  SHOW(LtMatmulDescGetAttribute(desc, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, 0, nullptr));
  SHOW(LtMatmulDescDestroy(nullptr));

#ifdef __HEDDLE__
  // NVIDIA's library lets these through, or crashes.
  for (cublasStatus_t status :
       {cublasSetVector(-1, 4, host.data(), 1, c, 1), cublasSgemv(h, N, -1, 4, f, a, 4, b, 1, f, c, 1),
        cublasSgemv(h, N, 4, 4, f, a, 4, b, 0, f, c, 1), cublasSgemv(h, N, 4, 4, f, a, 4, b, 1, f, c, 0),
        cublasSgemv(h, conjugate, 4, 4, f, a, 4, b, 1, f, c, 1),
        cublasSgemv(h, N, 4, 4, none, a, 4, b, 1, f, c, 1),
        cublasSgemvStridedBatched(h, N, 4, 4, f, a, 4, 16, b, 1, 4, f, c, 1, 4, -1),
        multiply(lt, none, square, square), cublasSgemm(h, N, N, 4, 4, 4, f, none, 4, b, 4, f, c, 4)})
    if (status != CUBLAS_STATUS_INVALID_VALUE) show("one that must be refused", status);
#endif

  cudaMemcpy(host.data(), c, 4096, cudaMemcpyDeviceToHost);
  dprintf(output, "the output is %s\n", host == std::vector<float>(1024, 1) ? "untouched" : "changed");
}
