// cuRAND's entry points.
#include <curand_kernel.h>

#include "library/entry.h"
#include "library/registry.h"
#include "rand/generator.h"
#include "rand/sobol.h"

namespace heddle::rand {
namespace {

using library::Problem;

curandStatus_t statusOf(Problem problem) {
  return problem == Problem::NotInitialized     ? CURAND_STATUS_NOT_INITIALIZED
         : problem == Problem::AllocationFailed ? CURAND_STATUS_ALLOCATION_FAILED
                                                : CURAND_STATUS_INTERNAL_ERROR;
}

const char* nameOf(curandStatus_t status) {
#define HEDDLE_ENUMERATOR(name) \
  if (status == name) return #name;
#include "rand_enumerators.inc"
  return "an unknown status";
}

constexpr library::Api<curandStatus_t> kApi{statusOf, nameOf, false};

template <class Body>
curandStatus_t entry(const Body& body, const char* name = __builtin_FUNCTION()) {
  return kApi.enter(name, body);
}

template <class T>
T& required(T* pointer, const char* name) {
  if (!pointer) throw Failure(CURAND_STATUS_NOT_INITIALIZED, "{} is null", name);
  return *pointer;
}

auto& generators = *new library::Registry<curandGenerator_t, Generator>("generator", Problem::NotInitialized);
auto& distributions =
    *new library::Registry<curandDiscreteDistribution_t, void>("distribution", Problem::NotInitialized);

Generator& resolve(curandGenerator_t generator) { return generators.at(generator, "generator"); }

template <class Word, bool kScrambled>
auto* directionTable() {
  static auto* table = [] {
    auto* rows = new Word[kMaxDimensions][8 * sizeof(Word)];
    for (unsigned dimension = 0; dimension < kMaxDimensions; ++dimension) {
      auto directions = sobolDirections(dimension, kScrambled);
      for (unsigned i = 0; i < 8 * sizeof(Word); ++i) rows[dimension][i] = topOf<Word>(directions[i]);
    }
    return rows;
  }();
  return table;
}

// `plain` is the set of this width that is not scrambled.
template <class Word>
auto* directionTable(curandDirectionVectorSet_t set, curandDirectionVectorSet_t plain) {
  if (set != plain && set != plain + 1)
    throw Failure(CURAND_STATUS_OUT_OF_RANGE, "{} is no set of {}-bit vectors", static_cast<int>(set),
                  8 * sizeof(Word));
  return set == plain ? directionTable<Word, false>() : directionTable<Word, true>();
}

template <class Word>
Word* constantTable() {
  static Word* table = [] {
    auto* words = new Word[kMaxDimensions];
    for (unsigned i = 0; i < kMaxDimensions; ++i) words[i] = topOf<Word>(scrambleConstant(i));
    return words;
  }();
  return table;
}

void create(curandGenerator_t& handle, curandRngType_t type, bool onHost) {
  handle = generators.create(type, onHost);
}

}  // namespace
}  // namespace heddle::rand

using namespace heddle::rand;
using enum Request::Kind;

curandStatus_t curandGetVersion(int* version) {
  return entry([&] { required(version, "version") = CURAND_VERSION; });
}

curandStatus_t curandGetProperty(libraryPropertyType type, int* value) {
  return entry([&] {
    constexpr int kParts[] = {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};
    auto index = static_cast<unsigned>(type);
    if (index >= std::size(kParts)) throw Failure(CURAND_STATUS_OUT_OF_RANGE, "{} is no property", index);
    required(value, "value") = kParts[index];
  });
}

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return entry([&] { create(required(generator, "generator"), type, false); });
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return entry([&] { create(required(generator, "generator"), type, true); });
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return entry([&] { generators.remove(generator, "generator"); });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return entry([&] { resolve(generator).setStream(stream); });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  return entry([&] { resolve(generator).setSeed(seed); });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return entry([&] { resolve(generator).setOffset(offset); });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  return entry([&] { resolve(generator).setOrdering(ordering); });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator, unsigned int dimensions) {
  return entry([&] { resolve(generator).setDimensions(dimensions); });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return entry([&] { resolve(generator).seed(); });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int* output, size_t count) {
  return entry([&] { resolve(generator).generateBits(output, count, sizeof *output); });
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* output, size_t count) {
  return entry([&] { resolve(generator).generateBits(output, count, sizeof *output); });
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output, size_t count) {
  return entry([&] { resolve(generator).generate({Uniform, output, count}); });
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output, size_t count) {
  return entry([&] { resolve(generator).generate({UniformDouble, output, count}); });
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                    float deviation) {
  return entry([&] { resolve(generator).generate({Normal, output, count, mean, deviation}); });
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output, size_t count,
                                          double mean, double deviation) {
  return entry([&] { resolve(generator).generate({NormalDouble, output, count, mean, deviation}); });
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                       float deviation) {
  return entry([&] { resolve(generator).generate({Normal, output, count, mean, deviation, true}); });
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* output, size_t count,
                                             double mean, double deviation) {
  return entry([&] { resolve(generator).generate({NormalDouble, output, count, mean, deviation, true}); });
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned int* output, size_t count,
                                     double lambda) {
  return entry([&] { resolve(generator).generate({Poisson, output, count, lambda}); });
}

curandStatus_t curandCreatePoissonDistribution(double lambda, curandDiscreteDistribution_t* distribution) {
  return entry([&] {
    auto& handle = required(distribution, "distribution");
    checkLambda(lambda);
    curandDiscreteDistribution_st contents = __heddle::poissonDistribution(lambda);
    handle = distributions.add(allocate(false, sizeof contents, &contents));
  });
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t distribution) {
  return entry([&] { distributions.remove(distribution, "distribution"); });
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
                                           curandDirectionVectorSet_t set) {
  return entry([&] {
    required(vectors, "vectors") = directionTable<unsigned>(set, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  });
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
                                           curandDirectionVectorSet_t set) {
  return entry([&] {
    required(vectors, "vectors") =
        directionTable<unsigned long long>(set, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  });
}

curandStatus_t curandGetScrambleConstants32(unsigned int** constants) {
  return entry([&] { required(constants, "constants") = constantTable<unsigned>(); });
}

curandStatus_t curandGetScrambleConstants64(unsigned long long** constants) {
  return entry([&] { required(constants, "constants") = constantTable<unsigned long long>(); });
}
