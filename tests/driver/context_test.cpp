#include "fixture.h"

TEST_F(Driver, DescribesTheDevice) {
  int count = 0, version = 0, major = 0, minor = -1, value = 0;
  CUdevice device = -1;
  OK(cuDeviceGetCount(&count));
  OK(cuDeviceGet(&device, count - 1));
  EXPECT_EQ(device, count - 1);
  FAILS(INVALID_DEVICE, cuDeviceGet(&device, count));
  OK(cuDriverGetVersion(&version));
  EXPECT_GE(version, 12000);
  OK(cuDeviceComputeCapability(&major, &minor, device));
  OK(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  EXPECT_EQ(value, major);
  OK(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device));
  EXPECT_EQ(value, 32);
  OK(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED, device));
  EXPECT_EQ(value, major >= 9);
  FAILS(INVALID_VALUE, cuDeviceGetAttribute(&value, static_cast<CUdevice_attribute>(0), device));

  char name[64] = "", busId[32];
  OK(cuDeviceGetName(name, sizeof name, device));
  EXPECT_GT(std::string(name).size(), 4u);
  OK(cuDeviceGetPCIBusId(busId, sizeof busId, device));
  OK(cuDeviceGetByPCIBusId(&value, busId));
  EXPECT_EQ(value, device);

  const char* text = nullptr;
  OK(cuGetErrorString(CUDA_ERROR_OUT_OF_MEMORY, &text));
  EXPECT_STREQ(text, "out of memory");
  OK(cuGetErrorName(CUDA_ERROR_NOT_READY, &text));
  EXPECT_STREQ(text, "CUDA_ERROR_NOT_READY");
  FAILS(INVALID_VALUE, cuGetErrorName(static_cast<CUresult>(998), &text));
  EXPECT_EQ(text, nullptr);
}

TEST_F(Driver, KeepsAStackOfContextsForEachThread) {
  CUcontext second = nullptr, seen = nullptr;
  CUdevice device = -1;
  OK(cuCtxCreate(&second, nullptr, CU_CTX_SCHED_YIELD, 0));
  OK(cuCtxPopCurrent(&seen));
  EXPECT_EQ(seen, second);
  OK(cuCtxPushCurrent(second));
  OK(cuCtxGetDevice(&device));
  EXPECT_EQ(device, 0);
  FAILS(INVALID_HANDLE, affine(0, 1, 1));
  std::thread([&] { FAILS(INVALID_CONTEXT, cuCtxSynchronize()); }).join();
  OK(cuCtxDestroy(second));
  OK(cuCtxGetCurrent(&seen));
  EXPECT_EQ(seen, context);
}

