// GELU's tanh approximation, which is x times the logistic function of a cubic.
#pragma once

#include <cmath>

#include "library/anywhere.h"

namespace heddle::library {

template <class R>
struct Gelu {
  static constexpr R kLinear = 1.5957691216057308, kCubic = 0.07135481627260025;

  static HEDDLE_ANYWHERE R gate(R x) {
    R exponent = -x * (kLinear + kCubic * x * x);
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(R) == 4) return __fdividef(1, 1 + __expf(exponent));
#endif
    return 1 / (1 + std::exp(exponent));
  }
  static HEDDLE_ANYWHERE R value(R x) { return x * gate(x); }
  static HEDDLE_ANYWHERE R derivative(R x) {
    R open = gate(x);
    return open + x * open * (1 - open) * (kLinear + 3 * kCubic * x * x);
  }
};

}  // namespace heddle::library
