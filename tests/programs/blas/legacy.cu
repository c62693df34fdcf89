// flags: -lcublas
// cublas.h: letters for options, scalars by value, results returned, and errors kept.
#include <cublas.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

int output;

template <class T>
T* upload(std::initializer_list<T> values) {
  void* pointer = nullptr;
  cublasAlloc(values.size(), sizeof(T), &pointer);
  cublasSetVector(values.size(), sizeof(T), values.begin(), 1, pointer, 1);
  return static_cast<T*>(pointer);
}

void show(const char* name, const void* device) {
  float v[4];
  cublasGetVector(4, sizeof(float), device, 1, v, 1);
  dprintf(output, "%s: %g %g %g %g, status %d\n", name, v[0], v[1], v[2], v[3], cublasGetError());
}

int main() {
  // NVIDIA's library complains of bad arguments on standard output.
  output = dup(1);
  dup2(open("/dev/null", O_WRONLY), 1);
  dprintf(output, "init %d\n", cublasInit());
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cublasSetKernelStream(stream);
  float *a = upload<float>({1, 2, -7, 4}), *b = upload<float>({2, 1, 1, 3}), *c = upload<float>({1, 1, 1, 1});
  dprintf(output, "%g %g %g %d %d\n", cublasSdot(4, a, 1, b, 1), cublasSasum(4, a, 1),
          cublasDnrm2(2, upload<double>({3, 4}), 1), cublasIsamax(4, a, 1), cublasIsamin(4, b, 1));
  cublasSgemm('t', 'N', 2, 2, 2, 2, a, 2, b, 2, -1, c, 2);
  show("gemm", c);
  cublasStrmm('L', 'u', 'n', 'N', 2, 2, 2, a, 2, c, 2);
  show("trmm", c);
  cublasStrsm('l', 'U', 'N', 'n', 2, 2, 0.5f, a, 2, c, 2);
  show("trsm", c);
  cublasSgemv('N', 2, 2, 1, a, 2, b, 1, 0, c, 2);
  show("gemv", c);
  cublasSsyr('L', 2, 3, b, 1, c, 2);
  show("syr", c);
  cublasSrot(2, c, 1, c + 2, 1, 0, 1);
  show("rot", c);

  cuComplex *x = upload<cuComplex>({{1, 2}, {3, -1}}), *y = upload<cuComplex>({{0, 1}, {2, 2}});
  cuComplex dot = cublasCdotc(2, x, 1, y, 1);
  dprintf(output, "dotc: %g %g\n", dot.x, dot.y);
  cublasCaxpy(2, make_cuComplex(0, 1), x, 1, y, 1);
  cublasCsscal(2, 2, y, 1);
  show("axpy and scal", y);

  cublasSgemm('x', 'N', 2, 2, 2, 1, a, 2, b, 2, 0, c, 2);
  show("a bad letter", c);
  show("after reading the error", c);
  dprintf(output, "free %d\n", cublasFree(a));
  dprintf(output, "shutdown %d\n", cublasShutdown());
}
