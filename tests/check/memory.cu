// Bounds, alignment, lifetimes, undefined data and pointers on the wrong side.
#include "cases.h"

__global__ void fill(int* out, int n, int value) {
  if (INDEX < n) out[INDEX] = value;
}

__global__ void scale(const int* in, int* out, int n) {
  if (INDEX < n) out[INDEX] = 2 * in[INDEX];  // BUG: out-of-bounds
}
CASE(no_guard) {
  Buffer<int> in(1000), out(1000);
  scale<<<4, 256>>>(in, out, bug ? 1024 : 1000);
}

__global__ void difference(const int* in, int* out, int first) {
  if (INDEX >= first) out[INDEX] = in[INDEX] - in[INDEX - 1];  // BUG: out-of-bounds
}
CASE(before_start) {
  Buffer<int> in(64), out(64);
  difference<<<1, 64>>>(in, out, !bug);
}

__global__ void rows(int* matrix, int pitch) {
  matrix[threadIdx.y * pitch + threadIdx.x] = 1;  // BUG: out-of-bounds
}
CASE(pitch_in_bytes) {
  Buffer<int> matrix(16 * 1024), next(1 << 20);
  rows<<<1, dim3(16, 16)>>>(matrix, bug ? 4096 : 1024);
}

struct Pointers {
  int** rows;
};
__global__ void indirect(Pointers table, int last) {
  table.rows[threadIdx.x][last] = 1;  // BUG: out-of-bounds
}
CASE(pointer_from_memory) {
  Buffer<int> a(128), b(128);
  Buffer<int*> table(2);
  int* both[] = {a, b};
  cudaMemcpy(table, both, sizeof both, cudaMemcpyHostToDevice);
  indirect<<<1, 2>>>({table}, bug ? 128 : 127);
}

__device__ __noinline__ void put(int* row, int at) {
  row[at] = at;  // BUG: out-of-bounds
}
__global__ void twoTiles(int* out, int shift) {
  __shared__ int first[32], second[32];
  put(second, threadIdx.x);
  put(first, threadIdx.x + shift);
  __syncthreads();
  out[threadIdx.x] = second[threadIdx.x] + (shift ? 0 : first[threadIdx.x]);
}
CASE(shared_through_function) { twoTiles<<<1, 32>>>(Buffer<int>(32), bug ? 32 : 0); }

__global__ void dynamicTile(int* out) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = 1;  // BUG: out-of-bounds
  __syncthreads();
  out[threadIdx.x] = tile[0];
}
CASE(dynamic_shared_in_elements) { dynamicTile<<<1, 64, bug ? 64 : 256>>>(Buffer<int>(64)); }

__global__ void twoArrays(int* out, int n) {
  int small[4], other[16];
  for (int i = 0; i < 16; i++) other[i] = i;
  for (int i = 0; i < n; i++) small[i] = i;  // BUG: out-of-bounds
  out[INDEX] = small[INDEX % 4] + other[INDEX % 16];
}
CASE(local_into_next_array) { twoArrays<<<1, 64>>>(Buffer<int>(64), bug ? 6 : 4); }

#pragma clang diagnostic ignored "-Warray-bounds"
__global__ void fixedIndex(int* out, bool bug) {
  int three[3] = {1, 2, 3};
  if (bug) three[3] = 4;  // BUG: out-of-bounds
  *out = three[0];
}
CASE(local_constant_index) { fixedIndex<<<1, 1>>>(Buffer<int>(1), bug); }

__constant__ int weights[5], offsets[16];
__global__ void weigh(int* out, int last) {
  for (int i = 0; i <= last; i++) out[INDEX] += weights[i] + offsets[i];  // BUG: out-of-bounds
}
CASE(constant) { weigh<<<1, 32>>>(Buffer<int>(32), bug ? 5 : 4); }

__device__ int bins[16], neighbours[64];
__global__ void count(int modulus) {
  atomicAdd(&bins[INDEX % modulus], neighbours[0]);  // BUG: out-of-bounds
}
CASE(device_variable) { count<<<1, 64>>>(bug ? 32 : 16); }

CASE(copy_too_long) {
  Buffer<int> small(10);
  int host[20] = {};
  cudaMemcpy(small, host, bug ? 80 : 40, cudaMemcpyHostToDevice);  // BUG: out-of-bounds
}

