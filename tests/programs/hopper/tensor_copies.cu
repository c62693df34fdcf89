// flags: -lcuda -std=c++20 -gencode arch=compute_90a,code=sm_90a
// Tensor maps and the copies that use them. Each digest covers all of shared memory, or of the tensor, after
// one instruction; the expected ones are an H200's. With a file's name as its argument, it writes the bytes
// there.
#include <cuda.h>
#include <cudaTypedefs.h>

#include "../device/digest.h"
#include "../runtime/expect.h"

constexpr int kSharedBytes = 16 << 10, kTensorBytes = 256 << 10;

enum Mode { Load, Gather, Store, Scatter, Add, Min, Max, Inc, Dec, Xor, BulkAdd, BulkMax, Edited };

struct Copy {
  Mode mode;
  int at[5];
  unsigned short offsets[3];
  int sharedOffset;
  int rank, bytes;

  __host__ __device__ bool loads() const { return mode == Load || mode == Gather || mode == Edited; }
};

#define AT1 "{%3}"
#define AT2 "{%3,%4}"
#define AT3 "{%3,%4,%5}"
#define AT4 "{%3,%4,%5,%6}"
#define AT5 "{%3,%4,%5,%6,%7}"
#define ISSUE(text)                                                                                   \
  asm volatile(text ";" ::"l"(map), "r"(box), "r"(barrier), "r"(c.at[0]), "r"(c.at[1]), "r"(c.at[2]), \
               "r"(c.at[3]), "r"(c.at[4]), "h"(c.offsets[0]), "h"(c.offsets[1]), "h"(c.offsets[2]),   \
               "l"(tensor), "r"(c.bytes), "l"(0x12f0000000000000ull)                                  \
               : "memory")
