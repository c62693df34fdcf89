// Races, barriers and masks within a kernel.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline_primitives.h>

#include "cases.h"

namespace cg = cooperative_groups;
constexpr unsigned kAll = 0xffffffff;

__global__ void tree(int* out, bool sync) {
  __shared__ int part[128];
  int t = threadIdx.x;
  part[t] = t;
  __syncthreads();
  for (int s = 64; s > 0; s /= 2) {
    if (t < s) part[t] += part[t + s];  // BUG: race
    if (sync) __syncthreads();
  }
  if (t == 0) *out = part[0];
}
CASE(reduction_without_barrier) { tree<<<1, 128>>>(Buffer<int>(1), !bug); }

__global__ void tiles(const int* in, int* out, bool sync) {
  __shared__ int tile[64];
  int sum = 0;
  for (int round = 0; round < 2; round++) {
    tile[threadIdx.x] = in[round * 64 + threadIdx.x];  // BUG: race
    __syncthreads();
    for (int k = 0; k < 64; k++) sum += tile[k];  // BUG: race
    if (sync) __syncthreads();
  }
  out[threadIdx.x] = sum;
}
CASE(tile_overwritten_early) { tiles<<<1, 64>>>(Buffer<int>(128), Buffer<int>(64), !bug); }

__global__ void scan(int* out, bool sync) {
  __shared__ int sums[32];
  int t = threadIdx.x;
  sums[t] = 1;
  for (int d = 1; d < 32; d *= 2) {
    __syncwarp();
    int before = t >= d ? sums[t - d] : 0;
    if (sync) __syncwarp();
    sums[t] += before;  // BUG: race
  }
  out[t] = sums[t];
}
CASE(between_lanes) { scan<<<1, 32>>>(Buffer<int>(32), !bug); }

__global__ void halves(int* out, bool whole) {
  __shared__ char bytes[32];
  int t = threadIdx.x;
  bytes[t] = t;
  __syncwarp(whole ? kAll : t < 16 ? 0xffff : 0xffff0000);
  out[t] = bytes[t ^ 8];
  out[t] += bytes[t ^ 16];  // BUG: race
}
CASE(across_partial_syncwarp) { halves<<<1, 32>>>(Buffer<int>(32), !bug); }

__global__ void clearThenCount(int* out, bool sync) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;  // BUG: race
  if (sync) __syncthreads();
  atomicAdd(&count, 1);
  __syncthreads();
  if (threadIdx.x == 0) *out = count;
}
CASE(clearing_against_atomics) { clearThenCount<<<1, 64>>>(Buffer<int>(1), !bug); }

__global__ void countThenRead(int* out, bool sync) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  if (sync) __syncthreads();
  if (threadIdx.x == 0) *out = count;  // BUG: race
}
CASE(reading_against_atomics) { countThenRead<<<1, 64>>>(Buffer<int>(1), !bug); }

__global__ void tally(int* bins, bool atomic) {
  if (atomic)
    atomicAdd(&bins[INDEX % 7], 1);
  else
    bins[INDEX % 7]++;  // BUG: race
}
CASE(histogram_without_atomics) { tally<<<4, 64>>>(Buffer<int>(7), !bug); }

__global__ void volatileTally(volatile int* total, bool atomic) {
  if (atomic)
    atomicAdd(const_cast<int*>(total), INDEX);
  else
    *total = *total + INDEX + 1;  // BUG: race
}
CASE(volatile_is_not_atomic) { volatileTally<<<4, 1>>>(Buffer<int>(1), !bug); }

__global__ void smooth(const int* in, int* out) {
  if (INDEX > 0) out[INDEX] = in[INDEX - 1] + in[INDEX];  // BUG: race
}
CASE(stencil_in_place) {
  Buffer<int> a(256), b(256);
  smooth<<<4, 64>>>(a, bug ? a : b);
}

