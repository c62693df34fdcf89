// Kernels with different access patterns and widths. patterns.csv has what Nsight Compute 2025.3 counted for
// them on an H100, built by Heddle with -arch=sm_90; docs/profile.md names the metrics.
#include <cuda_pipeline.h>
#include <mma.h>

#define ID (blockIdx.x * blockDim.x + threadIdx.x)
#define KERNEL extern "C" __global__ void

struct Particle {
  float x, y, z;
};

KERNEL copy_bytes(const char* in, char* out) { out[ID] = in[ID]; }
KERNEL copy_shorts(const short* in, short* out) { out[ID] = in[ID + 1]; }
KERNEL copy_floats(const float* in, float* out) { out[ID] = in[ID]; }
KERNEL copy_doubles(const double* in, double* out) { out[ID + 1] = in[ID]; }
KERNEL copy_float4(const float4* in, float4* out) { out[ID] = in[ID + 1]; }
KERNEL misaligned(const float* in, float* out) { out[ID + 3] = in[ID + 1]; }
KERNEL strided(const float* in, float* out) { out[ID * 2] = in[ID * 33]; }
KERNEL broadcast(const float* in, float* out) { out[ID / 4] = in[blockIdx.x]; }
KERNEL reversed(const float* in, float* out) { out[ID] = in[4001 - ID]; }
KERNEL scattered(const int* in, int* out) { out[ID * 40503u % 8191] = in[ID * 2654435761u >> 21]; }
KERNEL structs(const Particle* in, Particle* out) {
  Particle p = in[ID];
  out[ID] = {p.y, p.z, p.x};
}
KERNEL partial_warps(const float* in, float* out) {
  if (ID < 1000) out[ID] = in[ID];
}
KERNEL odd_blocks(const float* in, float* out) { out[ID] = in[ID]; }
KERNEL blocks_2d(const float* in, float* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 100 && y < 50) out[x * 50 + y] = in[y * 100 + x];
}
KERNEL divergent(const float* in, float* out) {
  if (ID % 3 == 0)
    out[ID] = sqrtf(in[ID]);
  else if (ID % 64 < 40)
    reinterpret_cast<short*>(out)[ID + 8192] = reinterpret_cast<const short*>(in)[2 * ID];
}
KERNEL ragged_loop(const float* in, float* out) {
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < ID % 7; ++i) sum += in[ID * 7 + i];
  out[ID] = sum;
}
KERNEL grid_stride(const float* in, float* out, int n) {
  for (int i = ID; i < n; i += gridDim.x * blockDim.x) out[i] += 2 * in[i];
}
KERNEL stencil(const float* __restrict__ in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n];
}
KERNEL naive_matmul(const float* in, float* out, int n) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += in[y * n + k] * in[n * n + k * n + x];
  out[y * n + x] = sum;
}

// Writes and reads shared memory with the given strides.
template <class T, int kWrite, int kRead, int kShare = 1>
__device__ void exchange(const T* in, T* out) {
  __shared__ T tile[64 * (kWrite > kRead ? kWrite : kRead)];
  tile[threadIdx.x * kWrite] = in[ID];
  __syncthreads();
  out[ID] = tile[(63 - threadIdx.x) / kShare * kRead];
}

KERNEL shared_bytes(const char* in, char* out) { exchange<char, 1, 8>(in, out); }
KERNEL shared_shorts(const short* in, short* out) { exchange<short, 64, 3>(in, out); }
KERNEL shared_floats(const float* in, float* out) { exchange<float, 2, 33>(in, out); }
KERNEL shared_broadcast(const float* in, float* out) { exchange<float, 12, 32, 8>(in, out); }
KERNEL shared_doubles(const double* in, double* out) { exchange<double, 1, 2>(in, out); }
KERNEL shared_double_pairs(const double* in, double* out) { exchange<double, 4, 1, 2>(in, out); }
KERNEL shared_float4(const float4* in, float4* out) { exchange<float4, 1, 2>(in, out); }
KERNEL shared_float4_broadcast(const float4* in, float4* out) { exchange<float4, 3, 1, 32>(in, out); }

template <int kPadding>
__device__ void transpose(const float* in, float* out) {
  __shared__ float tile[32][32 + kPadding];
  int x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int row = threadIdx.y; row < 32; row += 8)
    tile[row][threadIdx.x] = in[(y + row) * 64 + x + threadIdx.x];
  __syncthreads();
  for (int row = threadIdx.y; row < 32; row += 8)
    out[(x + row) * 64 + y + threadIdx.x] = tile[threadIdx.x][row];
}

