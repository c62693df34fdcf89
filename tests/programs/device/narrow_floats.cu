// half, bfloat16 and the 8-, 6- and 4-bit formats, on the device and on the host.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

#include "digest.h"

// Zeros, infinities, NaN and the ends of both formats, then values near one, then any.
__host__ __device__ unsigned short operand(int id, int which) {
  const u64 edges[] = {0x7c0080000000, 0x7f80fc007fff0001, 0x7f7f7bff3c003f80, 0xff80800103ff0400};
  const int edge = id >> 4 * which & 15;
  if (id < 256 && which < 2) return edges[edge / 4] >> edge % 4 * 16;
  const unsigned short random = mix(id * 8 + which);
  return id % 2 ? random : (random & 0x87ff) + 0x3a00;
}

// Floats of every magnitude that matters, many of them ties.
__host__ __device__ float real(int id) {
  const unsigned specials[] = {0,          0x80000000, 0x7f800000, 0xff800000,
                               0x7fffffff, 0x7f7fffff, 0x477ff000, 0x00018000};
  const unsigned random = mix(id), exponent = id % 2 ? 96 + random % 50 : 118 + random % 20;
  const unsigned bits = id < 8 ? specials[id] : (random & 0x807fffff & ~0u << id % 23) | exponent << 23;
  float value;
  memcpy(&value, &bits, 4);
  return value;
}

template <class... T>
__host__ __device__ u64 all(T... values) {
  u64 hash = 0;
  ((hash = mix(hash ^ bitsOf(values))), ...);
  return hash;
}