CASE(memset_too_long) {
  Buffer<int> small(10);
  cudaMemset(small + 1, 0, bug ? 40 : 36);  // BUG: out-of-bounds
}

CASE(symbol_copy_too_long) {
  int host[8] = {};
  cudaMemcpyToSymbol(weights, host, bug ? 32 : 20);  // BUG: out-of-bounds
}

__global__ void store(int* out) {
  *out = 1;  // BUG: out-of-bounds
}
CASE(null_pointer) {
  Buffer<int> real(1);
  store<<<1, 1>>>(bug ? nullptr : real.data);
}

__global__ void heapArray(int n) {
  int* own = static_cast<int*>(malloc(4 * sizeof(int)));
  for (int i = 0; i < n; i++) own[i] = i;  // BUG: out-of-bounds
  free(own);
}
CASE(device_heap) { heapArray<<<1, 4>>>(bug ? 5 : 4); }

__global__ void vectors(const float* in, float* out, int skip) {
  float4 four = reinterpret_cast<const float4*>(in + skip)[INDEX];  // BUG: misaligned
  out[INDEX] = four.x + four.y + four.z + four.w;
}
CASE(misaligned_vector) { vectors<<<1, 32>>>(Buffer<float>(256), Buffer<float>(32), bug ? 1 : 4); }

__global__ void carve(int flags) {
  extern __shared__ char bytes[];
  reinterpret_cast<double*>(bytes + flags)[threadIdx.x] = 1;  // BUG: misaligned
}
CASE(misaligned_shared) { carve<<<1, 8, 128>>>(bug ? 4 : 8); }

__global__ void touch(int* data) {
  data[INDEX] = 1;  // BUG: use-after-free
}
CASE(kernel_after_free) {
  int* data;
  cudaMalloc(&data, 256);   // BUG: use-after-free
  if (bug) cudaFree(data);  // BUG: use-after-free
  Buffer<int> sameSize(64);
  touch<<<1, 64>>>(data);
  if (!bug) cudaFree(data);
}

CASE(copy_after_free) {
  int *data, host;
  cudaMalloc(&data, 4);
  cudaMemset(data, 0, 4);
  if (bug) cudaFree(data);
  cudaMemcpy(&host, data, 4, cudaMemcpyDeviceToHost);  // BUG: use-after-free
  if (!bug) cudaFree(data);
}

CASE(double_free) {
  int* data;
  cudaMalloc(&data, 4);
  cudaFree(data);
  if (bug) cudaFree(data);  // BUG: use-after-free
}

CASE(host_after_free) {
  int* data;
  cudaMallocManaged(&data, 4);
  if (bug) cudaFree(data);
  *data = 1;  // BUG: use-after-free
  if (!bug) cudaFree(data);
}

CASE(free_in_other_stream) {
  Stream a, b;
  int* data;
  cudaMallocAsync(&data, 256, a);
  fill<<<1, 64, 0, a>>>(data, 64, 1);
  cudaFreeAsync(data, bug ? b : a);  // BUG: use-after-free
}

CASE(leak) {
  fill<<<1, 1>>>(Buffer<int>(1), 1, 0);
  for (int round = 0; round < 3; round++) {
    int* data;
    cudaMalloc(&data, 400);  // WARNING: leak
    if (!bug || round == 2) cudaFree(data);
  }
}

__global__ void accumulate(int* total) {
  atomicAdd(total, 1);  // BUG: uninitialized
}
CASE(total_not_cleared) { accumulate<<<2, 32>>>(Buffer<int>(1, bug ? kUnwritten : kZeros)); }

__global__ void countInto(int* bins) {
  atomicAdd(&bins[threadIdx.x % 8], 1);  // BUG: uninitialized
}
CASE(managed_not_cleared) {
  Managed<int> bins(8);
  if (!bug) memset(bins, 0, 8 * sizeof(int));
  countInto<<<2, 32>>>(bins);
}

__global__ void doubled(const int* in, int* out) {
  out[INDEX] = 2 * in[INDEX];  // BUG: uninitialized
}
CASE(managed_filled_in_part) {
  constexpr int kCount = 1 << 20;
  Managed<int> in(kCount), out(kCount);
  memset(in, 0, bug ? kCount : kCount * sizeof(int));
  doubled<<<kCount / 256, 256>>>(in, out);
}

