// Clusters of several blocks: their registers, their barrier, and each other's shared memory.
#include <cooperative_groups.h>

#include "../runtime/expect.h"

namespace cg = cooperative_groups;

#define CHECK(condition) \
  (condition) ? void() : void(printf("line %d fails in block %d\n", __LINE__, blockIdx.x))

template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), dim3 grid, dim3 cluster, int threads,
                   Arguments... arguments) {
  cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  cudaLaunchConfig_t config = {grid, dim3(threads), 0, nullptr, &attribute, 1};
  return cudaLaunchKernelEx(&config, kernel, arguments...);
}

__global__ void meetNeighbours(int* visits, dim3 asked) {
  __shared__ uint3 index;
  cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x == 0) index = blockIdx;
  cluster.sync();
  dim3 size = cluster.dim_blocks(), own = cluster.block_index();
  CHECK(size.x == asked.x && size.y == asked.y && size.z == asked.z);
  unsigned rank = threadIdx.x % cluster.num_blocks();
  uint3* other = cluster.map_shared_rank(&index, rank);
  CHECK(other->x == blockIdx.x - own.x + rank % size.x);
  CHECK(other->y == blockIdx.y - own.y + rank / size.x % size.y);
  CHECK(other->z == blockIdx.z - own.z + rank / size.x / size.y);
  CHECK(cluster.query_shared_rank(other) == rank);
  CHECK(cluster.map_shared_rank(other, cluster.block_rank()) == &index);
  CHECK(__isClusterShared(other) && !__isClusterShared(visits) && !__isGlobal(other));
  if (threadIdx.x == 0) atomicAdd(&visits[(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x], 1);
  cluster.sync();
}

void shapes() {
  int* visits = deviceArray<int>(96);
  auto meet = [&](dim3 cluster) {
    return launch(meetNeighbours, dim3(6, 4, 4), cluster, 40, visits, cluster);
  };
  for (dim3 cluster : {dim3(1), dim3(2), dim3(3, 2), dim3(2, 2, 2), dim3(1, 1, 4)}) OK(meet(cluster));
  FAILS(meet(dim3(1, 4, 4)), cudaErrorInvalidClusterSize);
  OK(cudaFuncSetAttribute(meetNeighbours, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  OK(meet(dim3(1, 4, 4)));
  for (int block = 0; block < 96; ++block) EXPECT_EQ(fetch(visits + block), 6);
}

// Each block keeps a quarter of the bins.
__global__ void __cluster_dims__(4) countInBins(int* totals) {
  __shared__ int bins[64];
  cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x < 64) bins[threadIdx.x] = 0;
  cluster.sync();
  for (int round = 0; round < 8; ++round) {
    unsigned bin = (threadIdx.x * 8 + round) * 37 % 256;
    atomicAdd(cluster.map_shared_rank(bins, bin / 64) + bin % 64, 1);
  }
  // Threads that have left do not hold up the barrier.
  if (threadIdx.x >= 64) return;
  cluster.barrier_wait(cluster.barrier_arrive());
  atomicAdd(&totals[cluster.block_rank() * 64 + threadIdx.x], bins[threadIdx.x]);
}

void histogram() {
  int* totals = deviceArray<int>(256);
  countInBins<<<40, 128>>>(totals);
  for (int bin = 0; bin < 256; ++bin) EXPECT_EQ(fetch(totals + bin), 160);
}

__device__ unsigned sharedAddress(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ unsigned addressIn(unsigned rank, const void* pointer) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(sharedAddress(pointer)), "r"(rank));
  return address;
}

__device__ void waitFor(const void* barrier, unsigned parity) {
  asm volatile(
      "{ .reg .pred p; again: mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%0], %1; @!p bra "
      "again; }" ::"r"(sharedAddress(barrier)),
      "r"(parity)
      : "memory");
}

#define SIGNALS ".mbarrier::complete_tx::bytes"

