// Division by a number that the host knows, as a multiplication and a shift: a GPU has no integer divider.
#pragma once

#include <host_defines.h>

#include <bit>
#include <cstdint>

namespace heddle {

// Exact for every dividend from 0 to 2^31 - 1.
class Divisor {
 public:
  struct Result {
    int quotient, remainder;
  };

  Divisor() = default;
  explicit Divisor(int value)
      : value_(value),
        shift_(std::bit_width(static_cast<uint32_t>(value) - 1)),
        factor_(static_cast<uint32_t>((((uint64_t{1} << shift_) - value) << 32) / value + 1)) {}

  __host__ __device__ int value() const { return value_; }

  __host__ __device__ Result divide(int dividend) const {
    auto n = static_cast<uint32_t>(dividend);
#ifdef __CUDA_ARCH__
    uint32_t high = __umulhi(n, factor_);
#else
    auto high = static_cast<uint32_t>(uint64_t{n} * factor_ >> 32);
#endif
    int quotient = static_cast<int>((high + n) >> shift_);
    return {quotient, dividend - quotient * value_};
  }

 private:
  int value_ = 1;
  uint32_t shift_ = 0, factor_ = 1;
};

}  // namespace heddle