KERNEL transpose_tiled(const float* in, float* out) { transpose<0>(in, out); }
KERNEL transpose_padded(const float* in, float* out) { transpose<1>(in, out); }

KERNEL reduce_interleaved(const float* in, float* out) {
  extern __shared__ float sums[];
  sums[threadIdx.x] = in[ID];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    unsigned i = 2 * step * threadIdx.x;
    if (i < blockDim.x) sums[i] += sums[i + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

KERNEL reduce_sequential(const float* in, float* out) {
  __shared__ float sums[256];
  sums[threadIdx.x] = in[ID];
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

KERNEL tiled_matmul(const float* in, float* out, int n) {
  __shared__ float a[16][16], b[16][16];
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    a[threadIdx.y][threadIdx.x] = in[y * n + start + threadIdx.x];
    b[threadIdx.y][threadIdx.x] = in[n * n + (start + threadIdx.y) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += a[threadIdx.y][k] * b[k][threadIdx.x];
    __syncthreads();
  }
  out[y * n + x] = sum;
}

KERNEL shared_neighbours(const float* in, float* out) {
  __shared__ float row[256 * 4];
  for (int i = 0; i < 4; ++i) row[threadIdx.x * 4 + i] = in[ID] + i;
  __syncthreads();
  out[ID] = row[threadIdx.x * 2] * row[threadIdx.x * 2 + 1] + row[threadIdx.x + 512] * row[threadIdx.x + 513];
}

KERNEL shared_structs(const float* in, float* out) {
  __shared__ Particle particles[256];
  particles[threadIdx.x] = {in[ID], 1, 2};
  __syncthreads();
  float sum = 0;
#pragma unroll
  for (int i = 0; i < 9; ++i) sum += particles[i].x * particles[i].y + particles[i].z;
  out[ID] = sum;
}

KERNEL histogram(const int* in, int* out) {
  __shared__ int bins[64];
  if (threadIdx.x < 64) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[(in[ID] + ID * 5) % 64], 1);
  __syncthreads();
  if (threadIdx.x < 64) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

KERNEL local_array(const int* in, int* out) {
  int values[64];
  for (int i = 0; i < 64; ++i) values[i] = i * ID;
  out[ID] = values[(in[ID] + ID) % 64];
}

KERNEL generic_pointer(const float* in, float* out, int n) {
  __shared__ float tile[512];
  tile[threadIdx.x] = in[ID];
  __syncthreads();
  const float* from = blockIdx.x < n ? tile : in;
  out[ID] = from[threadIdx.x * 2];
}

KERNEL async_copy(const float4* in, float4* out) {
  __shared__ float4 tile[256];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[ID], 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[ID] = tile[255 - threadIdx.x];
}

KERNEL load_matrix(const int* in, int* out) {
  __shared__ __align__(16) int tile[1024];
  tile[threadIdx.x] = in[ID];
  __syncthreads();
  unsigned address = __cvta_generic_to_shared(&tile[threadIdx.x % 32 * 16]);
  int a, b, c, d;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
               : "r"(address));
  out[ID] = a + b + c + d;
}

KERNEL tensor_tile(const half* in, float* out) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);
  load_matrix_sync(a, in, 64);
  load_matrix_sync(b, in + 4096, 16);
  mma_sync(sum, a, b, sum);
  store_matrix_sync(out, sum, 16, mem_row_major);
}

KERNEL warp_reduce(const int* in, int* out) {
  __shared__ int storage[64];
  volatile int* sums = storage;
  sums[threadIdx.x] = in[ID];
  __syncthreads();
  if (threadIdx.x >= 32) return;
  for (int step = 32; step > 0; step /= 2) sums[threadIdx.x] += sums[threadIdx.x + step];
  int value = sums[0];
  out[ID] = value + __shfl_down_sync(~0u, value, 1);
}

KERNEL shared_stencil(const float* in, float* out) {
  __shared__ float tile[18][18];
  for (int i = threadIdx.y * 16 + threadIdx.x; i < 18 * 18; i += 256)
    tile[i / 18][i % 18] = in[i / 18 * 100 + i % 18];
  __syncthreads();
  float sum = 0;
  for (int y = 0; y < 3; ++y)
    for (int x = 0; x < 3; ++x) sum += tile[threadIdx.y + y][threadIdx.x + x];
  out[threadIdx.y * 100 + threadIdx.x] = sum;
}