// In each round a block gets, in a different way each, words from the block before it and from global memory.
__global__ void __cluster_dims__(3) passAround(const unsigned* source) {
  __shared__ alignas(16) unsigned own[32], stored[64], copied[32], added[32], multicast[3][4], largest, plain;
  __shared__ unsigned long long full, empty;
  unsigned rank = cg::this_cluster().block_rank(), next = (rank + 1) % 3, previous = (rank + 2) % 3,
           lane = threadIdx.x;
  own[lane] = 100 * rank + lane;
  added[lane] = largest = plain = 0;
  if (lane == 0)
    asm volatile(
        "mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], 3; "
        "fence.mbarrier_init.release.cluster;" ::"r"(sharedAddress(&full)),
        "r"(sharedAddress(&empty)));
  asm volatile("fence.proxy.async; barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::
                   : "memory");
  unsigned signal = addressIn(next, &full);
  for (unsigned round = 0; round < 20; ++round) {
    asm volatile("st.async.weak.shared::cluster" SIGNALS
                 ".v2.b32 [%0], {%1, %2}, [%3];" ::"r"(addressIn(next, stored + 2 * lane)),
                 "r"(round), "r"(rank), "r"(signal)
                 : "memory");
    asm volatile("red.async.relaxed.cluster.shared::cluster" SIGNALS
                 ".max.u32 [%0], %1, [%2];" ::"r"(addressIn(next, &largest)),
                 "r"(round + lane), "r"(signal)
                 : "memory");
    if (lane == 0) {
      // 256 bytes stored, 128 each for the maximum, the copy and the sum, and 16 multicast by each block.
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 688;" ::"r"(sharedAddress(&full))
                   : "memory");
      asm volatile("cp.async.bulk.shared::cluster.shared::cta" SIGNALS
                   " [%0], [%1], 128, [%2];" ::"r"(addressIn(next, copied)),
                   "r"(sharedAddress(own)), "r"(signal)
                   : "memory");
      asm volatile("cp.reduce.async.bulk.shared::cluster.shared::cta" SIGNALS
                   ".add.u32 [%0], [%1], 128, [%2];" ::"r"(addressIn(next, added)),
                   "r"(sharedAddress(own)), "r"(signal)
                   : "memory");
      asm volatile("cp.async.bulk.shared::cluster.global" SIGNALS
                   ".multicast::cluster [%0], [%1], 16, [%2], %3;" ::"r"(sharedAddress(multicast[rank])),
                   "l"(source + 12 * round + 4 * rank), "r"(sharedAddress(&full)),
                   "h"(static_cast<unsigned short>(7))
                   : "memory");
    }
    waitFor(&full, round % 2);
    CHECK(stored[2 * lane] == round && stored[2 * lane + 1] == previous && largest == round + 31);
    CHECK(copied[lane] == 100 * previous + lane && added[lane] == (round + 1) * copied[lane]);
    CHECK(multicast[lane % 12 / 4][lane % 4] == 12 * round + lane % 12);
    asm volatile("red.shared::cluster.add.u32 [%0], 1;" ::"r"(addressIn(previous, &plain)) : "memory");
    __syncwarp();
    if (lane < 3)
      asm volatile(
          "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(addressIn(lane, &empty))
          : "memory");
    waitFor(&empty, round % 2);
  }
  unsigned count, owner;
  asm volatile("ld.shared::cluster.u32 %0, [%2]; getctarank.shared::cluster.u32 %1, %2;"
               : "=&r"(count), "=r"(owner)
               : "r"(addressIn(previous, &plain))
               : "memory");
  CHECK(count == 640 && owner == previous);
  cg::this_cluster().sync();
}

void signals() {
  unsigned* source = deviceArray<unsigned>(240);
  OK(cudaMemcpy(source, counting<unsigned>(240).data(), 960, cudaMemcpyHostToDevice));
  passAround<<<12, 32>>>(source);
}

__global__ void waitForAll(unsigned* arrived) {
  cg::this_cluster().sync();
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {
    }
  }
  cg::this_cluster().sync();
}

// As many clusters as the occupancy call promises can wait for each other.
void occupancy() {
  cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t config = {dim3(2), dim3(512), 0, nullptr, &attribute, 1};
  int clusters = 0, size = 0;
  OK(cudaOccupancyMaxActiveClusters(&clusters, waitForAll, &config));
  OK(cudaOccupancyMaxPotentialClusterSize(&size, waitForAll, &config));
  EXPECT(clusters > 0 && size == 8);
  OK(launch(waitForAll, 2 * clusters, 2, 512, deviceArray<unsigned>(1)));
}

// A node's cluster size can be set after its kernel was compiled for lone blocks.
void graphNode() {
  int* visits = deviceArray<int>(4);
  dim3 cluster(4);
  void* arguments[] = {&visits, &cluster};
  cudaKernelNodeParams parameters = {reinterpret_cast<void*>(meetNeighbours), dim3(4), dim3(32), 0,
                                     arguments};
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t runnable;
  cudaLaunchAttributeValue value = {};
  value.clusterDim = {cluster.x, cluster.y, cluster.z};
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  OK(cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributeClusterDimension, &value));
  OK(cudaGraphInstantiate(&runnable, graph, 0));
  OK(cudaGraphLaunch(runnable, nullptr));
  EXPECT_EQ(fetch(visits + 3), 1);
}

int main() {
  RUN(shapes);
  RUN(histogram);
  RUN(signals);
  RUN(occupancy);
  RUN(graphNode);
}
