// flags: -lcublas
// SGEMM with every transpose and padded leading dimensions; special alpha and beta; bad arguments.
#include <cublas_v2.h>
#include <fcntl.h>
#include <unistd.h>
#include <cmath>
#include <cstdio>
#include <vector>

const int M = 37, N = 21, K = 45, LD = 50;

static float* upload(int mul, int mod) {
  std::vector<float> v(LD * LD);
  for (int i = 0; i < LD * LD; i++) v[i] = mod ? float((i * mul + i / 7) % mod - mod / 2) : NAN;
  float* d;
  cudaMalloc(&d, v.size() * 4);
  cublasSetVector(v.size(), 4, v.data(), 1, d, 1);
  return d;
}

static void report(const char* name, float* d) {
  std::vector<float> c(LD * LD);
  cublasGetMatrix(LD, LD, 4, d, LD, c.data(), LD);
  double inside = 0, outside = 0;
  for (int i = 0; i < LD * LD; i++) {
    if (i % LD < M && i / LD < N)
      inside += c[i] * (i % 23 + 1);
    else
      outside += std::isnan(c[i]) ? 1 : c[i];
  }
  printf("%-14s first %g last %g weighted %.1f padding %.0f\n", name, c[0] + 0.0f,
         c[(N - 1) * LD + M - 1] + 0.0f, inside, outside);
  cudaFree(d);
}

int main() {
  cublasHandle_t h;
  cublasCreate(&h);
  float *a = upload(3, 13), *b = upload(5, 9), *c, alpha = 1.5f, beta = -2, zero = 0;
  const cublasOperation_t n = CUBLAS_OP_N, t = CUBLAS_OP_T;
  const char* names[] = {"NN", "NT", "TN", "TT"};
  for (int i = 0; i < 4; i++) {
    cublasSgemm(h, i & 2 ? t : n, i & 1 ? t : n, M, N, K, &alpha, a, LD, b, LD - 1, &beta, c = upload(1, 5),
                LD);
    report(names[i], c);
  }
  cublasSgemm(h, n, n, M, N, K, &alpha, a, LD, b, LD, &zero, c = upload(0, 0), LD);
  report("beta 0, NaN C", c);
  cublasSgemm(h, n, n, M, N, 0, &alpha, a, LD, b, LD, &beta, c = upload(1, 5), LD);
  report("k 0", c);
  cublasSgeam(h, t, n, M, N, &alpha, a, LD, &beta, b, LD, c = upload(1, 5), LD);
  report("geam", c);
  cublasSsyrk(h, CUBLAS_FILL_MODE_LOWER, t, N, K, &alpha, a, LD, &beta, c = upload(1, 5), LD);
  report("syrk", c);

  c = upload(1, 5);
  // cuBLAS also complains on standard output. Its wording is not part of the interface, so that is discarded.
  fflush(stdout);
  int real = dup(1);
  dup2(open("/dev/null", O_WRONLY), 1);
  auto status = [=](const char* what, cublasStatus_t s) {
    dprintf(real, "%s: %s\n", what, cublasGetStatusName(s));
  };
  status("m 0", cublasSgemm(h, n, n, 0, N, K, &alpha, a, LD, b, LD, &beta, c, LD));
  status("negative n", cublasSgemm(h, n, n, M, -1, K, &alpha, a, LD, b, LD, &beta, c, LD));
  status("lda under m", cublasSgemm(h, n, n, M, N, K, &alpha, a, M - 1, b, LD, &beta, c, LD));
  status("lda under k, transposed", cublasSgemm(h, t, n, M, N, K, &alpha, a, M, b, LD, &beta, c, LD));
  status("ldc under m", cublasSgemm(h, n, n, M, N, K, &alpha, a, LD, b, LD, &beta, c, N));
  status("null handle", cublasSgemm(nullptr, n, n, M, N, K, &alpha, a, LD, b, LD, &beta, c, LD));
  fflush(stdout);
  dup2(real, 1);
  report("untouched", c);
}