KERNEL register_tiles(const float* in, float* out) {
  __shared__ float a[8][64], b[8][64];
  for (int i = threadIdx.x; i < 512; i += 256) a[i % 8][i / 8] = in[i], b[i / 64][i % 64] = in[512 + i];
  __syncthreads();
  float sums[4][4] = {};
  int row = threadIdx.x / 16 * 4, column = threadIdx.x % 16 * 4;
  for (int k = 0; k < 8; ++k)
    for (int i = 0; i < 4; ++i)
      for (int j = 0; j < 4; ++j) sums[i][j] += a[k][row + i] * b[k][column + j];
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j) out[(row + i) * 64 + column + j] = sums[i][j];
}

KERNEL shared_scan(const int* in, int* out) {
  extern __shared__ int scanned[];
  scanned[threadIdx.x] = in[ID];
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    int before = threadIdx.x >= step ? scanned[threadIdx.x - step] : 0;
    __syncthreads();
    scanned[threadIdx.x] += before;
  }
  out[ID] = scanned[threadIdx.x];
}

KERNEL shared_row_sums(const float* in, float* out, int n) {
  __shared__ float row[256];
  row[threadIdx.x] = in[ID];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += row[i];
  out[ID] = sum;
}

KERNEL shared_byte_runs(const unsigned char* in, int* out) {
  __shared__ unsigned char bytes[1024];
  for (int i = 0; i < 4; ++i) bytes[threadIdx.x * 4 + i] = in[ID + i * 1024];
  __syncthreads();
  int sum = 0;
  for (int i = 0; i < 4; ++i) sum += bytes[(255 - threadIdx.x) * 4 + i] << i;
  out[ID] = sum;
}

KERNEL async_words(const float* in, float* out) {
  __shared__ float tile[512];
  __pipeline_memcpy_async(&tile[threadIdx.x * 2], &in[ID * 3], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[ID] = tile[threadIdx.x * 2];
}

void *input, *output;

template <class In, class Out, class... Sizes>
void run(void (*kernel)(const In*, Out*, Sizes...), dim3 grid, dim3 block, Sizes... sizes) {
  kernel<<<grid, block, 1024>>>(static_cast<const In*>(input), static_cast<Out*>(output), sizes...);
}

int main() {
  cudaMalloc(&input, 1 << 20);
  cudaMalloc(&output, 1 << 20);
  cudaMemset(input, 0, 1 << 20);
  run(copy_bytes, 4, 256);
  run(copy_shorts, 4, 256);
  run(copy_floats, 4, 256);
  run(copy_doubles, 4, 256);
  run(copy_float4, 4, 256);
  run(misaligned, 4, 256);
  run(strided, 4, 256);
  run(broadcast, 4, 256);
  run(reversed, 4, 256);
  run(scattered, 4, 256);
  run(structs, 4, 256);
  run(partial_warps, 5, 256);
  run(odd_blocks, 7, 45);
  run(blocks_2d, {10, 8}, {10, 7});
  run(divergent, 4, 256);
  run(ragged_loop, 4, 256);
  run(grid_stride, 3, 128, 5003);
  run(stencil, {5, 5}, {16, 16}, 70);
  run(naive_matmul, {3, 3}, {16, 16}, 48);
  run(shared_bytes, 4, 64);
  run(shared_shorts, 4, 64);
  run(shared_floats, 4, 64);
  run(shared_broadcast, 4, 64);
  run(shared_doubles, 4, 64);
  run(shared_double_pairs, 4, 64);
  run(shared_float4, 4, 64);
  run(shared_float4_broadcast, 4, 64);
  run(transpose_tiled, {2, 2}, {32, 8});
  run(transpose_padded, {2, 2}, {32, 8});
  run(reduce_interleaved, 4, 256);
  run(reduce_sequential, 4, 256);
  run(tiled_matmul, {3, 3}, {16, 16}, 48);
  run(shared_neighbours, 4, 256);
  run(shared_structs, 4, 256);
  run(histogram, 4, 256);
  run(local_array, 4, 256);
  run(generic_pointer, 4, 256, 1);
  run(async_copy, 4, 256);
  run(load_matrix, 4, 256);
  run(tensor_tile, 1, 32);
  run(warp_reduce, 4, 64);
  run(shared_stencil, 1, {16, 16});
  run(register_tiles, 1, 256);
  run(shared_scan, 4, 256);
  run(shared_row_sums, 4, 256, 256);
  run(shared_byte_runs, 4, 256);
  run(async_words, 4, 256);
  return cudaDeviceSynchronize();
}