__global__ void negate(int* data) {
  data[INDEX] = -data[INDEX];  // BUG: uninitialized
}
CASE(managed_copied_unwritten) {
  Managed<int> from(64);
  Buffer<int> to(64, kUnwritten);
  if (!bug) memset(from, 0, 64 * sizeof(int));
  cudaMemcpy(to, from, 64 * sizeof(int), cudaMemcpyDefault);
  negate<<<1, 64>>>(to);
}

CASE(managed_written_by_each_side_in_turn) {
  constexpr int kPart = 4096;
  Managed<int> data(4 * kPart);
  fill<<<kPart / 256, 256>>>(data, kPart, 0);
  cudaMemset(data + kPart, 0, kPart * sizeof(int));
  cudaDeviceSynchronize();
  memset(data + 2 * kPart, 0, kPart * sizeof(int));
  FILE* zeros = fopen("/dev/zero", "r");
  REQUIRE(fread(data + 3 * kPart, sizeof(int), kPart, zeros) == kPart);
  fclose(zeros);
  negate<<<4 * kPart / 256, 256>>>(data);
}

__global__ void increment(int* data) {
  data[INDEX] += 1;  // BUG: uninitialized
}
CASE(copied_bytes_not_elements) {
  Buffer<int> data(64, kUnwritten);
  int host[64] = {};
  cudaMemcpy(data, host, bug ? 64 : sizeof host, cudaMemcpyHostToDevice);
  increment<<<1, 64>>>(data);
}

__global__ void histogram(int* out, bool clear) {
  __shared__ int counts[8];
  if (clear && threadIdx.x < 8) counts[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&counts[threadIdx.x % 8], 1);  // BUG: uninitialized
  __syncthreads();
  if (threadIdx.x < 8) atomicAdd(&out[threadIdx.x], counts[threadIdx.x]);
}
CASE(shared_not_cleared) { histogram<<<2, 64>>>(Buffer<int>(8), !bug); }

__global__ void sumTail(const int* in, int* out, int n, bool pad) {
  __shared__ int part[64];
  int t = threadIdx.x;
  if (INDEX < n)
    part[t] = in[INDEX];
  else if (pad)
    part[t] = 0;
  for (int s = 32; s > 0; s /= 2) {
    __syncthreads();
    if (t < s) part[t] += part[t + s];  // BUG: uninitialized
  }
  if (t == 0) out[blockIdx.x] = part[0];
}
CASE(shared_tail_of_last_block) { sumTail<<<2, 64>>>(Buffer<int>(100), Buffer<int>(2), 100, !bug); }

__global__ void staged(const int* in, int* out) {
  __shared__ int tile[32];
  tile[threadIdx.x] = in[threadIdx.x];  // BUG: uninitialized
  __syncthreads();
  out[threadIdx.x] = tile[31 - threadIdx.x] * 2;
}
CASE(undefined_through_shared) {
  staged<<<1, 32>>>(Buffer<int>(32, bug ? kUnwritten : kZeros), Buffer<int>(32));
}

__global__ void reversed(int* out, int written) {
  __shared__ int tile[32];
  if (int(threadIdx.x) < written) tile[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[31 - threadIdx.x];  // BUG: uninitialized
}
CASE(undefined_reaches_host) {
  Buffer<int> out(32);
  reversed<<<1, 32>>>(out, bug ? 31 : 32);
  out.at(0);
}

struct Padded {
  char tag;
  double value;
  int spare;
  unsigned flag : 1;
};
__global__ void setFields(Padded* all) {
  all[INDEX].tag = 1;
  all[INDEX].value = 2;
  all[INDEX].flag = 1;
}
__global__ void moveStructures(const Padded* from, Padded* to, double* sums) {
  __shared__ Padded tile[32];
  tile[threadIdx.x] = from[INDEX];
  __syncthreads();
  Padded own = tile[31 - threadIdx.x];
  to[INDEX] = own;
  sums[INDEX] = own.value + to[INDEX].tag + to[INDEX].flag;
}
CASE(padding_is_only_copied) {
  Buffer<Padded> a(32, kUnwritten), b(32, kUnwritten), c(64, kUnwritten);
  setFields<<<1, 32>>>(a);
  moveStructures<<<1, 32>>>(a, b, Buffer<double>(32));
  cudaMemcpy(c, b, 32 * sizeof(Padded), cudaMemcpyDeviceToDevice);
  Padded host[64];
  cudaMemcpy(host, c, sizeof host, cudaMemcpyDeviceToHost);
  REQUIRE(host[3].value == 2);
}

__global__ void withHalo(const int* in, int* out, int n) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (int(threadIdx.x) < n) out[threadIdx.x] = tile[threadIdx.x] + 1;
}
CASE(unused_tail_is_only_copied) {
  Buffer<int> in(64, kUnwritten), out(64, kUnwritten);
  fill<<<1, 64>>>(in, 40, 1);
  withHalo<<<1, 64>>>(in, out, 40);
  int host[64];
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
}

