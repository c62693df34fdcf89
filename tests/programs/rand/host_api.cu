// flags: -lcurand
// curand.h: each generator's order over mixed calls, options, streams, graphs and refusals.
// The expected output is NVIDIA's library's.
#include <curand.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

typedef unsigned long long Long;
const size_t kMany = 300006;
void* buffer;

template <class T>
std::vector<T> fetch(curandStatus_t status, size_t count) {
  std::vector<T> values(count);
  if (status || cudaMemcpy(values.data(), buffer, count * sizeof(T), cudaMemcpyDeviceToHost))
    printf(" failed(%d)", status);
  return values;
}

template <class T>
void digest(const std::vector<T>& values) {
  unsigned hash = 0;
  for (size_t i = 0; i < values.size() * sizeof(T); ++i)
    hash = hash * 31 + ((const unsigned char*)values.data())[i];
  printf(" %08x", hash);
}

template <class T>
void ends(const std::vector<T>& values) {
  printf(" %.2f/%.2f", values[1], values.back());
}

curandGenerator_t create(curandRngType_t type, bool onHost = false) {
  curandGenerator_t g;
  (onHost ? curandCreateGeneratorHost : curandCreateGenerator)(&g, type);
  if (type < CURAND_RNG_QUASI_DEFAULT)
    curandSetPseudoRandomGeneratorSeed(g, 0x123456789a);
  else
    curandSetQuasiRandomGeneratorDimensions(g, 3);
  return g;
}

bool isWide(curandRngType_t type) { return type >= CURAND_RNG_QUASI_SOBOL64; }

void bits(curandGenerator_t g, size_t count, bool wide = false) {
  if (wide)
    digest(fetch<Long>(curandGenerateLongLong(g, (Long*)buffer, count), count));
  else
    digest(fetch<unsigned>(curandGenerate(g, (unsigned*)buffer, count), count));
}

void order(const char* name, curandRngType_t type) {
  curandGenerator_t g = create(type);
  printf("%s\n  mixed", name);
  bits(g, 3, isWide(type));
  digest(fetch<float>(curandGenerateUniform(g, (float*)buffer, kMany), kMany));
  digest(fetch<double>(curandGenerateUniformDouble(g, (double*)buffer, kMany), kMany));
  ends(fetch<float>(curandGenerateNormal(g, (float*)buffer, kMany, 10, 2), kMany));
  ends(fetch<double>(curandGenerateNormalDouble(g, (double*)buffer, 9006, 10, 2), 9006));
  ends(fetch<float>(curandGenerateLogNormal(g, (float*)buffer, 6, 1, 0.5f), 6));
  ends(fetch<double>(curandGenerateLogNormalDouble(g, (double*)buffer, 6, 1, 0.5), 6));
  bits(g, kMany, isWide(type));
  printf("\n  offset");
  curandSetGeneratorOffset(g, 3000000001);
  bits(g, kMany, isWide(type));
  if (type < CURAND_RNG_QUASI_DEFAULT) {
    printf("\n  new seed");
    curandSetGeneratorOffset(g, 5);
    bits(g, 6);
    curandSetPseudoRandomGeneratorSeed(g, 9);
    bits(g, 6);
    printf("\n  legacy");
    curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_LEGACY);
    curandSetGeneratorOffset(g, 0);
    curandGenerateSeeds(g);
    bits(g, kMany);
  }
  printf(
      "\n  odd normals %d, other width %d\n", curandGenerateNormal(g, (float*)buffer, 7, 0, 1),
      isWide(type) ? curandGenerate(g, (unsigned*)buffer, 3) : curandGenerateLongLong(g, (Long*)buffer, 3));
  curandDestroyGenerator(g);
}

