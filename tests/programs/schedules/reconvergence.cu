// Warps that part and must come together again: in loops that begin with one lane's work, and at collectives
// that their lanes reach at different times.
#include "../runtime/expect.h"

constexpr int kBlocks = 4, kThreads = 128, kItems = 100;
constexpr unsigned kAll = ~0u;

struct Counts {
  int next, finished, sum;
};

__global__ void firstLaneEndsEachRound(Counts* counts) {
  __shared__ int item;
  while (true) {
    if (threadIdx.x == 0) item = atomicAdd(&counts->next, 1);
    __syncthreads();
    int mine = item;
    if (mine >= kItems) return;
    atomicAdd(&counts->sum, mine);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(&counts->finished, 1);
  }
}

// Built by nvcc 13.0, this loses 31 lanes of the first warp on a Hopper GPU.
__global__ void firstLaneLeadsIn(Counts* counts) {
  __shared__ int item;
  int mine;
  if (threadIdx.x == 0) atomicAdd(&counts->finished, 1);
  do {
    if (threadIdx.x == 0) item = atomicAdd(&counts->next, 1);
    __syncthreads();
    mine = item;
    __syncthreads();
    if (mine < kItems) atomicAdd(&counts->sum, mine);
  } while (mine < kItems);
}

// The work before the loop and at its end is the same, which invites a compiler to make them one.
__global__ void firstLaneLeadsInAndOut(Counts* counts) {
  if (threadIdx.x == 0) atomicAdd(&counts->finished, 1);
  while (true) {
    int item;
    if (threadIdx.x % 32 == 0) item = atomicAdd(&counts->next, 1);
    unsigned together = __activemask();
    item = __shfl_sync(kAll, item, 0);
    if (item >= kItems) return;
    atomicAdd(&counts->sum, together == kAll ? item : -1);
    if (threadIdx.x == 0) atomicAdd(&counts->finished, 1);
  }
}

// Odd and even lanes take turns, so each exchange is between two rounds.
__global__ void meetAcrossRounds(Counts* counts, int rounds) {
  int value = threadIdx.x;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round)
    if ((round + threadIdx.x) % 2) value += __shfl_xor_sync(kAll, value, 1);
  atomicAdd(&counts->sum, value);
}

// Every lane votes six times, but in runs of its own length.
__global__ void meetAcrossLoops(Counts* counts, int votes) {
  int run = threadIdx.x % 3 + 1, total = 0;
#pragma unroll 1
  for (int done = 0; done < votes; done += run) {
#pragma unroll 1
    for (int i = 0; i < run; ++i) total += __popc(__ballot_sync(kAll, threadIdx.x % 32 <= done + i));
  }
  atomicAdd(&counts->sum, total);
}

// One lane leaves the inner loop after each vote, and all leave both loops at once.
__global__ void meetAfterDetours(Counts* counts, int votes) {
  int total = 0;
  while (true) {
    atomicAdd(&counts->next, 1);
    do {
      total += __popc(__ballot_sync(kAll, true));
      if (--votes == 0) return void(atomicAdd(&counts->sum, total));
    } while (threadIdx.x != 0);
  }
}

__global__ void meetAcrossConditions(Counts* counts, int odd, int even) {
  int value = threadIdx.x;
  if (threadIdx.x % 2 == odd) value += __shfl_xor_sync(kAll, value, 1);
  atomicAdd(&counts->next, 1);
  if (threadIdx.x % 2 == even) value += 2 * __shfl_xor_sync(kAll, value, 1);
  atomicAdd(&counts->sum, value);
}

template <class... Arguments>
void show(const char* name, void (*kernel)(Counts*, Arguments...), Arguments... arguments) {
  Counts* counts = deviceArray<Counts>(1);
  kernel<<<kBlocks, kThreads>>>(counts, arguments...);
  Counts found = fetch(counts);
  printf("%s: %d %d\n", name, found.next, found.sum);
}

int main() {
  show("first lane ends each round", firstLaneEndsEachRound);
  show("first lane leads in", firstLaneLeadsIn);
  show("first lane leads in and out", firstLaneLeadsInAndOut);
  show("across rounds", meetAcrossRounds, 4);
  show("across loops", meetAcrossLoops, 6);
  show("after detours", meetAfterDetours, 3);
  show("across conditions", meetAcrossConditions, 1, 0);
}
