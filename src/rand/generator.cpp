#include "rand/generator.h"

#include <cuda.h>

#include <cstring>
#include <vector>

#include "library/failure.h"
#include "rand/sobol.h"
#include "support/log.h"

namespace heddle::rand {
namespace {

void check(cudaError_t error, curandStatus_t status) {
  if (error != cudaSuccess) throw Failure(status, "{}", cudaGetErrorString(error));
}

// 0 where nothing is allocated, and once the driver has shut down.
unsigned long long bufferIdOf(const void* memory) {
  unsigned long long id = 0;
  CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_BUFFER_ID;
  void* result = &id;
  cuPointerGetAttributes(1, &attribute, &result, reinterpret_cast<CUdeviceptr>(memory));
  return id;
}

Engine engineOf(curandRngType_t type) {
  switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW: return Engine::Xorwow;
    case CURAND_RNG_PSEUDO_MRG32K3A: return Engine::Mrg;
    case CURAND_RNG_PSEUDO_PHILOX4_32_10: return Engine::Philox;
    case CURAND_RNG_QUASI_DEFAULT:
    case CURAND_RNG_QUASI_SOBOL32:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32: return Engine::Sobol32;
    case CURAND_RNG_QUASI_SOBOL64:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64: return Engine::Sobol64;
    case CURAND_RNG_PSEUDO_MTGP32:
    case CURAND_RNG_PSEUDO_MT19937:
      log(Log::Problems, format("cuRAND's generator CURAND_RNG_PSEUDO_{} is not supported",
                                type == CURAND_RNG_PSEUDO_MTGP32 ? "MTGP32" : "MT19937"));
      [[fallthrough]];
    default: throw Failure(CURAND_STATUS_TYPE_ERROR, "no generator has the type {}", static_cast<int>(type));
  }
}

template <class Word>
Memory sobolTables(bool onHost, unsigned dimensions, bool scrambled) {
  std::vector<Word> words;
  for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
    auto directions = sobolDirections(dimension, scrambled);
    for (unsigned i = 0; i < 8 * sizeof(Word); ++i) words.push_back(topOf<Word>(directions[i]));
    words.push_back(scrambled ? topOf<Word>(scrambleConstant(dimension)) : 0);
  }
  return allocate(onHost, words.size() * sizeof(Word), words.data());
}

}  // namespace

bool Release::isLost(const void* memory) const { return !onHost && bufferIdOf(memory) != bufferId; }

void Release::operator()(void* memory) const {
  if (onHost) return operator delete(memory);
  if (!isLost(memory)) cudaFree(memory);
}

Memory allocate(bool onHost, size_t bytes, const void* contents) {
  if (onHost) {
    Memory memory(operator new(bytes));
    if (contents) std::memcpy(memory.get(), contents, bytes);
    return memory;
  }
  void* pointer = nullptr;
  cudaError_t error = cudaMalloc(&pointer, bytes);
  check(error, error == cudaErrorMemoryAllocation ? CURAND_STATUS_ALLOCATION_FAILED
                                                  : CURAND_STATUS_INITIALIZATION_FAILED);
  Memory memory(pointer, {false, bufferIdOf(pointer)});
  if (contents) {
    // The copy may still be under way when it returns, and the memory's users are on any stream.
    check(cudaMemcpy(pointer, contents, bytes, cudaMemcpyHostToDevice), CURAND_STATUS_INITIALIZATION_FAILED);
    check(cudaStreamSynchronize(nullptr), CURAND_STATUS_INITIALIZATION_FAILED);
  }
  return memory;
}

void checkLambda(double lambda) {
  if (!(lambda > 0 && lambda <= 400000))
    throw Failure(CURAND_STATUS_OUT_OF_RANGE, "lambda is {}, but must be above 0 and at most 400000", lambda);
}

Generator::Generator(curandRngType_t type, bool onHost)
    : engine_(engineOf(type)),
      scrambled_(type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64),
      place_{onHost, nullptr} {
  if (isQuasirandom())
    setDimensions(1);
  else
    memory_ = allocate(onHost, subsequences().count * stateBytes(engine_));
}

