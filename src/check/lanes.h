// Lanes of a warp, as a mask.
#pragma once

#include <bit>

#include "cpu/abi/block.h"

namespace heddle::check {

template <class Visit>
[[gnu::always_inline]] inline void forEachLane(uint32_t lanes, Visit visit) {
  for (; lanes; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

inline uint32_t firstThread(uint32_t warp, uint32_t lanes) {
  return warp * cpu::kWarpSize + std::countr_zero(lanes);
}

}  // namespace heddle::check