// What holds whichever values a library makes.
void properties(curandRngType_t type) {
  const size_t kCount = 3 * 8192;
  curandGenerator_t g = create(type), host = create(type, true);
  std::vector<double> onHost(kCount),
      values = fetch<double>(curandGenerateUniformDouble(g, (double*)buffer, kCount), kCount);
  curandGenerateUniformDouble(host, onHost.data(), kCount);
  bool same = onHost == values, stratified = true;
  std::sort(values.end() - 8192, values.end());
  for (int i = 0; i < 8192; ++i) stratified &= std::fabs(values[2 * 8192 + i] * 8192 - i - 0.5) <= 0.5;
  printf("type %d: same on the host %d, stratified %d, Poisson", type, same, stratified);
  for (double lambda : {2.5, 500.0, 20000.0}) {
    double mean = 0, variance = 0;
    for (unsigned value :
         fetch<unsigned>(curandGeneratePoisson(g, (unsigned*)buffer, kCount, lambda), kCount))
      mean += (value - lambda) / kCount, variance += (value - lambda) * (value - lambda) / kCount;
    printf(" %d",
           std::fabs(mean) < 4 * std::sqrt(lambda / kCount) && std::fabs(variance / lambda - 1) < 0.05);
  }
  printf("\n");
  curandDestroyGenerator(g);
  curandDestroyGenerator(host);
}

// Each direction vector of a Sobol sequence ends one bit further down, and scrambling keeps them independent.
void tables() {
  curandDirectionVectors32_t *plain, *scrambled;
  curandDirectionVectors64_t* wide;
  curandGetDirectionVectors32(&plain, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  curandGetDirectionVectors32(&scrambled, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6);
  curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  printf("tables");
  digest(std::vector<unsigned>(plain[0], plain[3667]));
  digest(std::vector<Long>(wide[0], wide[3667]));
  int wrong = 0;
  for (int d = 0; d < 20000; ++d)
    for (int i = 0; i < 32; ++i) wrong += plain[d][i] << i != 1u << 31 || plain[d][i] != wide[d][i] >> 32;
  printf(", %d wrong\n", wrong);

  unsigned* constants;
  curandGetScrambleConstants32(&constants);
  curandGenerator_t g = create(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32);
  auto points = fetch<unsigned>(curandGenerate(g, (unsigned*)buffer, 6), 6);
  printf("scrambled tables are the generator's: %d\n",
         points[4] == constants[2] && points[5] == (constants[2] ^ scrambled[2][0]));
}

void refusals() {
  curandGenerator_t pseudo = create(CURAND_RNG_PSEUDO_MRG32K3A), quasi = create(CURAND_RNG_QUASI_DEFAULT);
  curandDirectionVectors32_t* vectors;
  printf("refusals %d %d %d %d %d %d %d %d\n", curandSetPseudoRandomGeneratorSeed(quasi, 1),
         curandSetQuasiRandomGeneratorDimensions(quasi, 20001),
         curandSetGeneratorOrdering(quasi, CURAND_ORDERING_PSEUDO_BEST),
         curandSetGeneratorOrdering(pseudo, CURAND_ORDERING_PSEUDO_SEEDED),
         curandGeneratePoisson(pseudo, (unsigned*)buffer, 1, 0),
         curandGetDirectionVectors32(&vectors, CURAND_DIRECTION_VECTORS_64_JOEKUO6),
         curandGenerateSeeds(nullptr), curandDestroyDistribution(nullptr));
}

void graph() {
  curandGenerator_t g = create(CURAND_RNG_PSEUDO_XORWOW);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  curandSetStream(g, stream);
  curandGenerateSeeds(g);
  cudaGraph_t captured;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  curandStatus_t status = curandGenerate(g, (unsigned*)buffer, 8192);
  cudaStreamEndCapture(stream, &captured);
  cudaGraphInstantiate(&executable, captured, 0);
  printf("graph");
  for (int i = 0; i < 2; ++i) {
    cudaGraphLaunch(executable, stream);
    digest(fetch<unsigned>(status, 8192));
  }
  printf("\n");
}

int main() {
  cudaMalloc(&buffer, 8 * kMany);
  order("XORWOW", CURAND_RNG_PSEUDO_XORWOW);
  order("MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A);
  order("Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10);
  order("Sobol32", CURAND_RNG_QUASI_SOBOL32);
  order("Sobol64", CURAND_RNG_QUASI_SOBOL64);
  for (curandRngType_t type :
       {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10,
        CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64})
    properties(type);
  tables();
  refusals();
  graph();
}
