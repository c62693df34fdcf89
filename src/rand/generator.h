// A generator of the host API: its options, and the memory that its kernels work from.
#pragma once

#include <memory>

#include "rand/kernels.h"
#include "support/error.h"

namespace heddle::rand {

using Failure = ApiError<curandStatus_t>;
// cudaDeviceReset frees device memory, whose address may then be given to the program. The driver's number
// for the allocation tells whether it is still ours.
struct Release {
  void operator()(void* memory) const;
  bool isLost(const void* memory) const;

  bool onHost = true;
  unsigned long long bufferId = 0;
};
using Memory = std::unique_ptr<void, Release>;

// With a copy of `contents`, if any.
Memory allocate(bool onHost, size_t bytes, const void* contents = nullptr);

void checkLambda(double lambda);

class Generator {
 public:
  Generator(curandRngType_t type, bool onHost);

  void setStream(cudaStream_t stream) { place_.stream = stream; }
  void setSeed(uint64_t seed);
  void setOffset(uint64_t offset);
  void setOrdering(curandOrdering_t ordering);
  void setDimensions(unsigned dimensions);

  void seed();
  void generate(const Request& request);
  void generateBits(void* output, size_t count, size_t bytesEach);

 private:
  bool isQuasirandom() const { return engine_ == Engine::Sobol32 || engine_ == Engine::Sobol64; }
  Subsequences subsequences() const;
  void requireMemory() const;

  Engine engine_;
  bool scrambled_;
  Place place_;
  curandOrdering_t ordering_ = CURAND_ORDERING_PSEUDO_DEFAULT;
  uint64_t seed_ = 0, position_ = 0;
  // Where the next seeding starts. It gains one for each whole draw, so Philox's falls behind its position.
  uint64_t offset_ = 0;
  unsigned dimensions_ = 1;
  bool seeded_ = false;
  // The states or the Sobol tables. Generating allocates nothing, so a stream capture can hold it.
  Memory memory_;
};

}  // namespace heddle::rand
