/* The short vectors (float4, uint3, ...) and dim3. */
#pragma once

#include "host_defines.h"

#define __HEDDLE_VECTOR(name, T, bytes, ...) \
  typedef struct __align__(bytes) name {     \
    T __VA_ARGS__;                           \
  } name;

/* Vectors of two and four are aligned to their size, up to the 16 bytes of the widest load. */
#define __HEDDLE_VECTORS(name, T)                  \
  __HEDDLE_VECTOR(name##1, T, sizeof(T), x)        \
  __HEDDLE_VECTOR(name##2, T, 2 * sizeof(T), x, y) \
  __HEDDLE_VECTOR(name##3, T, sizeof(T), x, y, z)  \
  __HEDDLE_VECTOR(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16, x, y, z, w)

#define __HEDDLE_WIDE_VECTORS(name, T)            \
  __HEDDLE_VECTORS(name, T)                       \
  __HEDDLE_VECTOR(name##4_16a, T, 16, x, y, z, w) \
  __HEDDLE_VECTOR(name##4_32a, T, 32, x, y, z, w)

/* Expands NARROW(name, element) or, for 64-bit elements, WIDE(name, element) for each family. */
/* clang-format off */
#define __HEDDLE_VECTOR_FAMILIES(NARROW, WIDE)                    \
  NARROW(char, signed char) NARROW(uchar, unsigned char)          \
  NARROW(short, short)      NARROW(ushort, unsigned short)        \
  NARROW(int, int)          NARROW(uint, unsigned int)            \
  WIDE(long, long)          WIDE(ulong, unsigned long)            \
  WIDE(longlong, long long) WIDE(ulonglong, unsigned long long)   \
  NARROW(float, float)      WIDE(double, double)
/* clang-format on */

__HEDDLE_VECTOR_FAMILIES(__HEDDLE_VECTORS, __HEDDLE_WIDE_VECTORS)

#undef __HEDDLE_VECTOR
#undef __HEDDLE_VECTORS
#undef __HEDDLE_WIDE_VECTORS

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __HEDDLE_CONSTEXPR constexpr
#else
#define __HEDDLE_CONSTEXPR
#endif

/* So that reports name the line that uses a dim3. */
#if defined(__CUDACC__) && defined(__clang__)
#define __HEDDLE_DIM3_MEMBER __host__ __device__ __attribute__((always_inline, nodebug))
#else
#define __HEDDLE_DIM3_MEMBER __host__ __device__
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __HEDDLE_DIM3_MEMBER __HEDDLE_CONSTEXPR dim3(unsigned int __x = 1, unsigned int __y = 1,
                                               unsigned int __z = 1)
      : x(__x), y(__y), z(__z) {}
  __HEDDLE_DIM3_MEMBER __HEDDLE_CONSTEXPR dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
#if __cplusplus >= 201103L
  __HEDDLE_DIM3_MEMBER constexpr operator uint3() const { return uint3{x, y, z}; }
#else
  __HEDDLE_DIM3_MEMBER operator uint3() const {
    uint3 __v = {x, y, z};
    return __v;
  }
#endif
#endif
} dim3;

#undef __HEDDLE_DIM3_MEMBER

/* Programs test for this before they define vector types of their own. */
#define __VECTOR_TYPES_H__
