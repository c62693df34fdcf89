#include <bit>
#include <set>

#include "fixture.h"

TEST_F(Driver, AModuleListsItsFunctions) {
  EXPECT_EQ(READ(unsigned, cuModuleGetFunctionCount(&it, module)), 2u);
  CUfunction all[3]{};
  OK(cuModuleEnumerateFunctions(all, 2, module));
  EXPECT_EQ(std::set(all, all + 2), (std::set{affineKernel, awaitKernel}));
  OK(cuModuleEnumerateFunctions(all, 3, module));
  EXPECT_EQ(all[2], nullptr);
  all[1] = nullptr;
  OK(cuModuleEnumerateFunctions(all, 1, module));
  EXPECT_EQ(all[1], nullptr);
  OK(cuModuleEnumerateFunctions(all, 0, module));
  OK(cuFuncLoad(awaitKernel));
  EXPECT_EQ(READ(CUmodule, cuFuncGetModule(&it, awaitKernel)), module);
  EXPECT_EQ(READ(CUmoduleLoadingMode, cuModuleGetLoadingMode(&it)), CU_MODULE_LAZY_LOADING);
  unsigned count = 0;
  FAILS(INVALID_VALUE, cuModuleGetFunctionCount(nullptr, module));
  FAILS(INVALID_HANDLE, cuModuleGetFunctionCount(&count, nullptr));
  FAILS(INVALID_VALUE, cuModuleEnumerateFunctions(nullptr, 2, module));
  FAILS(INVALID_VALUE, cuFuncGetModule(nullptr, awaitKernel));
  FAILS(INVALID_VALUE, cuFuncGetModule(&module, nullptr));
  FAILS(INVALID_HANDLE, cuFuncLoad(nullptr));
}

TEST_F(Driver, TheOldLaunchTakesFloatsAndAStream) {
  int* v = pin({1, 1, 1});
  OK(cuFuncSetBlockShape(affineKernel, 1, 1, 1));
  OK(cuParamSetv(affineKernel, 0, static_cast<void*>(&v), 8));
  OK(cuParamSeti(affineKernel, 8, 0));
  OK(cuParamSetf(affineKernel, 12, 1.5f));
  OK(cuParamSetSize(affineKernel, 16));
  OK(cuFuncLoad(affineKernel));
  Gate gate(side);
  OK(cuLaunchGridAsync(affineKernel, 2, 1, side));
  OK(cuParamSetf(affineKernel, 12, 2.5f));
  EXPECT_EQ(v[0], 1);
  gate.open = true;
  OK(cuStreamSynchronize(side));
  EXPECT_EQ(Ints(v, v + 3), (Ints{std::bit_cast<int>(1.5f), std::bit_cast<int>(1.5f), 1}));
  FAILS(INVALID_VALUE, cuLaunchGridAsync(affineKernel, 0, 1, side));
  FAILS(INVALID_VALUE, cuLaunchGridAsync(affineKernel, 1, 65536, side));
  FAILS(INVALID_HANDLE, cuLaunchGridAsync(nullptr, 1, 1, side));
  FAILS(INVALID_VALUE, cuParamSetf(affineKernel, 1 << 20, 0));
  FAILS(INVALID_HANDLE, cuParamSetf(nullptr, 0, 0));
}

TEST_F(Driver, TheBestBlockSizeCountsSharedMemory) {
  if (deviceAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) != 9)
    GTEST_SKIP() << "these are Hopper's figures";
  int grid = 0, size = 0;
  auto best = [&](CUoccupancyB2DSize sharedFor, size_t shared, int limit) {
    OK(cuOccupancyMaxPotentialBlockSizeWithFlags(&grid, &size, awaitKernel, sharedFor, shared, limit,
                                                 CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE));
    return std::pair(size, grid / deviceAttribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
  };
  EXPECT_EQ(best(nullptr, 0, 100), std::pair(64, 32));
  EXPECT_EQ(best(nullptr, 0, 5000), std::pair(1024, 2));
  EXPECT_EQ(best(nullptr, 40000, 300), std::pair(300, 5));
  EXPECT_EQ(best([](int threads) { return size_t{160} * threads; }, 1 << 20, 0), std::pair(224, 6));
  EXPECT_EQ(best(nullptr, 1 << 20, 0), std::pair(0, 0));
  FAILS(INVALID_VALUE,
        cuOccupancyMaxPotentialBlockSizeWithFlags(&grid, &size, awaitKernel, nullptr, 0, -1, 0));
  FAILS(INVALID_VALUE,
        cuOccupancyMaxPotentialBlockSizeWithFlags(&grid, &size, awaitKernel, nullptr, 0, 0, 2));
  FAILS(INVALID_VALUE,
        cuOccupancyMaxPotentialBlockSizeWithFlags(nullptr, &size, awaitKernel, nullptr, 0, 0, 0));
}

struct Libraries : Driver {
  static constexpr auto kShared = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  static constexpr auto kCarveout = CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT;