#define LOAD(n, mode, rest) \
  ISSUE("cp.async.bulk.tensor." #n "d.shared::cluster.global" mode " [%1], [%0," AT##n "], [%2]" rest)
#define STORE(n, mode) \
  ISSUE("cp.async.bulk.tensor." #n "d.global.shared::cta" mode ".bulk_group [%0," AT##n "], [%1]")
#define REDUCE(operation) \
  ISSUE("cp.reduce.async.bulk.tensor.2d.global.shared::cta." operation ".bulk_group [%0," AT2 "], [%1]")
#define SIGNALS ".mbarrier::complete_tx::bytes"

__device__ void issue(const void* map, unsigned box, unsigned barrier, void* tensor, Copy c) {
  switch (c.mode * 8 + c.rank) {
    case Load * 8 + 1:
      ISSUE("cp.async.bulk.prefetch.tensor.1d.L2.global [%0," AT1 "]");
      LOAD(1, SIGNALS, "");
      break;
    case Edited * 8 + 2:
    case Load * 8 + 2: LOAD(2, ".tile" SIGNALS ".L2::cache_hint", ", %13"); break;
    case Load * 8 + 3: LOAD(3, SIGNALS, ""); break;
    case Load * 8 + 4: LOAD(4, SIGNALS, ""); break;
    case Load * 8 + 5: LOAD(5, SIGNALS, ""); break;
    case Gather * 8 + 3: LOAD(3, ".im2col" SIGNALS, ", {%8}"); break;
    case Gather * 8 + 4: LOAD(4, ".im2col" SIGNALS, ", {%8,%9}"); break;
    case Gather * 8 + 5: LOAD(5, ".im2col" SIGNALS, ", {%8,%9,%10}"); break;
    case Store * 8 + 1: STORE(1, ""); break;
    case Store * 8 + 2: STORE(2, ".tile"); break;
    case Store * 8 + 3: STORE(3, ""); break;
    case Store * 8 + 5: STORE(5, ""); break;
    case Scatter * 8 + 4: STORE(4, ".im2col_no_offs"); break;
    case Add * 8 + 2: REDUCE("add"); break;
    case Min * 8 + 2: REDUCE("min"); break;
    case Max * 8 + 2: REDUCE("max"); break;
    case Inc * 8 + 2: REDUCE("inc"); break;
    case Dec * 8 + 2: REDUCE("dec"); break;
    case Xor * 8 + 2: REDUCE("xor"); break;
    case BulkAdd * 8 + 1:
      ISSUE("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%11], [%1], %12");
      break;
    case BulkMax * 8 + 1:
      ISSUE("cp.reduce.async.bulk.global.shared::cta.bulk_group.max.s64 [%11], [%1], %12");
      break;
  }
  ISSUE("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0");
}

__device__ CUtensorMap edited;

// The result is shared memory, then whether the mbarrier got the bytes that it expected.
__global__ void copyOnce(const __grid_constant__ CUtensorMap original, Copy c, char* tensor, u64* result) {
  __shared__ alignas(1024) u64 tile[kSharedBytes / 8];
  __shared__ u64 object;
  const CUtensorMap* map = c.mode == Edited ? &edited : &original;
  unsigned box = __cvta_generic_to_shared(tile) + c.sharedOffset, barrier = __cvta_generic_to_shared(&object);
  if (c.mode == Edited) {
    if (threadIdx.x == 0) {
      *reinterpret_cast<CUtensorMap*>(tile) = original;
      ISSUE(
          "tensormap.replace.tile.global_address.shared::cta.b1024.b64 [%1], %11;"
          "tensormap.replace.tile.global_dim.shared::cta.b1024.b32 [%1], 0, 21;"
          "tensormap.replace.tile.global_stride.shared::cta.b1024.b64 [%1], 0, 160;"
          "tensormap.replace.tile.swizzle_mode.shared::cta.b1024.b32 [%1], 2");
    }
    __syncwarp();
    ISSUE(
        "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], "
        "128;"
        "fence.proxy.tensormap::generic.release.gpu;"
        "fence.proxy.tensormap::generic.acquire.gpu [%0], 128");
    __syncwarp();
  }
  for (int i = threadIdx.x; i < kSharedBytes / 8; i += 32) tile[i] = edgy(i);
  if (threadIdx.x == 0) ISSUE("mbarrier.init.shared.b64 [%2], 1; prefetch.tensormap [%0]");
  ISSUE("fence.proxy.async");
  __syncwarp();
  if (threadIdx.x == 0) {
    if (c.loads()) ISSUE("mbarrier.arrive.expect_tx.shared.b64 _, [%2], %12");
    issue(map, box, barrier, tensor, c);
    unsigned done = 0;
    for (int round = 0; round < 1000 && !done; ++round, __nanosleep(1000))
      asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                   : "=r"(done)
                   : "r"(barrier)
                   : "memory");
    result[kSharedBytes / 8] = done;
  }
  __syncwarp();
  for (int i = threadIdx.x; i < kSharedBytes / 8; i += 32) result[i] = tile[i];
}

constexpr auto U8 = CU_TENSOR_MAP_DATA_TYPE_UINT8, U32 = CU_TENSOR_MAP_DATA_TYPE_UINT32,
               S32 = CU_TENSOR_MAP_DATA_TYPE_INT32, U64 = CU_TENSOR_MAP_DATA_TYPE_UINT64,
               F16 = CU_TENSOR_MAP_DATA_TYPE_FLOAT16, BF16 = CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
               F32 = CU_TENSOR_MAP_DATA_TYPE_FLOAT32, F64 = CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
               F32Ftz = CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, TF32 = CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
               TF32Ftz = CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ;

char* tensor;
u64* result;
FILE* dump;

struct Tensor {
  CUtensorMapDataType type;
  std::vector<cuuint64_t> extents;
  std::vector<cuuint32_t> box;  // channels and pixels, if there are corners
  int swizzle = 0;
  std::vector<cuuint32_t> steps = {1, 1, 1, 1, 1};
  std::vector<int> lower, upper;
  bool fillsNan = false;
  int interleave = 0, padding = 32, offset = 0;

  int elementBytes() const {
    return type == U8 ? 1 : type == F16 || type == BF16 ? 2 : type == U64 || type == F64 ? 8 : 4;
  }

  CUresult encode(CUtensorMap* map) const {
    cuuint64_t strides[6] = {(extents[0] * elementBytes() + 31) / 32 * 32 + padding};
    for (size_t i = 1; i < extents.size(); ++i) strides[i] = strides[i - 1] * extents[i];
    auto layout = CUtensorMapInterleave(interleave);
    auto pattern = CUtensorMapSwizzle(swizzle);
    auto fill = CUtensorMapFloatOOBfill(fillsNan);
    if (!lower.empty())
      return cuTensorMapEncodeIm2col(map, type, extents.size(), tensor + offset, extents.data(), strides,
                                     lower.data(), upper.data(), box[0], box[1], steps.data(), layout,
                                     pattern, CU_TENSOR_MAP_L2_PROMOTION_NONE, fill);
    void* entry = nullptr;
    OK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &entry, 12000, cudaEnableDefault));
    return reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(entry)(
        map, type, extents.size(), tensor + offset, extents.data(), strides, box.data(), steps.data(), layout,
        pattern, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, fill);
  }
};