// The counts are part of each ordering's definition. The default one has the most.
Subsequences Generator::subsequences() const {
  unsigned count = engine_ == Engine::Philox                                              ? 65536
                   : engine_ == Engine::Mrg && ordering_ != CURAND_ORDERING_PSEUDO_LEGACY ? 81920
                                                                                          : 4096;
  return {engine_, memory_.get(), count, position_};
}

void Generator::requireMemory() const {
  if (memory_.get_deleter().isLost(memory_.get()))
    throw Failure(CURAND_STATUS_NOT_INITIALIZED,
                  "the generator's memory is gone, as after cudaDeviceReset or fork; create another");
}

void Generator::setSeed(uint64_t seed) {
  if (isQuasirandom()) throw Failure(CURAND_STATUS_TYPE_ERROR, "a quasirandom generator has no seed");
  seed_ = seed;
  seeded_ = false;
}

void Generator::setOffset(uint64_t offset) {
  position_ = offset_ = offset;
  seeded_ = false;
}

void Generator::setOrdering(curandOrdering_t ordering) {
  bool allowed = isQuasirandom()                             ? ordering == CURAND_ORDERING_QUASI_DEFAULT
                 : ordering == CURAND_ORDERING_PSEUDO_SEEDED ? engine_ == Engine::Xorwow
                 : ordering == CURAND_ORDERING_PSEUDO_DYNAMIC
                     ? !place_.onHost
                     : ordering >= CURAND_ORDERING_PSEUDO_BEST && ordering <= CURAND_ORDERING_PSEUDO_LEGACY;
  if (!allowed)
    throw Failure(CURAND_STATUS_OUT_OF_RANGE, "this generator has no ordering {}",
                  static_cast<int>(ordering));
  ordering_ = ordering;
  seeded_ = false;
}

void Generator::setDimensions(unsigned dimensions) {
  if (!isQuasirandom()) throw Failure(CURAND_STATUS_TYPE_ERROR, "a pseudorandom generator has no dimensions");
  if (dimensions < 1 || dimensions > kMaxDimensions)
    throw Failure(CURAND_STATUS_OUT_OF_RANGE, "dimensions is {}, but must be from 1 to {}", dimensions,
                  kMaxDimensions);
  memory_ = (engine_ == Engine::Sobol32 ? sobolTables<uint32_t>
                                        : sobolTables<uint64_t>)(place_.onHost, dimensions, scrambled_);
  dimensions_ = dimensions;
}

void Generator::seed() {
  if (isQuasirandom()) return;
  requireMemory();
  position_ = offset_;
  check(seedSubsequences(place_, subsequences(), seed_, ordering_ == CURAND_ORDERING_PSEUDO_SEEDED),
        CURAND_STATUS_LAUNCH_FAILURE);
  seeded_ = true;
}

void Generator::generate(const Request& request) {
  size_t perPosition = isQuasirandom()                                   ? dimensions_
                       : request.isNormal() && engine_ != Engine::Philox ? 2
                                                                         : 1;
  if (request.count % perPosition)
    throw Failure(CURAND_STATUS_LENGTH_NOT_MULTIPLE, "count is {}, but must be a multiple of {}",
                  request.count, perPosition);
  if (request.kind == Request::Kind::Poisson) checkLambda(request.mean);
  if (request.count == 0) return;
  if (!request.output) throw Failure(CURAND_STATUS_OUT_OF_RANGE, "output is null");
  if (request.count > library::kMostBytes / sizeof(float))
    throw Failure(CURAND_STATUS_OUT_OF_RANGE, "count is {}, which is more than any device holds",
                  request.count);
  requireMemory();
  if (!seeded_) seed();
  check(isQuasirandom() ? drawQuasirandom(place_, engine_, memory_.get(), dimensions_, position_, request)
                        : drawPseudorandom(place_, subsequences(), request),
        CURAND_STATUS_LAUNCH_FAILURE);
  offset_ += engine_ == Engine::Philox ? (position_ % 4 + request.count) / 4 : request.count / perPosition;
  position_ += request.count / perPosition;
}

void Generator::generateBits(void* output, size_t count, size_t bytesEach) {
  if (bytesEach != (engine_ == Engine::Sobol64 ? 8 : 4))
    throw Failure(CURAND_STATUS_TYPE_ERROR, "this generator does not make {}-bit integers", 8 * bytesEach);
  generate({Request::Kind::Bits, output, count});
}

}  // namespace heddle::rand
