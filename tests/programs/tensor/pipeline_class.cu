// cuda::pipeline in each of its forms: a thread's own, shared by a block, and divided into roles.
#include <cooperative_groups.h>

#include <cstdio>
#include <cuda/pipeline>

constexpr int kThreads = 64, kTiles = 7, kStages = 3;

__managed__ __align__(16) int in[kTiles * kThreads * 4], out[kThreads], released;

__device__ int weighted(int sum, int value) { return sum * 3 + value; }

__global__ void own() {
  __shared__ __align__(16) int tiles[kStages][kThreads * 4];
  auto pipeline = cuda::make_pipeline();
  int t = threadIdx.x, sum = 0;
  for (int tile = 0, fetched = 0; tile < kTiles; ++tile) {
    for (; fetched < kTiles && fetched < tile + kStages; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&tiles[fetched % kStages][4 * t], &in[4 * (fetched * kThreads + t)],
                         cuda::aligned_size_t<16>(16), pipeline);
      pipeline.producer_commit();
    }
    if (tile + 2 == kTiles)
      cuda::pipeline_consumer_wait_prior<1>(pipeline);
    else
      pipeline.consumer_wait();
    sum = weighted(sum, tiles[tile % kStages][4 * t + 3]);
    pipeline.consumer_release();
  }
  out[t] = sum;
}

__global__ void throughBarrier() {
  __shared__ int tile[kThreads];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  int t = threadIdx.x;
  if (t == 0) init(&barrier, kThreads);
  __syncthreads();
  auto pipeline = cuda::make_pipeline();
  cuda::memcpy_async(tile + t, in + t, sizeof(int), pipeline);
  cuda::pipeline_producer_commit(pipeline, barrier);
  barrier.arrive_and_wait();
  out[t] = tile[kThreads - 1 - t];
}

// Its copies have no alignment.
template <cuda::thread_scope kScope>
__global__ void unified() {
  __shared__ int tiles[kStages][kThreads];
  __shared__ cuda::pipeline_shared_state<kScope, kStages> state;
  auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int t = threadIdx.x, sum = 0;
  for (int tile = 0, fetched = 0; tile < kTiles; ++tile) {
    for (; fetched < kTiles && fetched < tile + kStages; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, static_cast<void*>(tiles[fetched % kStages]),
                         reinterpret_cast<const char*>(in) + fetched, 4 * kThreads - 1, pipeline);
      pipeline.producer_commit();
    }
    while (!pipeline.consumer_wait_for(cuda::std::chrono::milliseconds(1))) continue;
    sum = weighted(sum, reinterpret_cast<unsigned char*>(tiles[tile % kStages])[4 * kThreads - 2 - 4 * t]);
    pipeline.consumer_release();
  }
  out[t] = sum;
  if (pipeline.quit()) ++released;
}

template <bool kByRole>
__global__ void partitioned() {
  __shared__ int tiles[kStages][kThreads / 2];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, kStages> state;
  auto block = cooperative_groups::this_thread_block();
  int t = threadIdx.x, mine = kByRole ? t / 2 : t % 32, sum = 0;
  bool produces = kByRole ? t % 2 : t < 32;
  auto role = produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
  auto pipeline = kByRole ? cuda::make_pipeline(block, &state, role) : cuda::make_pipeline(block, &state, 32);
  for (int tile = 0; tile < kTiles; ++tile) {
    if (produces) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&tiles[tile % kStages][mine], &in[32 * tile + mine], sizeof(int), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      sum = weighted(sum, tiles[tile % kStages][31 - mine]);
      pipeline.consumer_release();
    }
  }
  out[t] = sum;
}

void run(const char* name, void (*kernel)()) {
  for (int& each : out) each = -1;
  kernel<<<1, kThreads>>>();
  cudaError_t status = cudaDeviceSynchronize();
  long long total = 0;
  for (int t = 0; t < kThreads; ++t) total += (t + 1LL) * out[t];
  printf("%s: %s, %lld, released %d\n", name, cudaGetErrorName(status), total, released);
}

int main() {
  for (int i = 0; i < kTiles * kThreads * 4; ++i) in[i] = i * 37 % 1009;
  run("own", own);
  run("through a barrier", throughBarrier);
  run("unified in a block", unified<cuda::thread_scope_block>);
  run("unified in a device", unified<cuda::thread_scope_device>);
  run("by count", partitioned<false>);
  run("by role", partitioned<true>);
}
