// The choice of a kernel and its shape: a function of the problem and the GPU alone.
#pragma once

#include <vector>

#include "tiles/product.h"
#include "tiles/queue.h"

namespace heddle::tiles {

enum class Engine {
  Hopper,  // wgmma fed by tensor copies: half, bfloat16 and tf32 on sm_90
  Mma,     // the tensor cores of a single warp: those types on other GPUs, and double
  Fma,     // fused multiply-adds: float, and what a GPU's tensor cores lack
};

constexpr int kHopperTileRows = 128, kHopperSlabBytes = 128;
constexpr int kStagedSlabWords = 16;  // of the last two, in floats or doubles

struct Plan {
  Engine engine = Engine::Hopper;
  int tileRows = 0, tileColumns = 0;
  int clusterRows = 1, clusterColumns = 1;
  int splits = 1;  // parts of the depth, which are summed apart and added up by a second kernel
};

Engine engineFor(Type type, const Gpu& gpu);

// How much of the depth a kernel takes at a time, and how many such slabs make the whole product.
int slabDepth(Engine engine, Type type);
int slabCount(Engine engine, const Product& product);

// The staged engines lay the passes end to end, each padded to a multiple of 16 bytes.
inline int stagedPassPitch(const Product& product) {
  return roundUp(product.depth, 16 / bytesOf(product.type));
}

std::vector<Plan> possiblePlans(const Product& product, const Gpu& gpu);

Plan choosePlan(const Product& product, const Gpu& gpu);

}  // namespace heddle::tiles
