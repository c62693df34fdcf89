// Eight lanes as a vector, for the texture unit and the tensor cores.
#pragma once

#include <cstdint>

// Their code is compiled whole into each entry point, for that one's instruction set.
#define HEDDLE_INLINED [[gnu::always_inline]] inline

namespace heddle::cpu::vectors {

using Words = uint32_t __attribute__((vector_size(32)));
using Ints = int32_t __attribute__((vector_size(32)));
using Floats = float __attribute__((vector_size(32)));
using Longs = int64_t __attribute__((vector_size(64)));
using Doubles = double __attribute__((vector_size(64)));

template <class To, class From>
HEDDLE_INLINED To convert(From from) {
  return __builtin_convertvector(from, To);
}

template <class Vector>
HEDDLE_INLINED Vector larger(Vector a, Vector b) {
  return a > b ? a : b;
}

template <class Vector>
HEDDLE_INLINED Vector smaller(Vector a, Vector b) {
  return a < b ? a : b;
}

}  // namespace heddle::cpu::vectors