  void SetUp() override {
    Driver::SetUp();
    OK(cuLibraryLoadData(&library, kPtx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    OK(cuLibraryGetKernel(&kernel, library, "affine"));
  }

  void TearDown() override {
    OK(cuLibraryUnload(library));
    Driver::TearDown();
  }

  CUfunction function() { return READ(CUfunction, cuKernelGetFunction(&it, kernel)); }
  int ofKernel(CUfunction_attribute attribute) {
    return READ(int, cuKernelGetAttribute(&it, attribute, kernel, 0));
  }
  int ofFunction(CUfunction_attribute attribute) {
    return READ(int, cuFuncGetAttribute(&it, attribute, function()));
  }

  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
};

TEST_F(Libraries, HaveAModuleInEachContext) {
  EXPECT_STREQ(READ(const char*, cuKernelGetName(&it, kernel)), "affine");
  EXPECT_EQ(READ(CUlibrary, cuKernelGetLibrary(&it, kernel)), library);
  CUmodule mine = READ(CUmodule, cuLibraryGetModule(&it, library));
  EXPECT_EQ(READ(CUfunction, cuModuleGetFunction(&it, mine, "affine")), function());
  EXPECT_EQ(READ(CUmodule, cuFuncGetModule(&it, function())), mine);
  CUdeviceptr table = READ(CUdeviceptr, cuModuleGetGlobal(&it, nullptr, mine, "table"));
  EXPECT_EQ(READ(CUdeviceptr, cuLibraryGetGlobal(&it, nullptr, library, "table")), table);
  OK(affine(table, 0, 0));
  CUcontext other = READ(CUcontext, cuCtxCreate(&it, 0, 0));
  EXPECT_NE(READ(CUmodule, cuLibraryGetModule(&it, library)), mine);
  EXPECT_EQ(download(READ(CUdeviceptr, cuLibraryGetGlobal(&it, nullptr, library, "table")), 2),
            (Ints{11, 22}));
  OK(cuCtxDestroy(other));
  std::thread([&] { FAILS(INVALID_CONTEXT, cuLibraryGetModule(&module, library)); }).join();
  const char* name = nullptr;
  FAILS(INVALID_VALUE, cuKernelGetName(&name, nullptr));
  FAILS(INVALID_VALUE, cuKernelGetName(nullptr, kernel));
  FAILS(INVALID_VALUE, cuKernelGetLibrary(nullptr, kernel));
  FAILS(INVALID_HANDLE, cuLibraryGetModule(&module, nullptr));
  FAILS(INVALID_VALUE, cuLibraryGetGlobal(nullptr, nullptr, library, "table"));
  FAILS(INVALID_VALUE, cuModuleGetGlobal(nullptr, nullptr, mine, "table"));
  FAILS(NOT_FOUND, cuLibraryGetManaged(&table, nullptr, library, "table"));
  FAILS(NOT_PERMITTED, cuModuleUnload(mine));
}

TEST_F(Libraries, HaveManagedVariables) {
  std::string ptx =
      kPtxHeader +
      ".visible .global .attribute(.managed) .align 4 .s32 count = 3;\n.visible .entry k() { ret; }";
  CUlibrary counting =
      READ(CUlibrary, cuLibraryLoadData(&it, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  CUdeviceptr count = READ(CUdeviceptr, cuLibraryGetManaged(&it, nullptr, counting, "count"));
  OK(affine(count, 2, 1));
  OK(cuCtxSynchronize());
  EXPECT_EQ(*static_cast<int*>(pointerTo(count)), 7);
  EXPECT_EQ(READ(size_t, cuLibraryGetManaged(nullptr, &it, counting, "count")), 4u);
  OK(cuLibraryUnload(counting));
}

TEST_F(Libraries, AKernelsAttributesReachEveryContext) {
  std::thread([&] {
    EXPECT_EQ(ofKernel(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), 1024);
    OK(cuKernelSetAttribute(kCarveout, 25, kernel, 0));
  }).join();
  EXPECT_EQ(ofFunction(kShared), 48 << 10);
  OK(cuKernelSetAttribute(kShared, 60000, kernel, 0));
  for (int i = 0; i < 2; ++i) {
    CUcontext other = i ? READ(CUcontext, cuCtxCreate(&it, 0, 0)) : nullptr;
    EXPECT_EQ((Ints{ofKernel(kShared), ofFunction(kShared), ofKernel(kCarveout), ofFunction(kCarveout)}),
              (Ints{60000, 60000, 25, 25}));
    if (other) OK(cuCtxDestroy(other));
  }
  int value = 0;
  FAILS(INVALID_VALUE, cuKernelSetAttribute(kShared, 1 << 20, kernel, 0));
  FAILS(INVALID_VALUE, cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_NUM_REGS, 32, kernel, 0));
  FAILS(INVALID_VALUE, cuKernelGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX, kernel, 0));
  FAILS(INVALID_DEVICE, cuKernelGetAttribute(&value, kShared, kernel, 99));
  FAILS(INVALID_HANDLE, cuKernelGetAttribute(&value, kShared, nullptr, 0));
  EXPECT_EQ(ofKernel(kShared), 60000);
}

TEST_F(Libraries, AFunctionsOwnAttributeOverridesItsKernels) {
  OK(cuFuncSetAttribute(function(), kShared, 1000));
  EXPECT_EQ(ofKernel(kShared), 48 << 10);
  OK(cuKernelSetAttribute(kShared, 2000, kernel, 0));
  OK(cuKernelSetAttribute(kCarveout, 50, kernel, 0));
  EXPECT_EQ((Ints{ofKernel(kShared), ofFunction(kShared), ofFunction(kCarveout)}), (Ints{2000, 1000, 50}));
}
