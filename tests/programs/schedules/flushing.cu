// flags: -ftz=true
// A kernel whose arithmetic is all single precision flushes through the CPU's own mode, and one that also has
// doubles does it in code. Both must agree, and neither may change the host's arithmetic.

#include <initializer_list>

template <bool withDouble>
__global__ void flush(const float* in, float* out, double* wide) {
  float x = in[threadIdx.x], *mine = out + 5 * threadIdx.x;
  mine[0] = x * in[4];
  mine[1] = x + x;
  mine[2] = -x;
  mine[3] = fmaxf(x, -1.0f);
  mine[4] = x > 0;
  if (withDouble && threadIdx.x == 0) *wide *= 0.5;
}

int main() {
  float *in, *out;
  double* wide;
  cudaMallocManaged(&in, 20);
  cudaMallocManaged(&out, 80);
  cudaMallocManaged(&wide, 8);
  const float values[] = {1e-40f, -1e-40f, 2e-38f, 3.0f, 0.25f};
  memcpy(in, values, sizeof values);
  *wide = 0x1p-1070;
  for (auto kernel : {flush<false>, flush<true>}) {
    memset(out, 0xff, 80);
    kernel<<<1, 4>>>(in, out, wide);
    cudaDeviceSynchronize();
    for (int i = 0; i < 20; i++) printf("%g%c", out[i], i == 19 ? '\n' : ' ');
  }
  printf("double %a host %g\n", *wide, in[0] * 2);
}
