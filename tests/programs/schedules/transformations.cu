// Kernels that each set off one of the wide schedule's transformations, at its edges.
__global__ void stridedThenShuffled(const int* in, int n, int* total) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) sum += in[i];
  for (int offset = 16; offset; offset /= 2) sum += __shfl_down_sync(~0u, sum, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

// A float stops growing at 2^24 if ones are added singly, as a GPU adds them.
__global__ void finalUpdates(float* ones, int* most, unsigned long long* wide, int* perRow) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(ones, 1.0f);
  atomicMax(most, i % 1000 - 2000);
  atomicAdd(wide, 1ull << 32);
  atomicAdd(&perRow[blockIdx.x % 7], 1);
}

__global__ void updateThenRead(int* counters, int* seen) {
  atomicAdd(&counters[blockIdx.x], 1);
  __syncthreads();
  if (threadIdx.x == 0) seen[blockIdx.x] = counters[blockIdx.x];
}

__global__ void raggedRows(const int* starts, const int* in, int* out, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  if (row >= rows) return;
  for (int j = starts[row]; j < starts[row + 1]; j++) sum += in[in[j]];
  out[row] = sum;
}

__global__ void localArrays(const int* in, int* out) {
  double wide[9];
  char narrow[13];
  for (int i = 0; i < 9; i++) wide[i] = threadIdx.x * 0.5 + i;
  for (int i = 0; i < 13; i++) narrow[i] = threadIdx.x + i;
  __syncthreads();
  out[threadIdx.x] = 2 * wide[in[threadIdx.x] % 9] + narrow[in[3] % 13];
}

// Lane 0's index is -1 as an unsigned, and the bytes' index wraps between two lanes.
__global__ void wrappingIndices(const int* in, int* out, unsigned back, int shift) {
  unsigned t = threadIdx.x;
  out[t] = (t >= back ? in[t - back] : 0) + in[static_cast<unsigned char>(t + shift)];
}

__global__ void swapIfInRange(int* cells, int* out, unsigned back) {
  int old = -1;
  if (unsigned i = threadIdx.x - back; i < 40) old = cells[i], cells[i] = 0;
  out[threadIdx.x] = old;
}

__global__ void notNumbers(float zero, unsigned* out, const float* moved) {
  reinterpret_cast<float*>(out)[0] = zero / zero;
  reinterpret_cast<float*>(out)[1] = *moved;
  printf("printed %f\n", sqrtf(zero - 1));
}

template <class T>
T* managed(int count) {
  T* memory;
  cudaMallocManaged(&memory, count * sizeof(T));
  memset(memory, 0, count * sizeof(T));
  return memory;
}

template <class Expected>
void compare(const char* name, const int* out, int count, Expected expected) {
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < count; i++) wrong += out[i] != expected(i);
  printf("%s: %d wrong\n", name, wrong);
}

int main() {
  const int n = 5003;
  int *in = managed<int>(n), *out = managed<int>(n), *other = managed<int>(n), sum = 0;
  for (int i = 0; i < n; i++) sum += in[i] = i * 37 % 1009;
  stridedThenShuffled<<<3, 96>>>(in, n, out);
  compare("strided", out, 1, [&](int) { return sum; });

  float* ones = managed<float>(1);
  auto* wide = managed<unsigned long long>(1);
  *ones = (1 << 24) - 100;
  *out = -5000;
  finalUpdates<<<700, 50>>>(ones, out, wide, other);
  compare("rows", other, 7, [](int) { return 5000; });
  printf("final %.0f %d %llu\n", *ones, *out, *wide >> 32);

  updateThenRead<<<40, 70>>>(other + 100, out);
  compare("read back", out, 40, [](int) { return 70; });

  for (int row = 0; row <= 300; row++) other[row] = row ? other[row - 1] + row * 7 % 11 : 0;
  raggedRows<<<3, 128>>>(other, in, out, 300);
  compare("ragged", out, 300, [&](int row) {
    int total = 0;
    for (int j = other[row]; j < other[row + 1]; j++) total += in[in[j]];
    return total;
  });

  localArrays<<<1, 100>>>(in, out);
  compare("local", out, 100, [&](int t) { return t + 2 * (in[t] % 9) + t + in[3] % 13; });

  wrappingIndices<<<1, 64>>>(in, out, 1, 250);
  compare("wrapping", out, 64, [&](int t) { return (t ? in[t - 1] : 0) + in[(t + 250) % 256]; });

  memcpy(other, in, 40 * sizeof(int));
  swapIfInRange<<<1, 64>>>(other, out, 5);
  compare("swapped", out, 64, [&](int t) { return t >= 5 && t < 45 ? in[t - 5] : -1; });
  compare("cleared", other, 40, [](int) { return 0; });

  other[0] = -1;
  notNumbers<<<1, 1>>>(0, reinterpret_cast<unsigned*>(out), reinterpret_cast<float*>(other));
  cudaDeviceSynchronize();
  printf("computed %08x moved %08x\n", out[0], out[1]);
}
