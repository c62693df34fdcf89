// Level 1 runs at the speed of memory only if each access moves 16 bytes.
#pragma once

#include "blas/operands.h"

namespace heddle::blas::gpu {

template <class T>
struct alignas(16) Pack {
  static constexpr int kSize = 16 / sizeof(T);
  T at[kSize];
};

// How many whole packs can be taken from the start of both vectors. `y` may have no data.
inline int64_t countPacks(int64_t n, const Vector& x, const Vector& y) {
  auto isPacked = [](const Vector& v) {
    return !v.data || (v.ld == 1 && reinterpret_cast<uintptr_t>(v.data) % 16 == 0);
  };
  return isPacked(x) && isPacked(y) ? n / (16 / bytesOf(x.type)) : 0;
}

// Whatever the elements, through one vector instruction.
template <class T>
__device__ __forceinline__ Pack<T> loadPack(const void* start, int64_t index) {
  return __builtin_bit_cast(Pack<T>, static_cast<const uint4*>(start)[index]);
}

template <class T>
__device__ __forceinline__ void storePack(void* start, int64_t index, Pack<T> pack) {
  static_cast<uint4*>(start)[index] = __builtin_bit_cast(uint4, pack);
}

}  // namespace heddle::blas::gpu