void run(const char* name, const Tensor& t, Copy c) {
  static std::vector<u64> initial, after(kTensorBytes / 8);
  while (initial.size() < after.size()) initial.push_back(edgy(~initial.size()));
  OK(cudaMemcpy(tensor, initial.data(), kTensorBytes, cudaMemcpyHostToDevice));
  c.rank = t.extents.size();
  c.bytes = t.box[0] * t.elementBytes();
  if (t.interleave) c.bytes = c.bytes / t.elementBytes() * (8 << t.interleave) / t.box[c.rank - 2];
  for (size_t i = 1; i < t.box.size(); ++i)
    c.bytes *= t.lower.empty() ? (t.box[i] + t.steps[i] - 1) / t.steps[i] : t.box[i];
  CUtensorMap map;
  EXPECT_EQ(t.encode(&map), CUDA_SUCCESS);
  if (t.offset) EXPECT_EQ(cuTensorMapReplaceAddress(&map, tensor + 2 * t.offset), CUDA_SUCCESS);
  copyOnce<<<1, 32>>>(map, c, tensor, result);
  size_t bytes = c.loads() ? kSharedBytes : kTensorBytes;
  OK(cudaMemcpy(after.data(), c.loads() ? static_cast<void*>(result) : tensor, bytes,
                cudaMemcpyDeviceToHost));
  EXPECT_EQ(fetch(result + kSharedBytes / 8), c.loads());
  if (dump) fwrite(after.data(), bytes, 1, dump);
  printf("%s: %06llx\n", name, hashOfWords(after.data(), bytes / 8) >> 40);
}

void loads() {
  run("1d past the end", {U8, {100}, {64}}, {Load, {48}});
  for (int swizzle = 0; swizzle < 4; ++swizzle) {
    run("2d over a corner", {F16, {77, 30}, {8u << swizzle, 20}, swizzle}, {Load, {-8, 19}});
    run("2d at another row of the pattern", {F32, {77, 30}, {4u << swizzle, 9}, swizzle},
        {Load, {72, -3}, {}, 384});
  }
  run("rows narrower than the swizzle", {F16, {77, 30}, {16, 20}, 3}, {Load, {8, 1}});
  run("3d with element strides", {F32, {20, 17, 9}, {8, 7, 8}, 1, {1, 2, 3}}, {Load, {4, -1, 3}});
  run("a stride in dimension zero", {F32, {40, 17}, {16, 4}, 0, {2, 1}}, {Load, {4, 1}});
  run("4d", {U64, {5, 6, 7, 8}, {4, 3, 2, 5}}, {Load, {2, 4, 1, 5}});
  run("5d", {BF16, {32, 3, 4, 5, 6}, {32, 2, 3, 2, 3}, 2}, {Load, {0, 1, 2, -1, 4}});
  for (auto type : {F16, BF16, F32, F64, TF32})
    run("NaN fill", {.type = type, .extents = {13, 3}, .box = {16, 4}, .fillsNan = true}, {Load, {0, 0}});
  for (auto type : {F32Ftz, TF32, TF32Ftz}) run("converted", {type, {64, 64}, {64, 64}}, {Load, {0, 0}});
  for (int interleave : {1, 2})
    run("interleaved",
        {.type = F32,
         .extents = {12, 6, 5, 4},
         .box = {8, 3, 2, 2},
         .swizzle = interleave - 1,
         .interleave = interleave,
         .padding = 512},
        {Load, {8, 1, 1, 1}});
  run("replaced address", {.type = U32, .extents = {20, 20}, .box = {8, 8}, .offset = 48}, {Load, {4, 4}});
  run("edited by the kernel", {.type = U32, .extents = {64, 20}, .box = {16, 8}, .offset = 48},
      {Edited, {8, 3}});
}