__global__ void bump(int* data) {
  data[INDEX]++;  // BUG: host-pointer
}
CASE(host_array_to_kernel) {
  static int host[32];
  Buffer<int> device(32);
  bump<<<1, 32>>>(bug ? host : device.data);
}

struct Vector {
  int* elements;
};
__global__ void first(const Vector* vector, int* out) {
  *out = vector->elements[0];  // BUG: host-pointer
}
CASE(shallow_copy) {
  Buffer<int> elements(4), out(1);
  Buffer<Vector> copy(1);
  int host[4] = {};
  Vector vector{bug ? host : elements.data};
  cudaMemcpy(copy, &vector, sizeof vector, cudaMemcpyHostToDevice);
  first<<<1, 1>>>(copy, out);
  cudaDeviceSynchronize();
}

CASE(swapped_direction) {
  Buffer<int> data(4);
  int host[4];
  cudaMemcpy(host, data, 16, bug ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost);  // BUG: host-pointer
}

CASE(host_fills_device_memory) {
  int* data;
  bug ? cudaMalloc(&data, 64) : cudaMallocManaged(&data, 64);
  for (int i = 0; i < 16; i++) data[i] = i;  // BUG: device-pointer
  cudaFree(data);
}

CASE(libc_on_device_memory) {
  Buffer<int> data(1024);
  volatile size_t bytes = 4096;
  bug ? void(memset(data, 0, bytes)) : void(cudaMemset(data, 0, bytes));  // BUG: device-pointer
}

CASE(malloc_into_device_structure) {
  Buffer<Vector> onDevice(1);
  Vector onHost;
  Vector* vector = bug ? onDevice.data : &onHost;
  cudaMalloc(&vector->elements, 16);  // BUG: device-pointer
  cudaFree(vector->elements);
}

CASE(too_many_threads) {
  fill<<<1, bug ? 2048 : 1024>>>(Buffer<int>(1), 1, 0);  // BUG: bad-launch
}

CASE(empty_grid) {
  int n = 100;
  fill<<<bug ? n / 256 : (n + 255) / 256, 256>>>(Buffer<int>(n), n, 0);  // BUG: bad-launch
}

CASE(too_much_shared) {
  fill<<<1, 1, bug ? 64 << 10 : 48 << 10>>>(Buffer<int>(1), 1, 0);  // BUG: bad-launch
}

CASE(destroyed_stream) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  if (bug) cudaStreamDestroy(stream);
  cudaStreamSynchronize(stream);  // BUG: api-error
}

CASE(negative_size) {
  int* data = nullptr;
  cudaMalloc(&data, bug ? -4 : 4);  // BUG: api-error
  cudaFree(data);
}

CASE(expected_errors) {
  cudaPointerAttributes attributes;
  int host = 0;
  cudaPointerGetAttributes(&attributes, &host);
  cudaDeviceGetAttribute(&host, static_cast<cudaDeviceAttr>(999), 0);
  cudaDeviceCanAccessPeer(&host, 0, 1);
  cudaFree(nullptr);
}

__global__ void sample(cudaTextureObject_t texture, int* out) {
  out[INDEX] = tex1Dfetch<int>(texture, INDEX);
}
CASE(texture_of_a_buffer) {
  Buffer<int> texels(32, kCounting), out(32, kUnwritten);
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {texels.data, cudaCreateChannelDesc<int>(), 128};
  cudaTextureDesc description = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  sample<<<1, 32>>>(texture, out);
  REQUIRE(out.at(5) == 6);
  cudaDestroyTextureObject(texture);
}

CASE(many_small_buffers) {
  static int* all[13000];
  for (int*& each : all) cudaMalloc(&each, 8);
  fill<<<1, 2>>>(all[12999], 2, 1);
  for (int* each : all) cudaFree(each);
}