__global__ void phase(int* a, int* b, int phases) {
  if (phases & 1) a[INDEX] = INDEX;
  __syncthreads();
  if (phases & 2) b[INDEX] = a[INDEX ^ 64];  // BUG: race
}
CASE(barrier_does_not_span_blocks) {
  Buffer<int> a(128), b(128);
  phase<<<2, 64>>>(a, b, bug ? 3 : 1);
  if (!bug) phase<<<2, 64>>>(a, b, 2);
}

__global__ void scoped(int* total, bool device) {
  device ? atomicAdd(total, 1) : atomicAdd_block(total, 1);  // BUG: race
}
CASE(atomic_of_block_scope) { scoped<<<2, 32>>>(Buffer<int>(1), !bug); }

__device__ unsigned finished;
__global__ void lastBlock(int* parts, int* total, bool fenceDevice) {
  __shared__ bool isLast;
  if (threadIdx.x == 5) parts[blockIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    fenceDevice ? __threadfence() : __threadfence_block();
    isLast = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!isLast) return;
  if (threadIdx.x < gridDim.x) atomicAdd(total, parts[threadIdx.x]);  // BUG: race
  if (threadIdx.x == 0) finished = 0;
}
CASE(last_block_without_fence) {
  Buffer<int> parts(20), total(1);
  lastBlock<<<20, 64>>>(parts, total, !bug);
  REQUIRE(total.at(0) == 20);
}

__global__ void locked(int* lock, int* total, bool fence) {
  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) != 0) continue;
    if (fence) __threadfence();
    *total += 1;  // WARNING: race
    if (fence) __threadfence();
    atomicExch(lock, 0);
    done = true;
  }
}
CASE(lock_without_fence) {
  Buffer<int> lock(1), total(1);
  locked<<<3, 40>>>(lock, total, !bug);
  REQUIRE(total.at(0) == 120);
}

__global__ void twoLocks(int* locks, int* total, int count) {
  int* lock = locks + blockIdx.x % count;
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *total += 1;  // BUG: race
  __threadfence();
  atomicExch(lock, 0);
}
CASE(different_locks) { twoLocks<<<4, 1>>>(Buffer<int>(2), Buffer<int>(1), bug ? 2 : 1); }

__global__ void message(int* data, volatile int* flag, int* out, bool flagFirst) {
  if (blockIdx.x == 1) {
    if (!flagFirst) *data = 42;
    __threadfence();
    *flag = 1;
    if (flagFirst) *data = 42;
  } else {
    while (!*flag) continue;
    __threadfence();
    *out = *data;  // BUG: race
  }
}
CASE(flag_before_data) { message<<<2, 1>>>(Buffer<int>(1), Buffer<int>(1), Buffer<int>(1), bug); }

__global__ void lastWarp(int* out, bool sync) {
  __shared__ volatile int part[64];
  int t = threadIdx.x;
  part[t] = part[t + 32] = t;
  __syncthreads();
  for (int s = 32; s > 0; s /= 2) {
    int sum = part[t] + part[t + s];
    if (sync) __syncwarp();
    part[t] = sum;  // WARNING: race
    if (sync) __syncwarp();
  }
  if (t == 0) *out = part[0];
}
CASE(warp_synchronous) { lastWarp<<<1, 32>>>(Buffer<int>(1), !bug); }

__global__ void anyOdd(int* found, bool atomic) {
  if (INDEX % 2 && atomic) atomicOr(found, 1);
  if (INDEX % 2 && !atomic) *found = 1;  // WARNING: race
}
CASE(same_value) { anyOdd<<<2, 64>>>(Buffer<int>(1), !bug); }

__global__ void winner(int* who, bool atomic) {
  if (atomic)
    atomicMax(who, INDEX);
  else
    *who = INDEX;  // BUG: race
}
CASE(different_values) { winner<<<1, 32>>>(Buffer<int>(1), !bug); }

