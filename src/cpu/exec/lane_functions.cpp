// Instructions that are too rare or too branchy to be worth inline code.
#include "cpu/abi/lane_functions.h"

#include <cfenv>
#include <chrono>
#include <cmath>

#include "cpu/exec/cluster.h"
#include "cpu/exec/lanes.h"
#include "cpu/exec/runtime_functions.h"

namespace heddle::cpu {
namespace {

void readClock(Exchange& exchange, uint32_t lanes, uint32_t) {
  int64_t now = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  forEachLane(lanes, [&](unsigned lane) { storeWide(exchange, 0, lane, now); });
}

void roundDouble(Exchange& exchange, uint32_t lanes, uint32_t variant) {
  using enum DirectedOperation::Operation;
  constexpr int kModes[] = {FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  auto request = std::bit_cast<DirectedOperation>(variant);
  std::fesetround(kModes[static_cast<int>(request.direction)]);
  forEachLane(lanes, [&](unsigned lane) {
    auto operand = [&](unsigned index) { return loadWide<double>(exchange, 2 * index, lane); };
    auto result = [&](double value) { storeWide(exchange, 0, lane, value); };
    switch (request.operation) {
      case Add: return result(operand(0) + operand(1));
      case Multiply: return result(operand(0) * operand(1));
      case Fma: return result(std::fma(operand(0), operand(1), operand(2)));
      case Divide: return result(operand(0) / operand(1));
      case SquareRoot: return result(std::sqrt(operand(0)));
    }
  });
  std::fesetround(FE_TONEAREST);
}

// mask, base, offset -> the position of the offset'th set bit from base, or all ones.
void findSetBit(Exchange& exchange, uint32_t lanes, uint32_t) {
  forEachLane(lanes, [&](unsigned lane) {
    uint32_t mask = exchange.words[0][lane], position = exchange.words[1][lane];
    int64_t offset = static_cast<int32_t>(exchange.words[2][lane]), left = std::abs(offset);
    for (; position < 32; position += offset > 0 ? 1 : -1) {
      if ((mask >> position & 1) && left-- <= 1) break;
      if (offset == 0) position = 0;
    }
    exchange.words[0][lane] = position < 32 ? position : ~0u;
  });
}

// to, from, count
void copyBytes(Exchange& exchange, uint32_t lanes, uint32_t) {
  forEachLane(lanes, [&](unsigned lane) {
    std::memcpy(loadWide<void*>(exchange, 0, lane), loadWide<void*>(exchange, 2, lane),
                exchange.words[4][lane]);
  });
}

void updateBarrierObject(Exchange& exchange, uint32_t lanes, uint32_t variant) {
  forEachLane(lanes, [&](unsigned lane) {
    auto* object = loadWide<BarrierObject*>(exchange, 0, lane);
    uint32_t argument = exchange.words[2][lane];
    if (BarrierObjectOperation{variant} == BarrierObjectOperation::Test) {
      exchange.words[0][lane] = object->phase != (argument & 1);
      return storeWide(exchange, 2, lane, object);
    }
    storeWide(exchange, 0, lane, *object);
    Block::of(exchange.block).cluster().update(*object, BarrierObjectOperation{variant}, argument);
  });
}

void meetCluster(Exchange& exchange, uint32_t lanes, uint32_t variant) {
  Block& block = Block::of(exchange.block);
  unsigned warp = &exchange - block.exchanges;
  if (ClusterBarrierOperation{variant} == ClusterBarrierOperation::Arrive)
    return block.cluster().arrive(block.rank(), warp, lanes);
  uint32_t waiting = block.cluster().waitingLanes(block.rank(), warp);
  forEachLane(lanes, [&](unsigned lane) { exchange.words[0][lane] = ~waiting >> lane & 1; });
}

}  // namespace

std::vector<RuntimeFunction> laneFunctions() {
  return {{"clock", readClock},     {"roundDouble", roundDouble},      {"findSetBit", findSetBit},
          {"copyBytes", copyBytes}, {"mbarrier", updateBarrierObject}, {"clusterBarrier", meetCluster}};
}

}  // namespace heddle::cpu
