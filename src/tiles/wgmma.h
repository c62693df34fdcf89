// Hopper's tensor-core instruction: four warps multiply 64 rows by N columns, 32 bytes deep, asynchronously.
#pragma once

#include <cstdint>

#include "tiles/product.h"

namespace heddle::tiles {

// A warp's 16 rows. Element 4 * i + 2 * h + j of lane l is row l / 4 + 8 * h, column 8 * i + 2 * (l % 4) + j.
template <int kColumns>
struct Sums {
  static constexpr int kCount = kColumns / 2;
  float at[kCount];
};

// A tile in shared memory, made of swizzled 128-byte rows. Those rows run along the depth, or if it is
// `kTransposed` along 64 of its lines, and the next 64 lines are then 8 KiB further on.
template <bool kTransposed>
struct SharedTile {
  uint32_t address;

  __device__ uint64_t descriptor(int step) const {
    constexpr uint32_t kSwizzle128 = 1 << 30, kEightRows = 1024 / 16, kNextLines = 8192 / 16;
    uint32_t start = (address & 0x3ffff) / 16 + step * (kTransposed ? 2 * kEightRows : 2);
    return uint64_t{kSwizzle128 | kEightRows} << 32 | (kNextLines << 16) + start;
  }
};

__device__ inline void beginProducts() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

// Ends a group of products, and waits until only `kPending` groups are unfinished.
template <int kPending>
__device__ void endProducts() {
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned %0;" ::"n"(kPending)
               : "memory");
}

// Waits for every product, in a way that keeps the compiler from reading a sum too early.
template <int kColumns>
__device__ void awaitProducts(Sums<kColumns>& sums) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#pragma unroll
  for (float& sum : sums.at) asm volatile("" : "+f"(sum));
}

#define HEDDLE_NAMES_64                                                  \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15" \
  ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define HEDDLE_NAMES_128                                                             \
  HEDDLE_NAMES_64                                                                    \
  ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47" \
  ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define HEDDLE_NAMES_192                                                             \
  HEDDLE_NAMES_128                                                                   \
  ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79" \
  ", %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95"
#define HEDDLE_NAMES_256                                                                         \
  HEDDLE_NAMES_192                                                                               \
  ", %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111" \
  ", %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"

#define HEDDLE_FOUR(i) \
  "+f"(sums.at[i]), "+f"(sums.at[(i) + 1]), "+f"(sums.at[(i) + 2]), "+f"(sums.at[(i) + 3])
#define HEDDLE_SIXTEEN(i) HEDDLE_FOUR(i), HEDDLE_FOUR((i) + 4), HEDDLE_FOUR((i) + 8), HEDDLE_FOUR((i) + 12)
#define HEDDLE_SUMS_64 HEDDLE_SIXTEEN(0), HEDDLE_SIXTEEN(16)
#define HEDDLE_SUMS_128 HEDDLE_SUMS_64, HEDDLE_SIXTEEN(32), HEDDLE_SIXTEEN(48)
#define HEDDLE_SUMS_192 HEDDLE_SUMS_128, HEDDLE_SIXTEEN(64), HEDDLE_SIXTEEN(80)
#define HEDDLE_SUMS_256 HEDDLE_SUMS_192, HEDDLE_SIXTEEN(96), HEDDLE_SIXTEEN(112)

#define HEDDLE_WGMMA_OF(n, shape, left, flags, ...)                                                         \
  if constexpr (kColumns == (n))                                                                            \
    asm volatile("{ .reg .pred add; setp.ne.b32 add, %[add], 0; wgmma.mma_async.sync.aligned.m64n" #n shape \
                 " {" HEDDLE_NAMES_##n "}, " left ", %[right], add, 1, 1" flags "; }"                       \
                 : HEDDLE_SUMS_##n                                                                          \
                 : [add] "r"(int{add}), [right] "l"(right.descriptor(step)), __VA_ARGS__);
#define HEDDLE_WGMMA(...)           \
  HEDDLE_WGMMA_OF(64, __VA_ARGS__)  \
  HEDDLE_WGMMA_OF(128, __VA_ARGS__) \
  HEDDLE_WGMMA_OF(192, __VA_ARGS__) \
  HEDDLE_WGMMA_OF(256, __VA_ARGS__)
#define HEDDLE_WGMMA_16(types)                                                   \
  HEDDLE_WGMMA("k16.f32." types, "%[left]",                                      \
               ", %[leftFlag], %[rightFlag]", [left] "l"(left.descriptor(step)), \
               [leftFlag] "n"(int{kLeftTransposed}), [rightFlag] "n"(int{kRightTransposed}))

// Starts quarter `step` of the tiles' product. It is added to the sums, or unless `add` replaces them.
template <Type kType, int kColumns, bool kLeftTransposed, bool kRightTransposed>
__device__ void multiply(Sums<kColumns>& sums, SharedTile<kLeftTransposed> left,
                         SharedTile<kRightTransposed> right, int step, bool add) {
  if constexpr (kType == Type::Half) {
    HEDDLE_WGMMA_16("f16.f16")
  } else if constexpr (kType == Type::Bfloat16) {
    HEDDLE_WGMMA_16("bf16.bf16")
  } else {
    static_assert(!kLeftTransposed && !kRightTransposed, "the tensor cores transpose only 16-bit elements");
    HEDDLE_WGMMA("k8.f32.tf32.tf32", "%[left]", "", [left] "l"(left.descriptor(step)))
  }
}

// The same for tf32 with the left operand in registers. Element h + 2 * j of lane l is row l / 4 + 8 * h at
// depth l % 4 + 4 * j.
template <int kColumns>
__device__ void multiply(Sums<kColumns>& sums, const uint32_t (&left)[4], SharedTile<false> right, int step,
                         bool add) {
  HEDDLE_WGMMA("k8.f32.tf32.tf32", "{%[a], %[b], %[c], %[d]}",
               "", [a] "r"(left[0]), [b] "r"(left[1]), [c] "r"(left[2]), [d] "r"(left[3]))
}

}  // namespace heddle::tiles
