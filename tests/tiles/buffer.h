// Small integers in any type. Their products and sums are exact, so results can be compared exactly.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <vector>

#include "tiles/product.h"

namespace heddle::tiles {

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool oneIn(int count) { return between(1, count) == 1; }

 private:
  std::mt19937 engine_;
};

class Buffer {
 public:
  // `skew` elements past an aligned address.
  Buffer(Type type, size_t count, Dice& dice, int skew = 0) : values(count), type_(type), skew_(skew) {
    for (double& value : values) value = dice.between(-2, 2);
    std::vector<char> bytes = encoded();
    EXPECT_EQ(cudaMalloc(&memory_, bytes.size() + 32), cudaSuccess);
    EXPECT_EQ(cudaMemcpy(at(0), bytes.data(), bytes.size(), cudaMemcpyHostToDevice), cudaSuccess);
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(memory_); }

  void* at(int64_t index) const { return static_cast<char*>(memory_) + (skew_ + index) * bytesOf(type_); }

  // The device holds `values`, rounded to the type.
  void expectOnDevice(double tolerance = 0) const {
    std::vector<char> expected = encoded(), actual(expected.size());
    ASSERT_EQ(cudaMemcpy(actual.data(), at(0), actual.size(), cudaMemcpyDeviceToHost), cudaSuccess);
    for (size_t i = 0; i < values.size(); ++i) {
      double value = decoded(expected, i);
      if (!(std::abs(decoded(actual, i) - value) <= tolerance * (1 + std::abs(value)))) {
        FAIL() << "element " << i << " is " << decoded(actual, i) << ", not " << value;
      }
    }
  }

  std::vector<double> values;

 private:
  template <class Visit>
  void withType(Visit visit) const {
    if (type_ == Type::Half) return visit(__half{});
    if (type_ == Type::Bfloat16) return visit(__nv_bfloat16{});
    type_ == Type::Double ? visit(0.0) : visit(0.0F);
  }

  std::vector<char> encoded() const {
    std::vector<char> bytes(values.size() * bytesOf(type_));
    withType([&](auto element) {
      for (size_t i = 0; i < values.size(); ++i) {
        element = static_cast<float>(values[i]);
        std::memcpy(&bytes[i * sizeof element], &element, sizeof element);
      }
    });
    return bytes;
  }

  double decoded(const std::vector<char>& bytes, size_t i) const {
    double value = 0;
    withType([&](auto element) {
      std::memcpy(static_cast<void*>(&element), &bytes[i * sizeof element], sizeof element);
      value = static_cast<float>(element);
    });
    return value;
  }

  Type type_;
  int skew_;
  void* memory_ = nullptr;
};

}  // namespace heddle::tiles
