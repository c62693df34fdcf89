// flags: -Xcompiler -frounding-math
// The intrinsics with a stated rounding, bit for bit against the host's arithmetic in the same mode.
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <random>

#include "../device/digest.h"

struct Operands {
  float f[3];
  double d[3];
  long long n;
};

template <class Integer>
Integer saturated(double x) {
  using Limits = std::numeric_limits<Integer>;
  double whole = nearbyint(x);
  return whole <= Limits::min()           ? Limits::min()
         : whole >= double(Limits::max()) ? Limits::max()
                                          : Integer(whole);
}

// ROW(intrinsic without its mode, arguments, the host's equivalent)
// clang-format off
#define OPERATIONS(mode) \
  ROW(__fadd_, mode, (f[0], f[1]), f[0] + f[1]) ROW(__dadd_, mode, (d[0], d[1]), d[0] + d[1]) \
  ROW(__fsub_, mode, (f[0], f[1]), f[0] - f[1]) ROW(__dsub_, mode, (d[0], d[1]), d[0] - d[1]) \
  ROW(__fmul_, mode, (f[0], f[1]), f[0] * f[1]) ROW(__dmul_, mode, (d[0], d[1]), d[0] * d[1]) \
  ROW(__fdiv_, mode, (f[0], f[1]), f[0] / f[1]) ROW(__ddiv_, mode, (d[0], d[1]), d[0] / d[1]) \
  ROW(__frcp_, mode, (f[0]), 1 / f[0]) ROW(__drcp_, mode, (d[0]), 1 / d[0]) \
  ROW(__fsqrt_, mode, (fabsf(f[0])), sqrtf(fabsf(f[0]))) ROW(__dsqrt_, mode, (fabs(d[0])), sqrt(fabs(d[0]))) \
  ROW(__fmaf_, mode, (f[0], f[1], f[2]), fmaf(f[0], f[1], f[2])) \
  ROW(__fmaf_ieee_, mode, (f[0], f[1], f[2]), fmaf(f[0], f[1], f[2])) \
  ROW(__fma_, mode, (d[0], d[1], d[2]), fma(d[0], d[1], d[2])) ROW(__double2float_, mode, (d[0]), float(d[0])) \
  ROW(__float2int_, mode, (f[0]), saturated<int>(f[0])) ROW(__float2uint_, mode, (f[0]), saturated<unsigned>(f[0])) \
  ROW(__float2ll_, mode, (f[0]), saturated<int64_t>(f[0])) ROW(__float2ull_, mode, (f[0]), saturated<uint64_t>(f[0])) \
  ROW(__double2int_, mode, (d[0]), saturated<int>(d[0])) ROW(__double2uint_, mode, (d[0]), saturated<unsigned>(d[0])) \
  ROW(__double2ll_, mode, (d[0]), saturated<int64_t>(d[0])) ROW(__double2ull_, mode, (d[0]), saturated<uint64_t>(d[0])) \
  ROW(__int2float_, mode, (n), float(int(n))) ROW(__uint2float_, mode, (n), float(unsigned(n))) \
  ROW(__ll2float_, mode, (n), float(n)) ROW(__ull2float_, mode, (n), float((long double)uint64_t(n))) \
  ROW(__ll2double_, mode, (n), double(n)) ROW(__ull2double_, mode, (n), double((long double)uint64_t(n)))
// clang-format on

#define ROW(...) +1
const int kCases = 8192, kResults = 4 * (OPERATIONS(rn));
#undef ROW

__global__ void compute(const Operands* operands, uint64_t* results) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  auto [f, d, n] = operands[i];
  uint64_t* result = results + i * kResults;
#define ROW(name, mode, arguments, host) *result++ = bitsOf(name##mode arguments);
  OPERATIONS(rn) OPERATIONS(rz) OPERATIONS(ru) OPERATIONS(rd)
#undef ROW
}

// Mostly of moderate size, sometimes with few digits so that results are exact or ties.
template <class T>
T sample(std::mt19937_64& random) {
  using Limits = std::numeric_limits<T>;
  int reach = random() % 4 ? 70 : Limits::max_exponent + Limits::digits;
  int digits = random() % 2 ? Limits::digits : 1 + random() % Limits::digits;
  int exponent = std::min(int(random() % (2 * reach)) - reach, Limits::max_exponent);
  return std::ldexp(T(random() >> (64 - digits)), exponent - digits) * (random() % 2 ? 1 : -1);
}

int main() {
  Operands* operands;
  uint64_t* results;
  cudaMallocManaged(&operands, kCases * sizeof *operands);
  cudaMallocManaged(&results, kCases * kResults * sizeof *results);
  std::mt19937_64 random;
  for (int i = 0; i < kCases; ++i) {
    auto& [f, d, n] = operands[i];
    for (int k = 0; k < 3; ++k) f[k] = sample<float>(random), d[k] = sample<double>(random);
    if (f[1] == 0) f[1] = f[0] ? -f[0] : 1;
    if (d[1] == 0) d[1] = d[0] ? -d[0] : 1;
    n = (long long)random() >> i % 64;
  }
  compute<<<kCases / 128, 128>>>(operands, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;

  const int rn = FE_TONEAREST, rz = FE_TOWARDZERO, ru = FE_UPWARD, rd = FE_DOWNWARD;
  int wrong = 0;
  const uint64_t* result = results;
  for (int i = 0; i < kCases; ++i) {
    auto& [f, d, n] = operands[i];
#define ROW(name, mode, arguments, host)         \
  fesetround(mode);                              \
  if (*result++ != bitsOf(host) && ++wrong < 20) \
    printf(#name #mode " differs for %a %a %a, %a %a %a, %lld\n", f[0], f[1], f[2], d[0], d[1], d[2], n);
    OPERATIONS(rn) OPERATIONS(rz) OPERATIONS(ru) OPERATIONS(rd)
  }
  printf("%d of %d results differ\n", wrong, int(result - results));
}