__global__ void addByExchange(unsigned long long* total, char* flags) {
  unsigned long long old = *total, assumed;
  do {
    assumed = old;
    old = atomicCAS(total, assumed, assumed + 1);
  } while (old != assumed);
  flags[INDEX] = 1;
}
CASE(compare_and_swap_loop) { addByExchange<<<3, 50>>>(Buffer<unsigned long long>(1), Buffer<char>(150)); }

__global__ void wholeGrid(int* a, int* b, bool sync) {
  cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < 3; round++) {
    a[INDEX] = cg::reduce(cg::tiled_partition<8>(cg::this_thread_block()), b[INDEX], cg::plus<int>());
    grid.sync();
    b[INDEX] = a[INDEX ^ 64];  // BUG: race
    if (sync) grid.sync();
  }
}
CASE(grid_sync) {
  Buffer<int> a(128), b(128);
  bool sync = !bug;
  void* arguments[] = {&a.data, &b.data, &sync};
  cudaLaunchCooperativeKernel(wholeGrid, 2, 64, arguments);
}

__global__ void handOver(int* out, bool wait) {
  __shared__ int box[32];
  if (threadIdx.x < 32) {
    box[threadIdx.x] = 1;
    if (wait) asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    if (wait) asm volatile("bar.sync 1, 64;" ::: "memory");
    out[threadIdx.x - 32] = box[threadIdx.x - 32];  // BUG: race
  }
}
CASE(named_barrier) { handOver<<<1, 64>>>(Buffer<int>(32), !bug); }

__global__ void bothBranches(int split) {
  if (int(threadIdx.x) < split)
    __syncthreads();  // BUG: barrier-divergence
  else
    __syncthreads();  // BUG: barrier-divergence
}
CASE(barrier_in_each_branch) { bothBranches<<<1, 64>>>(bug ? 32 : 64); }

__global__ void unevenLoop(int* out, int n) {
  int rounds = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    rounds++;
    __syncthreads();  // BUG: barrier-divergence
  }
  out[threadIdx.x] = rounds;
}
CASE(barrier_in_uneven_loop) { unevenLoop<<<1, 64>>>(Buffer<int>(64), bug ? 100 : 128); }

__global__ void stuck(int other) {
  int id = threadIdx.x < 32 ? 1 : other;
  asm volatile("bar.sync %0, 64;" ::"r"(id));  // BUG: barrier-divergence
}
CASE(deadlock) { stuck<<<1, 64>>>(bug ? 2 : 1); }

__global__ void leaveEarly(int* data, int n) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  if (t >= n) return;
  tile[t] = data[t];
  for (int s = 16; s > 0; s /= 2) {
    __syncthreads();
    if (t >= s) {
      data[t] = __ballot_sync(__activemask(), true);
      return;
    }
    tile[t] += tile[t + s];
  }
  data[0] = __popc(__ballot_sync(kAll, true)) + tile[0];
}
CASE(returning_is_allowed) { leaveEarly<<<1, 64>>>(Buffer<int>(64), 40); }

__global__ void vote(unsigned* out, unsigned mask) {
  out[threadIdx.x] = __ballot_sync(mask, threadIdx.x % 2);  // BUG: bad-mask
}
CASE(mask_omits_caller) { vote<<<1, 32>>>(Buffer<unsigned>(32), bug ? 0xffff : kAll); }

__global__ void halfWarp(int* out, unsigned mask) {
  int v = threadIdx.x;
  if (threadIdx.x < 16) v += __shfl_xor_sync(mask, v, 1);  // BUG: bad-mask
  __syncthreads();
  out[threadIdx.x] = v;
}
CASE(mask_names_absent_lanes) { halfWarp<<<1, 32>>>(Buffer<int>(32), bug ? kAll : 0xffff); }

