#pragma once

#include <compare>
#include <cstdint>

namespace heddle::cpu {

struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;

  uint64_t count() const { return uint64_t{x} * y * z; }
  auto operator<=>(const Dim3&) const = default;
};

inline Dim3 unflatten(uint64_t index, Dim3 size) {
  return {static_cast<uint32_t>(index % size.x), static_cast<uint32_t>(index / size.x % size.y),
          static_cast<uint32_t>(index / size.x / size.y)};
}

}  // namespace heddle::cpu
