#pragma once

#include <gtest/gtest.h>
#include <heddle/driver/extensions.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>
#include <thread>
#include <vector>

#define OK(...) EXPECT_EQ((__VA_ARGS__), CUDA_SUCCESS) << heddleTakeFailureReason(nullptr)
#define FAILS(error, ...) EXPECT_EQ((__VA_ARGS__), CUDA_ERROR_##error)
// What a call that must succeed writes to `it`.
#define READ(Type, ...)                                              \
  [&] {                                                              \
    auto it = std::bit_cast<Type>(std::array<char, sizeof(Type)>{}); \
    OK(__VA_ARGS__);                                                 \
    return it;                                                       \
  }()
#define CPU_ONLY()                                     \
  if (heddleGetDeviceKind() != HEDDLE_DEVICE_KIND_CPU) \
  GTEST_SKIP() << "this is the CPU device's own behaviour"

using Ints = std::vector<int>;

inline const std::string kPtxHeader = ".version 7.8\n.target sm_75\n.address_size 64\n";

// affine: v[i] = v[i] * mul + add.  await: polls *flag until it is not zero.
inline const std::string kPtx = kPtxHeader + R"(
.visible .global .align 4 .s32 table[2] = {11, 22};
.visible .entry affine(.param .u64 v, .param .s32 mul, .param .s32 add) {
  .reg .b32 r<6>;  .reg .b64 a<2>;
  mov.u32 r0, %ctaid.x;  mov.u32 r1, %ntid.x;  mov.u32 r2, %tid.x;  mad.lo.u32 r0, r0, r1, r2;
  ld.param.u64 a0, [v];  mul.wide.u32 a1, r0, 4;  add.u64 a0, a0, a1;
  ld.param.s32 r3, [mul];  ld.param.s32 r4, [add];
  ld.s32 r5, [a0];  mad.lo.s32 r5, r5, r3, r4;  st.s32 [a0], r5;
  ret;
}
.visible .entry await(.param .u64 flag) {
  .reg .b32 r;  .reg .b64 a;  .reg .pred p;
  ld.param.u64 a, [flag];
again:
  ld.volatile.u32 r, [a];  setp.eq.u32 p, r, 0;  @p bra again;
  ret;
})";

inline void* pointerTo(CUdeviceptr address) { return reinterpret_cast<void*>(address); }
inline CUdeviceptr addressOf(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

inline Ints iota(size_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

// Holds up a stream until it is opened.
struct Gate {
  explicit Gate(CUstream stream) {
    auto block = [](void* self) {
      while (!static_cast<Gate*>(self)->open) std::this_thread::yield();
    };
    OK(cuLaunchHostFunc(stream, block, this));
  }
  ~Gate() {
    open = true;
    cuCtxSynchronize();
  }

  std::atomic<bool> open{false};
};

// Each test has a context of its own, which takes all that the test made with it.
class Driver : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(cuInit(0), CUDA_SUCCESS);
    ASSERT_EQ(cuCtxCreate(&context, 0, 0), CUDA_SUCCESS);
    OK(cuModuleLoadData(&module, kPtx.c_str()));
    OK(cuModuleGetFunction(&affineKernel, module, "affine"));
    OK(cuModuleGetFunction(&awaitKernel, module, "await"));
    OK(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    OK(cuStreamCreate(&side, CU_STREAM_NON_BLOCKING));
  }

  void TearDown() override { OK(cuCtxDestroy(context)); }

  static CUdeviceptr upload(const Ints& values) {
    CUdeviceptr address = 0;
    OK(cuMemAlloc(&address, values.size() * 4));
    OK(cuMemcpyHtoD(address, values.data(), values.size() * 4));
    OK(cuStreamSynchronize(nullptr));
    return address;
  }

  static Ints download(CUdeviceptr address, size_t count) {
    Ints values(count);
    OK(cuMemcpyDtoH(values.data(), address, count * 4));
    return values;
  }

  CUresult affine(CUdeviceptr v, int mul, int add, CUstream in = nullptr, unsigned threads = 1,
                  unsigned blocks = 1) {
    void* arguments[] = {&v, &mul, &add};
    return cuLaunchKernel(affineKernel, blocks, 1, 1, threads, 1, 1, 0, in, arguments, nullptr);
  }

  static CUevent newEvent(unsigned flags = 0) {
    CUevent event = nullptr;
    OK(cuEventCreate(&event, flags));
    return event;
  }

  static CUarray newArray(size_t width, size_t height = 0, size_t depth = 0, unsigned flags = 0) {
    CUDA_ARRAY3D_DESCRIPTOR shape{width, height, depth, CU_AD_FORMAT_SIGNED_INT32, 1, flags};
    return READ(CUarray, cuArray3DCreate(&it, &shape));
  }

  static int* pin(const Ints& values) {
    auto* pinned = static_cast<int*>(READ(void*, cuMemAllocHost(&it, values.size() * 4)));
    std::ranges::copy(values, pinned);
    return pinned;
  }

  static int deviceAttribute(CUdevice_attribute attribute) {
    return READ(int, cuDeviceGetAttribute(&it, attribute, 0));
  }

  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction affineKernel = nullptr, awaitKernel = nullptr;
  CUstream stream = nullptr, side = nullptr;
};