TEST_F(Driver, TheOldPropertiesAreTheAttributes) {
  CUdevprop old = READ(CUdevprop, cuDeviceGetProperties(&it, 0));
  for (auto [value, attribute] :
       {std::pair{old.maxThreadsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
        {old.maxThreadsDim[2], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z},
        {old.maxGridSize[0], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X},
        {old.sharedMemPerBlock, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK},
        {old.totalConstantMemory, CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY},
        {old.SIMDWidth, CU_DEVICE_ATTRIBUTE_WARP_SIZE},
        {old.memPitch, CU_DEVICE_ATTRIBUTE_MAX_PITCH},
        {old.regsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK},
        {old.clockRate, CU_DEVICE_ATTRIBUTE_CLOCK_RATE},
        {old.textureAlign, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT}})
    EXPECT_EQ(value, deviceAttribute(attribute)) << attribute;
  FAILS(INVALID_DEVICE, cuDeviceGetProperties(&old, 99));
  FAILS(INVALID_VALUE, cuDeviceGetProperties(nullptr, 0));
}

TEST_F(Driver, AContextKeepsItsFlags) {
  auto flags = [] { return READ(unsigned, cuCtxGetFlags(&it)); };
  EXPECT_EQ(flags(), 0u);
  OK(cuCtxSetFlags(CU_CTX_SCHED_BLOCKING_SYNC));
  EXPECT_EQ(flags(), CU_CTX_SCHED_BLOCKING_SYNC);
  CUcontext second =
      READ(CUcontext, cuCtxCreate(&it, CU_CTX_SCHED_YIELD | CU_CTX_MAP_HOST | CU_CTX_LMEM_RESIZE_TO_MAX, 0));
  EXPECT_EQ(flags(), CU_CTX_SCHED_YIELD | CU_CTX_MAP_HOST | CU_CTX_LMEM_RESIZE_TO_MAX);
  OK(cuCtxSetFlags(CU_CTX_SCHED_SPIN | CU_CTX_SYNC_MEMOPS));
  EXPECT_EQ(flags(), CU_CTX_SCHED_SPIN | CU_CTX_SYNC_MEMOPS | CU_CTX_MAP_HOST);
  OK(cuCtxDestroy(second));
  EXPECT_EQ(flags(), CU_CTX_SCHED_BLOCKING_SYNC);
  OK(cuCtxSetFlags(CU_CTX_MAP_HOST));
  EXPECT_EQ(flags(), 0u);
  FAILS(INVALID_VALUE, cuCtxSetFlags(CU_CTX_SCHED_SPIN | CU_CTX_SCHED_YIELD));
  FAILS(INVALID_VALUE, cuCtxSetFlags(1 << 20));
  FAILS(INVALID_VALUE, cuCtxGetFlags(nullptr));
  EXPECT_EQ(READ(unsigned, cuCtxGetApiVersion(context, &it)), 3020u);
  std::thread([&] {
    unsigned value = 0;
    FAILS(INVALID_CONTEXT, cuCtxGetFlags(&value));
    FAILS(INVALID_CONTEXT, cuCtxSetFlags(0));
    FAILS(INVALID_CONTEXT, cuCtxGetApiVersion(nullptr, &value));
    OK(cuCtxGetApiVersion(context, &value));
  }).join();
}

TEST_F(Driver, ThePrimaryContextHasTheDevicesFlags) {
  int active = 1;
  auto flags = [&] { return READ(unsigned, cuDevicePrimaryCtxGetState(0, &it, &active)); };
  OK(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
  EXPECT_EQ(flags(), CU_CTX_SCHED_YIELD);
  EXPECT_FALSE(active);
  CUcontext primary = READ(CUcontext, cuDevicePrimaryCtxRetain(&it, 0));
  OK(cuCtxPushCurrent(primary));
  EXPECT_EQ(READ(unsigned, cuCtxGetFlags(&it)), CU_CTX_SCHED_YIELD | CU_CTX_MAP_HOST);
  OK(cuCtxSetFlags(CU_CTX_SCHED_SPIN));
  EXPECT_EQ(flags(), CU_CTX_SCHED_YIELD);
  EXPECT_TRUE(active);
  OK(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_BLOCKING_SYNC));
  EXPECT_EQ(READ(unsigned, cuCtxGetFlags(&it)), CU_CTX_SCHED_BLOCKING_SYNC | CU_CTX_MAP_HOST);
  FAILS(INVALID_VALUE, cuDevicePrimaryCtxSetFlags(0, CU_CTX_MAP_HOST));
  FAILS(INVALID_CONTEXT, cuCtxDestroy(primary));
  OK(cuCtxPopCurrent(nullptr));
  OK(cuDevicePrimaryCtxRelease(0));
  FAILS(INVALID_CONTEXT, cuDevicePrimaryCtxRelease(0));
  OK(cuDevicePrimaryCtxReset(0));
  EXPECT_EQ(flags(), 0u);
}

TEST_F(Driver, TheLastDetachDestroysAContext) {
  CUcontext second = READ(CUcontext, cuCtxCreate(&it, 0, 0)), seen = nullptr;
  CUdeviceptr v = upload({4});
  EXPECT_EQ(READ(CUcontext, cuCtxAttach(&it, 0)), second);
  FAILS(INVALID_VALUE, cuCtxAttach(&seen, 1));
  std::thread([&] { FAILS(INVALID_CONTEXT, cuCtxAttach(&seen, 0)); }).join();
  FAILS(INVALID_CONTEXT, cuCtxDetach(context));
  OK(cuCtxDetach(second));
  EXPECT_EQ(READ(CUcontext, cuCtxGetCurrent(&it)), second);
  EXPECT_EQ(download(v, 1), Ints{4});
  OK(cuCtxDetach(second));
  EXPECT_EQ(READ(CUcontext, cuCtxGetCurrent(&it)), context);
  FAILS(INVALID_VALUE, cuMemFree(v));
}

TEST_F(Driver, ResettingThePrimaryContextFreesItsMemory) {
  CUcontext primary = nullptr;
  unsigned long long before = 0, after = 0;
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  OK(cuCtxPushCurrent(primary));
  OK(cuCtxGetId(nullptr, &before));
  CUdeviceptr v = upload({1});
  OK(cuDevicePrimaryCtxReset(0));
  FAILS(CONTEXT_IS_DESTROYED, cuMemFree(v));
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  FAILS(INVALID_VALUE, cuMemFree(v));
  OK(cuCtxGetId(nullptr, &after));
  EXPECT_NE(before, after);
  OK(cuCtxPopCurrent(&primary));
  OK(cuDevicePrimaryCtxRelease(0));
  OK(cuDevicePrimaryCtxRelease(0));
}

TEST_F(Driver, ReachesAPeer) {
  int count = 0, can = 0;
  OK(cuDeviceGetCount(&count));
  if (count < 2) GTEST_SKIP() << "there is one device";
  OK(cuDeviceCanAccessPeer(&can, 0, 1));
  ASSERT_TRUE(can);
  CUcontext peer = nullptr;
  OK(cuCtxCreate(&peer, 0, 1));
  CUdeviceptr far = upload({5});
  OK(cuCtxPopCurrent(nullptr));
  OK(cuCtxEnablePeerAccess(peer, 0));
  FAILS(PEER_ACCESS_ALREADY_ENABLED, cuCtxEnablePeerAccess(peer, 0));
  OK(affine(far, 3, 1));
  CUdeviceptr near = upload({0});
  OK(cuMemcpyPeer(near, context, far, peer, 4));
  EXPECT_EQ(download(near, 1), Ints{16});
  OK(cuCtxDisablePeerAccess(peer));
  FAILS(PEER_ACCESS_NOT_ENABLED, cuCtxDisablePeerAccess(peer));
  OK(cuCtxDestroy(peer));
}

TEST_F(Driver, AFaultSticksToItsContext) {
  CPU_ONLY();
  CUdeviceptr healthy = upload({7}), v = 0;
  CUcontext doomed = nullptr;
  OK(cuCtxCreate(&doomed, 0, 0));
  OK(cuModuleLoadData(&module, kPtx.c_str()));
  OK(cuModuleGetFunction(&affineKernel, module, "affine"));
  OK(affine(upload({0}) + (CUdeviceptr{1} << 33), 1, 1));
  FAILS(ILLEGAL_ADDRESS, cuCtxSynchronize());
  FAILS(ILLEGAL_ADDRESS, cuMemAlloc(&v, 4));
  int printed = 0;
  EXPECT_NE(std::string(heddleTakeFailureReason(&printed)).find("`affine`"), std::string::npos);
  EXPECT_TRUE(printed);
  OK(cuCtxDestroy(doomed));
  EXPECT_EQ(download(healthy, 1), Ints{7});
}

TEST_F(Driver, RefusesNullStaleAndForeignHandles) {
  CPU_ONLY();
  CUevent event = newEvent();
  OK(cuEventDestroy(event));
  newEvent();
  FAILS(INVALID_HANDLE, cuEventQuery(event));
  EXPECT_STREQ(heddleTakeFailureReason(nullptr), "the event has been destroyed");
  EXPECT_STREQ(heddleTakeFailureReason(nullptr), "");
  FAILS(INVALID_HANDLE, cuEventQuery(nullptr));
  FAILS(INVALID_HANDLE, cuEventQuery(reinterpret_cast<CUevent>(stream)));
  FAILS(INVALID_HANDLE, cuStreamSynchronize(reinterpret_cast<CUstream>(&event)));
  FAILS(INVALID_HANDLE, cuStreamDestroy(CU_STREAM_LEGACY));
  FAILS(INVALID_VALUE, cuGraphDestroy(reinterpret_cast<CUgraph>(module)));
  FAILS(INVALID_CONTEXT, cuCtxSetCurrent(reinterpret_cast<CUcontext>(module)));
  FAILS(INVALID_VALUE, cuEventCreate(nullptr, 0));
  OK(cuModuleUnload(module));
  FAILS(INVALID_HANDLE, affine(0, 1, 1));
}

TEST_F(Driver, AnUnsupportedCallNamesItselfOnce) {
  CPU_ONLY();
  testing::internal::CaptureStderr();
  for (int i = 0; i < 2; ++i) FAILS(NOT_SUPPORTED, cuProfilerInitialize("", "", CU_OUT_CSV));
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "heddle: error: the CPU device does not support cuProfilerInitialize\n");
}

TEST(EntryPoints, FollowTheVersion) {
  auto lookUp = [](const char* name, int version, int flags = 0) {
    void* function = nullptr;
    OK(cuGetProcAddress(name, &function, version, flags, nullptr));
    return function;
  };
  EXPECT_EQ(lookUp("cuMemAlloc", 12000), reinterpret_cast<void*>(cuMemAlloc));
  EXPECT_EQ(lookUp("cuCtxCreate", 11000), reinterpret_cast<void*>(cuCtxCreate_v2));
  EXPECT_EQ(lookUp("cuCtxCreate", 12000), reinterpret_cast<void*>(cuCtxCreate_v3));
  EXPECT_EQ(lookUp("cuCtxCreate", 13000), reinterpret_cast<void*>(cuCtxCreate));
  EXPECT_NE(lookUp("cuLaunchKernel", 13000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM),
            lookUp("cuLaunchKernel", 13000));
  EXPECT_EQ(lookUp("cuNothing", 13000), nullptr);
}