void im2col() {
  run("3d", {F32, {8, 11, 4}, {8, 30}, 1, {1, 1, 1}, {-2}, {-1}}, {Gather, {0, 3, 1}, {2}});
  run("3x3 with padding", {F16, {72, 7, 6, 3}, {64, 128}, 3, {1, 1, 1, 1}, {-1, -1}, {-1, -1}},
      {Gather, {64, 2, -1, 0}, {2, 1}});
  run("strided", {F16, {16, 10, 9, 3}, {16, 64}, 0, {1, 2, 3, 1}, {-1, -2}, {-2, 1}},
      {Gather, {0, 3, 1, 1}, {0, 3}});
  run("off the stride", {F16, {16, 10, 9, 3}, {16, 64}, 0, {1, 2, 3, 1}, {-1, -2}, {-2, 1}},
      {Gather, {0, 2, 0, 1}, {1, 1}});
  run("5d", {U8, {32, 4, 5, 3, 2}, {32, 100}, 1, {1, 1, 2, 1, 1}, {0, -1, -1}, {-1, 0, 1}},
      {Gather, {0, 1, 1, 0, 0}, {1, 0, 2}});
  run("store", {F16, {24, 7, 6, 3}, {32, 50}, 2, {1, 1, 1, 1}, {0, 0}, {0, 0}}, {Scatter, {0, 2, 1, 2}});
}

void stores() {
  run("1d past the end", {U8, {96}, {64}}, {Store, {48}});
  run("a ragged end", {F16, {77, 30}, {64, 20}, 3}, {Store, {32, 19}, {}, 256});
  run("3d with element strides", {F32, {20, 17, 9}, {8, 7, 8}, 1, {1, 2, 3}}, {Store, {4, 1, 3}});
  run("5d", {BF16, {32, 3, 4, 5, 6}, {32, 2, 3, 2, 3}, 2}, {Store, {0, 1, 2, 1, 4}});
  run("tf32", {TF32, {32, 32}, {32, 32}}, {Store, {0, 0}});
}

void reductions() {
  auto reduce = [](const char* name, Mode mode, CUtensorMapDataType type) {
    run(name, {type, {48, 50}, {32, 60}}, {mode, {24, 1}});
  };
  for (auto type : {U32, U64, F16, BF16, F32, F32Ftz, TF32}) reduce("add", Add, type);
  for (auto type : {S32, U64, F16, BF16}) reduce("min", Min, type), reduce("max", Max, type);
  reduce("inc", Inc, U32), reduce("dec", Dec, U32), reduce("xor", Xor, U32);
  run("add without a map", {U64, {256}, {256}}, {BulkAdd});
  run("max without a map", {U64, {256}, {256}}, {BulkMax});
}

void refusals() {
  CUtensorMap map;
  for (const Tensor& t :
       std::vector<Tensor>{{F32, {0, 8}, {8, 8}},
                           {F32, {8, (1ull << 32) + 1}, {8, 8}},
                           {F32, {8, 8}, {8, 257}},
                           {F32, {8, 8}, {8, 0}},
                           {F32, {8, 8}, {6, 8}},
                           {F32, {8, 8}, {16, 8}, 1},
                           {F32, {8, 8}, {8, 8}, 0, {1, 9}},
                           {F32, {8, 8}, {8, 8}, 0, {0, 1}},
                           {F32, {8, 1, 1, 1, 1, 1}, {8, 1, 1, 1, 1, 1}, 0, {1, 1, 1, 1, 1, 1}},
                           {.type = U32, .extents = {8, 8}, .box = {8, 8}, .fillsNan = true},
                           {.type = F32, .extents = {8, 8}, .box = {8, 8}, .interleave = 1},
                           {.type = F32, .extents = {8, 8}, .box = {8, 8}, .padding = 8},
                           {.type = F32, .extents = {8, 8}, .box = {8, 8}, .offset = 8},
                           {F32, {8, 8}, {8, 8}, 0, {1, 1}, {0}, {0}},
                           {F32, {8, 8, 8}, {8, 1025}, 0, {1, 1, 1}, {0}, {0}},
                           {F32, {8, 8, 8}, {8, 8}, 0, {1, 1, 1}, {4}, {-4}},
                           {F32, {8, 8, 8, 8}, {8, 8}, 0, {1, 1, 1, 1}, {0, -129}, {0, 0}}})
    printf("%d", t.encode(&map));
  puts("");
}

int main(int count, char** words) {
  if (count > 1) dump = fopen(words[1], "wb");
  tensor = deviceArray<char>(kTensorBytes);
  result = deviceArray<u64>(kSharedBytes / 8 + 1);
  RUN(loads);
  RUN(im2col);
  RUN(stores);
  RUN(reductions);
  RUN(refusals);
  if (dump) fclose(dump);
}
