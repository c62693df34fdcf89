// Both halves of a 16-byte access belong together, as in CUB's scan. One block writes while another reads.

__managed__ int torn;

__global__ void publishPairs(ulonglong2* pair) {
  for (unsigned long long round = 1, a, b; round < 200000; ++round) {
    if (blockIdx.x == 0) {
      asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %1};" ::"l"(pair + threadIdx.x), "l"(round));
    } else {
      asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(a), "=l"(b) : "l"(pair + threadIdx.x));
      if (a != b) torn = 1;
    }
  }
}

int main() {
  ulonglong2 *pairs, last = {};
  cudaMalloc(&pairs, 2 * sizeof *pairs);
  cudaMemset(pairs, 0, 2 * sizeof *pairs);
  publishPairs<<<2, 2>>>(pairs);
  cudaMemcpy(&last, pairs + 1, sizeof last, cudaMemcpyDeviceToHost);
  printf("torn pairs: %d, last %llu %llu\n", torn, last.x, last.y);
}