#define MODES(name, x) all(name##_rn(x), name##_rz(x), name##_ru(x), name##_rd(x))
#define COMPARE(op) all(__h##op(a, b), __h##op##2(p, q), __h##op##2_mask(p, q), __hb##op##2(p, q))
#define ARITHMETIC(op) \
  all(op(a, b), op##_rn(a, b), op##_sat(a, b), op##2(p, q), op##2_rn(p, q), op##2_sat(p, q))

// Approximate functions agree with float's to the last place or so.
#define NEAR(name, exact)                                               \
  (!(fabsf(float(h##name(m)) - (exact)) <= fabsf(exact) / 64 + 1e-3f) + \
   (bitsOf(h2##name({m, m}).y) != bitsOf(h##name(m))))

#define FORMAT(H, name)                                                                                      \
  __global__ void name##Kernel(Recorder out, H* sums) {                                                      \
    const int id = blockIdx.x * blockDim.x + threadIdx.x;                                                    \
    const H a = __ushort_as_##name(operand(id, 0)), b = __ushort_as_##name(operand(id, 1));                  \
    const H c = __short_as_##name(operand(id, 2));                                                           \
    const H##2 p = __halves2##name##2(a, c), q = make_##name##2(b, a), r = __##name##2##name##2(c);          \
    const float f = real(id);                                                                                \
    const long long n = static_cast<long long>(edgy(id)) >> id % 64;                                         \
    RECORD(MODES(__float2##name, f));                                                                        \
    RECORD(all(__double2##name(f * (1 + 0x1p-40)), __floats2##name##2_rn(f, -3), __float2##name##2_rn(f)));  \
    RECORD(all(MODES(__short2##name, n), MODES(__ushort2##name, n), MODES(__int2##name, n),                  \
               MODES(__uint2##name, n)));                                                                    \
    RECORD(all(MODES(__ll2##name, n), MODES(__ull2##name, n)));                                              \
    RECORD(all(MODES(__##name##2short, a), MODES(__##name##2ushort, a), MODES(__##name##2int, a),            \
               MODES(__##name##2uint, a)));                                                                  \
    RECORD(all(MODES(__##name##2ll, a), MODES(__##name##2ull, a), __##name##2char_rz(a),                     \
               __##name##2uchar_rz(a)));                                                                     \
    RECORD(__hisnan(a) || __hisnan(c)                                                                        \
               ? 0                                                                                           \
               : all(__##name##22float2(p), __low2float(p), __high2float(p), int(a), bool(a)));              \
    RECORD(all(__lowhigh2highlow(p), __lows2##name##2(p, q), __highs2##name##2(p, q), __low2##name##2(p),    \
               __high2##name(p)));                                                                           \
    RECORD(ARITHMETIC(__hadd));                                                                              \
    RECORD(ARITHMETIC(__hsub));                                                                              \
    RECORD(ARITHMETIC(__hmul));                                                                              \
    RECORD(all(__hdiv(a, b), __h2div(p, q)));                                                                \
    RECORD(all(__hfma(a, b, c), __hfma2(p, q, r), __hfma_sat(a, b, c), __hfma2_sat(p, q, r)));               \
    RECORD(all(__hfma_relu(a, b, c), __hfma2_relu(p, q, r)));                                                \
    RECORD(__hcmadd(p, q, r));                                                                               \
    RECORD(__hisnan(a) || __hisnan(c) ? 0 : all(__hneg(a), __habs(a), __hneg2(p), __habs2(p)));              \
    RECORD(all(COMPARE(eq), COMPARE(ne), COMPARE(lt), COMPARE(le), COMPARE(gt), COMPARE(ge)));               \
    RECORD(all(COMPARE(equ), COMPARE(neu), COMPARE(ltu), COMPARE(leu), COMPARE(gtu), COMPARE(geu)));         \
    RECORD(all(__hmin(a, b), __hmax(a, b), __hmin2(p, q), __hmax2_nan(p, q), __hmin_nan(a, b), __hisnan2(p), \
               __hisinf(a)));                                                                                \
    RECORD(all(hceil(a), hfloor(a), hrint(a), h2trunc(p)));                                                  \
    H t = a;                                                                                                 \
    t += b, t++, --t;                                                                                        \
    RECORD(all(t, a * b, p - q, a < b, a != b, p == q, p != q));                                             \
    RECORD(all(__shfl_xor_sync(~0u, a, 3), __shfl_down_sync(~0u, p, 1, 8), __ldg(sums + 4)));                \
    const H m = 0.01f + id / 128.0f;                                                                         \
    const float x = m;                                                                                       \
    RECORD(NEAR(sqrt, sqrtf(x)) + NEAR(rsqrt, 1 / sqrtf(x)) + NEAR(rcp, 1 / x) + NEAR(exp, expf(x)) +        \
           NEAR(exp2, exp2f(x)) + NEAR(exp10, exp10f(x)) + NEAR(log, logf(x)) + NEAR(log2, log2f(x)) +       \
           NEAR(log10, log10f(x)) + NEAR(sin, sinf(x)) + NEAR(cos, cosf(x)) + NEAR(tanh, tanhf(x)));         \
    if (id % 4 == 0) atomicAdd(sums + 1, H(1));                                                              \
    if (id % 8 == 0) atomicAdd(reinterpret_cast<H##2 *>(sums + 2), H##2(H(0.5f), H(-2)));                    \
  }                                                                                                          \
  void name##Test() {                                                                                        \
    H *sums, host[5];                                                                                        \
    cudaMalloc(&sums, sizeof host);                                                                          \
    cudaMemset(sums, 0, sizeof host);                                                                        \
    digest(#name, name##Kernel, 4, 128, sums);                                                               \
    cudaMemcpy(host, sums, sizeof host, cudaMemcpyDeviceToHost);                                             \
    u64 conversions = 0, arithmetic = 0;                                                                     \
    for (int id = 0; id < 20000; ++id) {                                                                     \
      const H a = __ushort_as_##name(operand(id, 0)), b = __ushort_as_##name(operand(id, 1));                \
      const long long n = static_cast<long long>(edgy(id)) >> id % 64;                                       \
      conversions = all(conversions, MODES(__float2##name, real(id)), H(real(id) * (1 + 0x1p-40)),           \
                        H(int(n)), H(n), int(a), __hisnan(a) ? 0 : float(a));                                \
      arithmetic =                                                                                           \
          all(arithmetic, a + b, a - b, a * b, a / b, a < b, __hmax(a, b), __hmin(a, b), __hadd_sat(a, b));  \
    }                                                                                                        \
    printf("  sums %g %g %g %g, host %06llx %06llx\n", float(host[0]), float(host[1]), float(host[2]),       \
           float(host[3]), conversions >> 40, arithmetic >> 40);                                             \
  }

FORMAT(__half, half)
FORMAT(__nv_bfloat16, bfloat16)

template <class One, class Two, class Four>
__host__ __device__ u64 conversionsTo(int id) {
  const float f = real(id), g = real(id + 9);
  const Four four(make_float4(g, 1, -g, 0.3f));
  return all(One(f).__x, One(f * (1 + 0x1p-40)).__x, One(__float2half(f)).__x, One(id - 99).__x,
             Two(make_float2(f, g)).__x, four.__x);
}

__host__ __device__ u64 minifloat(int id, int part) {
  const float f = real(id == 4 ? 5 : id);
  __nv_fp8_e4m3 stored;
  stored.__x = id % 128 == 127 ? 0 : id;
  switch (part) {
    case 0: return conversionsTo<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>(id);
    case 1: return conversionsTo<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>(id);
    case 2: return conversionsTo<__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0>(id);
    case 3: return conversionsTo<__nv_fp6_e3m2, __nv_fp6x2_e3m2, __nv_fp6x4_e3m2>(id);
    case 4: return conversionsTo<__nv_fp4_e2m1, __nv_fp4x2_e2m1, __nv_fp4x4_e2m1>(id);
    case 5:
      return all(__nv_cvt_float_to_fp8(f, __NV_NOSAT, __NV_E4M3),
                 __nv_cvt_float_to_fp8(f, __NV_NOSAT, __NV_E5M2),
                 __nv_cvt_float_to_fp6(f, __NV_E2M3, cudaRoundZero));
    case 6:
      return all(float(stored), int(stored), __nv_cvt_fp8x2_to_halfraw2(id * 257, __NV_E4M3),
                 __nv_cvt_fp8_to_halfraw(id, __NV_E5M2));
    default:
      return all(__nv_cvt_fp4x2_to_halfraw2(id, __NV_E2M1), __nv_cvt_fp6_to_halfraw(id % 64, __NV_E2M3),
                 __nv_cvt_e8m0_to_bf16raw(id));
  }
}

__global__ void minifloatKernel(Recorder out) {
  for (int part = 0; part < 8; ++part) RECORD(minifloat(blockIdx.x * blockDim.x + threadIdx.x, part));
}

int main() {
  halfTest();
  bfloat16Test();
  digest("minifloats", minifloatKernel, 4, 128);
  printf("  host");
  for (int part = 0; part < 8; ++part) {
    u64 hash = 0;
    for (int id = 0; id < 512; ++id) hash = mix(hash ^ minifloat(id, part));
    printf(" %06llx", hash >> 40);
  }
  printf("\n");
}
