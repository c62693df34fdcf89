// Every plan gets an estimate of its time, and the least wins. The constants are microseconds, fitted to
// times of all the plans for the products of bench/gpu on an H200. Only their proportions matter.
#include "tiles/plan.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace heddle::tiles {
namespace {

struct StagedShape {
  int rows, columns;
  int resident;  // blocks on a multiprocessor
  double slabTime;
};

std::span<const StagedShape> stagedShapes(Engine engine, const Product& product) {
  static constexpr StagedShape kFloat[] = {{128, 256, 1, 2.61}, {128, 64, 3, 0.684}, {64, 64, 4, 0.373}};
  static constexpr StagedShape kDouble[] = {{128, 128, 1, 1.0}, {64, 64, 3, 0.36}};
  static constexpr StagedShape kNarrow[] = {{128, 128, 2, 0.5}};
  static constexpr StagedShape kFloatWindows[] = {{128, 64, 3, 0.75}, {128, 32, 4, 0.43}};
  static constexpr StagedShape kNarrowWindows[] = {{128, 64, 3, 0.3}};
  if (product.type == Type::Double)
    return std::span(kDouble).subspan(engine == Engine::Fma || product.hasWindows() ? 1 : 0);
  if (product.hasWindows())
    return engine == Engine::Fma ? std::span<const StagedShape>(kFloatWindows) : kNarrowWindows;
  return engine == Engine::Fma ? std::span<const StagedShape>(kFloat) : kNarrow;
}

int64_t tileCount(const Plan& plan, const Product& product) {
  return int64_t{product.batches} * roundUp(ceilDivide(product.rows, plan.tileRows), plan.clusterRows) *
         roundUp(ceilDivide(product.columns, plan.tileColumns), plan.clusterColumns);
}

// A slab waits for the slowest of the tensor cores, the multiprocessor's copies, and the cache that all
// share.
double hopperTime(const Plan& plan, const Product& product, double slabs, double waves, double busy) {
  double rows = std::min(product.rows, plan.tileRows), columns = std::min(product.columns, plan.tileColumns);
  double arithmetic = 2.38e-3 * plan.tileColumns * (2 * rows <= kHopperTileRows ? 0.5 : 1);
  double copying = 1.03e-3 * (rows + columns);
  double cache = 9.85e-6 * busy * (rows / plan.clusterColumns + columns / plan.clusterRows);
  auto fourth = [](double time) { return time * time * time * time; };
  double slab = std::sqrt(std::sqrt(fourth(arithmetic) + fourth(copying) + fourth(cache)));
  double storing = 3.15e-4 * plan.tileColumns * (plan.splits > 1 ? 4 : bytesOf(product.output.result.type));
  return waves * (slabs * slab + storing) + (plan.clusterRows * plan.clusterColumns > 1 ? 0.67 : 0);
}

// Blocks that share a multiprocessor hide each other's barriers.
double stagedTime(const Plan& plan, const Product& product, double slabs, double waves) {
  auto shapes = stagedShapes(plan.engine, product);
  const StagedShape& shape = *std::ranges::find_if(shapes, [&](const StagedShape& each) {
    return each.rows == plan.tileRows && each.columns == plan.tileColumns;
  });
  double rounds = std::ceil(waves / shape.resident);
  return slabs * (waves * shape.slabTime + 0.24 * rounds) + 0.7 * rounds;
}

double estimatedTime(const Plan& plan, const Product& product, const Gpu& gpu) {
  auto items = static_cast<double>(tileCount(plan, product) * plan.splits);
  double waves = std::ceil(items / gpu.multiprocessors),
         slabs = ceilDivide(slabCount(plan.engine, product), plan.splits);
  double time = plan.engine == Engine::Hopper ? hopperTime(plan, product, slabs, waves, items / waves)
                                              : stagedTime(plan, product, slabs, waves);
  if (plan.splits == 1) return time;
  double sumTime = product.type == Type::Double ? 5e-6 : 2e-6;
  return time + 1.4 + sumTime * plan.splits * product.batches * product.rows * product.columns;
}

}  // namespace

Engine engineFor(Type type, const Gpu& gpu) {
  if (type == Type::Float || (type != Type::Half && gpu.capability < 80)) return Engine::Fma;
  return gpu.capability == 90 && type != Type::Double ? Engine::Hopper : Engine::Mma;
}

int slabDepth(Engine engine, Type type) {
  return engine == Engine::Hopper ? kHopperSlabBytes / bytesOf(type)
                                  : kStagedSlabWords * (bytesOf(type) == 2 ? 2 : 1);
}

int slabCount(Engine engine, const Product& product) {
  int passes = product.passes.height * product.passes.width, depth = slabDepth(engine, product.type);
  if (engine != Engine::Hopper && product.hasWindows())
    return ceilDivide(passes * stagedPassPitch(product), depth);
  return passes * ceilDivide(product.depth, depth);
}

std::vector<Plan> possiblePlans(const Product& product, const Gpu& gpu) {
  Engine engine = engineFor(product.type, gpu);
  int slabs = slabCount(engine, product), mostWaves = engine == Engine::Hopper ? 2 : 8;
  std::vector<Plan> plans;
  // The splits worth trying are those that just fill a number of waves, each with at least two slabs.
  auto addWithSplits = [&](Plan plan) {
    plans.push_back(plan);
    int64_t tiles = tileCount(plan, product);
    for (int64_t waves = 1; waves <= mostWaves; ++waves) {
      auto splits = static_cast<int>(std::min<int64_t>(waves * gpu.multiprocessors / tiles, slabs / 2));
      if (splits > 1) plan.splits = ceilDivide(slabs, ceilDivide(slabs, splits));
      if (plan.splits > plans.back().splits) plans.push_back(plan);
    }
  };
  if (engine != Engine::Hopper) {
    for (const StagedShape& shape : stagedShapes(engine, product))
      addWithSplits({engine, shape.rows, shape.columns});
    return plans;
  }
  for (int columns = 64; columns <= std::min(256, roundUp(product.columns, 64)); columns += 64) {
    addWithSplits({engine, kHopperTileRows, columns});
    if (product.rows > kHopperTileRows) addWithSplits({engine, kHopperTileRows, columns, 2, 1});
    if (product.columns > columns) addWithSplits({engine, kHopperTileRows, columns, 1, 2});
  }
  return plans;
}

Plan choosePlan(const Product& product, const Gpu& gpu) {
  Plan best;
  double least = HUGE_VAL;
  for (const Plan& plan : possiblePlans(product, gpu)) {
    double time = estimatedTime(plan, product, gpu);
    if (time >= least) continue;
    least = time;
    best = plan;
  }
  return best;
}

}  // namespace heddle::tiles