__device__ float warpSum(float v, int lanes, bool guard) {
  for (int offset = 16; offset > 0; offset /= 2) {
    float other = __shfl_down_sync(kAll, v, offset);  // BUG: bad-mask
    if (!guard || int(threadIdx.x) + offset < lanes) v += other;
  }
  return v;
}
__global__ void shortWarp(float* out, bool guard) {
  float sum = warpSum(1, blockDim.x, guard);
  if (threadIdx.x == 0) atomicAdd(out, sum);
}
CASE(shuffle_past_the_block) { shortWarp<<<1, 20>>>(Buffer<float>(1), !bug); }

__global__ void unusedRubbish(int* out) {
  if (threadIdx.x >= 16) return;
  int v = 1;
  for (int offset = 8; offset > 0; offset /= 2) v = max(v, __shfl_down_sync(0xffff, v, offset)) + 1;
  if (threadIdx.x == 0) *out = v;
}
CASE(upper_lanes_compute_rubbish) { unusedRubbish<<<1, 32>>>(Buffer<int>(1)); }

__global__ void oppositeSides(int* out) {
  int t = threadIdx.x;
  if (t % 2)
    out[t] = __shfl_xor_sync(kAll, t, 1);
  else
    out[t] = __shfl_xor_sync(kAll, -t, 1);
  cg::coalesced_group some = cg::coalesced_threads();
  if (t % 3 == 0) {
    some = cg::coalesced_threads();
    out[t] = cg::reduce(some, t, cg::plus<int>());
  }
  __syncthreads();
}
CASE(collectives_in_branches) { oppositeSides<<<1, 48>>>(Buffer<int>(48)); }

__global__ void blockScan(int* out) {
  __shared__ int sums[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (lane == 0) sums[warp] = 1;
  __syncthreads();
  if (warp == 0) {
    int sum = sums[lane];
    for (int d = 1; d < 32; d *= 2) {
      int before = __shfl_up_sync(kAll, sum, d);
      if (lane >= d) sum += before;
    }
    sums[lane] = sum;
  }
  __syncthreads();
  out[threadIdx.x] = sums[warp] * 2;
}
CASE(scan_over_spare_lanes) { blockScan<<<1, 96>>>(Buffer<int>(96)); }

__global__ void pop(int* top, int* out, bool peek) {
  if (peek && *top <= 0) return;  // WARNING: race
  out[INDEX] = atomicSub(top, 1);
}
CASE(test_before_atomic) { pop<<<2, 32>>>(Buffer<int>(1, kCounting), Buffer<int>(64), bug); }

__global__ void guarded(int* data, int n) {
  if (INDEX < n) {
    data[INDEX] = 1;
    __syncthreads();  // WARNING: barrier-divergence
  }
}
CASE(barrier_inside_guard) { guarded<<<1, 64>>>(Buffer<int>(64), bug ? 50 : 64); }

enum class Wait { kRight, kNone, kUncommitted, kTooFew, kAfterBarrier };

// Two stages, of which the first is read while the second is on its way.
__global__ void staged(const int* in, int* out, Wait wait) {
  __shared__ int tiles[2][64];
  for (int i = 0; i < 2; i++) {
    __pipeline_memcpy_async(&tiles[i][threadIdx.x], in + 64 * i + threadIdx.x, 4);
    if (wait != Wait::kUncommitted) __pipeline_commit();
  }
  if (wait == Wait::kAfterBarrier) __syncthreads();
  if (wait != Wait::kNone) __pipeline_wait_prior(wait == Wait::kTooFew ? 2 : 1);
  if (wait != Wait::kAfterBarrier) __syncthreads();
  out[INDEX] = tiles[0][63 - threadIdx.x];  // BUG: race
}
CASE(async_copy_not_waited_for) {
  Buffer<int> in(128, kCounting), out(128);
  const char* mistake = getenv("MISTAKE");
  staged<<<2, 64>>>(in, out, !bug ? Wait::kRight : mistake ? Wait(atoi(mistake)) : Wait::kNone);
  REQUIRE(out.at(0) == 64);
}
