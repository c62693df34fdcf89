// Hopper's barriers, clusters and tensor copies. Shared memory is named by its 32-bit address.
#pragma once

#include <cuda.h>

#include <cstdint>

namespace heddle::tiles {

// A barrier that counts arrivals and copied bytes. Its phases alternate between parity 0 and 1.
struct Barrier {
  uint32_t address;

  __device__ void initialize(int arrivals) const {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address), "r"(arrivals) : "memory");
  }

  __device__ void arriveExpecting(int bytes) const {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address), "r"(bytes)
                 : "memory");
  }

  // Arrives at this barrier's twin in the cluster's block `rank`.
  __device__ void arriveIn(int rank) const {
    asm volatile(
        "{ .reg .b32 twin; mapa.shared::cluster.u32 twin, %0, %1;"
        "  mbarrier.arrive.shared::cluster.b64 _, [twin]; }" ::"r"(address),
        "r"(rank)
        : "memory");
  }

  __device__ void wait(uint32_t parity) const {
    uint32_t done;
    do {
      asm volatile(
          "{ .reg .pred done; mbarrier.try_wait.parity.shared::cta.b64 done, [%1], %2;"
          "  selp.b32 %0, 1, 0, done; }"
          : "=r"(done)
          : "r"(address), "r"(parity)
          : "memory");
    } while (!done);
  }
};

__device__ inline void publishBarriers() {
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

// Orders nothing by itself but the initialisation of barriers, which is all that it is needed for.
__device__ inline void meetCluster() {
  asm volatile("barrier.cluster.arrive.relaxed.aligned; barrier.cluster.wait.aligned;" ::: "memory");
}

// True in one lane. Unlike a test of the lane's number, it lets the compiler use uniform registers.
__device__ inline bool electLane() {
  uint32_t elected;
  asm volatile("{ .reg .pred elected; elect.sync _|elected, -1; selp.b32 %0, 1, 0, elected; }"
               : "=r"(elected));
  return elected;
}

template <int kRegisters>
__device__ void giveRegisters() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(kRegisters));
}

template <int kRegisters>
__device__ void takeRegisters() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(kRegisters));
}

__device__ inline void prefetch(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

// Where a box goes: to one address in each block of `blocks`, or in this block alone if that is zero.
struct Destination {
  uint32_t address;
  Barrier barrier;
  uint16_t blocks;
};

#define HEDDLE_LOAD_BOX(mode, coordinates, ...)                                                             \
  if (to.blocks) {                                                                                          \
    asm volatile("cp.async.bulk.tensor." mode ".multicast::cluster " coordinates ", %3;" ::"r"(to.address), \
                 "l"(&map), "r"(to.barrier.address), "h"(to.blocks), __VA_ARGS__                            \
                 : "memory");                                                                               \
  } else {                                                                                                  \
    asm volatile("cp.async.bulk.tensor." mode " " coordinates ";" ::"r"(to.address), "l"(&map),             \
                 "r"(to.barrier.address), "n"(0), __VA_ARGS__                                               \
                 : "memory");                                                                               \
  }

__device__ inline void loadBox(Destination to, const CUtensorMap& map, int x, int y, int z) {
  HEDDLE_LOAD_BOX("3d.shared::cluster.global.mbarrier::complete_tx::bytes", "[%0], [%1, {%4, %5, %6}], [%2]",
                  "r"(x), "r"(y), "r"(z));
}

struct Pixel {
  int x, y, image;
};

// One tap of consecutive windows, the first of which has its corner at `corner`.
__device__ inline void loadWindows(Destination to, const CUtensorMap& map, int channel, Pixel corner,
                                   uint16_t tapX, uint16_t tapY) {
  HEDDLE_LOAD_BOX("4d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes",
                  "[%0], [%1, {%4, %5, %6, %7}], [%2], {%8, %9}", "r"(channel), "r"(corner.x), "r"(corner.y),
                  "r"(corner.image), "h"(tapX), "h"(tapY));
}

#undef HEDDLE_LOAD_BOX

// Makes this thread's stores to shared memory visible to tensor copies.
__device__ inline void publishToCopies() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

__device__ inline void storeBox(const CUtensorMap& map, uint32_t source, int x, int y, int z) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%2, %3, %4}], [%1];"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(source), "r"(x), "r"(y), "r"(z)
      : "memory");
}

// A row of the box for each pixel from `first` on.
__device__ inline void storePixels(const CUtensorMap& map, uint32_t source, int channel, Pixel first) {
  asm volatile(
      "cp.async.bulk.tensor.4d.global.shared::cta.im2col_no_offs.bulk_group [%0, {%2, %3, %4, %5}], [%1];"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(source), "r"(channel), "r"(first.x), "r"(first.y), "r"(first.image)
      : "memory");
}

// Waits until all but this thread's latest `kPending` boxes have left shared memory.
template <int kPending>
__device__ void awaitStoredBoxes() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kPending) : "memory");
}

// Four 8x8 matrices of 16-bit elements. Each lane names one of the 32 rows.
__device__ inline void storeMatrices(uint32_t row, const uint32_t* pairs) {
  asm volatile("stmatrix.sync.aligned.x4.m8n8.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(pairs[0]),
               "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
               : "memory");
}

__device__ inline void storeShared(uint32_t address, float x, float y) {
  asm volatile("st.shared.v2.f32 [%0], {%1, %2};" ::"r"(address), "f"(x), "f"(y) : "memory");
}

__device__ inline uint32_t loadShared(uint32_t address) {
  uint32_t word;
  asm volatile("ld.shared.b32 %0, [%1];" : "=r"(word) : "r"(address) : "memory");
  return word;
}

}  // namespace heddle::tiles
