// cuda::barrier and cuda::pipeline, which on sm_90 are mbarrier objects, cp.async and bulk copies.
#include <cooperative_groups.h>

#include <cstdio>
#include <cuda/barrier>
#include <cuda/pipeline>

__managed__ __align__(16) int in[512], out[64];

__global__ void staged() {
  __shared__ __align__(16) int tiles[2][64];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> stages;
  auto block = cooperative_groups::this_thread_block();
  int t = threadIdx.x, sum = 0;
  if (t == 0) init(&barrier, block.size());
  block.sync();

  for (int round = 0; round < 4; ++round) {
    cuda::memcpy_async(block, tiles[0], in + 64 * round, cuda::aligned_size_t<16>(256), barrier);
    cuda::memcpy_async(&tiles[1][t], in + t, cuda::aligned_size_t<4>(4), barrier);
    barrier.arrive_and_wait();
    sum += tiles[0][63 - t] + tiles[1][t ^ 33];
    barrier.wait(barrier.arrive());
  }

  auto pipeline = cuda::make_pipeline(block, &stages);
  for (int round = 4, fetched = 4; round < 8; ++round) {
    for (; fetched < 8 && fetched < round + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched % 2], in + 64 * fetched, 256, pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sum += tiles[round % 2][63 - t];
    pipeline.consumer_release();
  }
  out[t] = sum;
}

int main() {
  for (int i = 0; i < 512; ++i) in[i] = i * i;
  staged<<<1, 64>>>();
  const char* status = cudaGetErrorName(cudaDeviceSynchronize());
  int wrong = 0;
  for (int t = 0; t < 64; ++t) {
    int sum = 4 * in[t ^ 33];
    for (int round = 0; round < 8; ++round) sum += in[64 * round + 63 - t];
    wrong += sum != out[t];
  }
  printf("%s, %d wrong\n", status, wrong);
}
