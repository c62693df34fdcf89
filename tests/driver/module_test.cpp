#include <filesystem>

#include "fixture.h"
#include "support/container.h"
#include "support/files.h"

const std::string kCaller = kPtxHeader + R"(
.extern .func (.param .b32 r) answer();
.visible .entry ask(.param .u64 out) {
  .reg .b32 r;  .reg .b64 a;
  { .param .b32 q;  call (q), answer, ();  ld.param.b32 r, [q]; }
  ld.param.u64 a, [out];  st.b32 [a], r;
  ret;
})";

std::string answering(int value) {
  return kPtxHeader + ".visible .func (.param .b32 r) answer() { st.param.b32 [r], " + std::to_string(value) +
         "; ret; }";
}

struct Modules : Driver {
  static int ask(const void* image) {
    CUmodule loaded = nullptr;
    CUfunction kernel = nullptr;
    CUdeviceptr out = upload({0});
    void* arguments[] = {&out};
    OK(cuModuleLoadData(&loaded, image));
    OK(cuModuleGetFunction(&kernel, loaded, "ask"));
    OK(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    return download(out, 1)[0];
  }

  static std::string save(const std::string& bytes) {
    std::string path = testing::TempDir() + "a module " + std::to_string(getpid());
    heddle::writeFile(path, bytes);
    return path;
  }
};

TEST_F(Modules, EachLoadHasItsOwnVariables) {
  std::string path = save("\xef\xbb\xbf// \xe6\xb3\xa8\r\n" + kPtx);
  CUmodule second = nullptr;
  CUdeviceptr mine = 0, theirs = 0;
  size_t bytes = 0;
  OK(cuModuleLoad(&second, path.c_str()));
  std::filesystem::remove(path);
  OK(cuModuleGetGlobal(&mine, &bytes, module, "table"));
  OK(cuModuleGetGlobal(&theirs, nullptr, second, "table"));
  EXPECT_EQ(bytes, 8u);
  OK(affine(theirs, 2, 0, nullptr, 2));
  EXPECT_EQ(download(theirs, 2), (Ints{22, 44}));
  OK(cuModuleUnload(second));
  EXPECT_EQ(download(mine, 2), (Ints{11, 22}));
  FAILS(NOT_FOUND, cuModuleGetGlobal(&mine, nullptr, module, "chair"));
  CPU_ONLY();  // NVIDIA's driver lets it pass
  FAILS(INVALID_VALUE, cuMemFree(mine));
}

TEST_F(Modules, BadPtxIsExplainedInTheLog) {
  char log[1000] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, pointerTo(sizeof log)};
  FAILS(INVALID_PTX,
        cuModuleLoadDataEx(&module, (kPtxHeader + ".entry k() { frobnicate; }").c_str(), 2, options, values));
  EXPECT_NE(std::string(log).find("frobnicate"), std::string::npos) << log;
  FAILS(INVALID_IMAGE, cuModuleLoadData(&module, "neither one thing nor another"));
  std::string path = save(std::string("\xff\xfe.\0v\0e\0r\0", 10));
  FAILS(INVALID_IMAGE, cuModuleLoad(&module, path.c_str()));
  EXPECT_NE(std::string(heddleTakeFailureReason(nullptr)).find("UTF-16"), std::string::npos);
  std::filesystem::remove(path);
}

TEST_F(Modules, MachineCodeAndNoiseAreRefused) {
  CPU_ONLY();
  CUlibrary library = nullptr;
  CUlinkState linker = nullptr;
  OK(cuLinkCreate(0, nullptr, nullptr, &linker));
  // The first bytes of a cubin, of NVIDIA's fatbin and of its wrapper, and then of nothing in particular.
  for (std::string image : {"\177ELF\2\1\1\x41", "\x50\xed\x55\xba\1", "\xb1\x43\x62\x46\1", "\x93"}) {
    bool isCode = image.size() > 1;
    for (unsigned state = 1; image.size() < 4096;)
      image += static_cast<char>((state = state * 1664525 + 1013904223) >> 24);
    CUresult refusal = isCode ? CUDA_ERROR_NO_BINARY_FOR_GPU : CUDA_ERROR_INVALID_IMAGE;
    std::string path = save(image);
    EXPECT_EQ(cuModuleLoad(&module, path.c_str()), refusal);
    EXPECT_NE(std::string(heddleTakeFailureReason(nullptr)).find("PTX"), std::string::npos);
    EXPECT_EQ(cuModuleLoadFatBinary(&module, image.data()), refusal);
    EXPECT_EQ(cuLibraryLoadData(&library, image.data(), nullptr, nullptr, 0, nullptr, nullptr, 0), refusal);
    if (isCode)
      FAILS(NO_BINARY_FOR_GPU, cuLinkAddFile(linker, CU_JIT_INPUT_CUBIN, path.c_str(), 0, nullptr, nullptr));
    std::filesystem::remove(path);
  }
  FAILS(OUT_OF_MEMORY, cuLinkAddData(linker, CU_JIT_INPUT_PTX, &library, SIZE_MAX, "", 0, nullptr, nullptr));
  CUdeviceptr v = upload({1});
  OK(affine(v, 2, 1));
  EXPECT_EQ(download(v, 1), Ints{3});
}

TEST_F(Modules, TheLinkerJoinsDataAndFiles) {
  CUlinkState linker = nullptr;
  std::string caller = kCaller, path = save(answering(42));
  void* image = nullptr;
  size_t bytes = 0;
  OK(cuLinkCreate(0, nullptr, nullptr, &linker));
  OK(cuLinkAddData(linker, CU_JIT_INPUT_PTX, caller.data(), caller.size() + 1, "caller", 0, nullptr,
                   nullptr));
  OK(cuLinkAddFile(linker, CU_JIT_INPUT_PTX, path.c_str(), 0, nullptr, nullptr));
  OK(cuLinkAddFile(linker, CU_JIT_INPUT_LIBRARY, save("!<arch>\n").c_str(), 0, nullptr, nullptr));
  std::filesystem::remove(path);
  OK(cuLinkComplete(linker, &image, &bytes));
  EXPECT_EQ(ask(std::string(static_cast<char*>(image), bytes).c_str()), 42);
  OK(cuLinkDestroy(linker));
}

TEST_F(Modules, AContainerGivesTheNewestImageThatRuns) {
  std::string oldest = answering(1), older = answering(2), future = answering(3);
  std::vector<heddle::PtxImage> images = {
      {70, false, {kCaller, oldest}}, {75, false, {kCaller, older}}, {990, false, {kCaller, future}}};
  EXPECT_EQ(ask(heddle::packContainer(images).c_str()), 2);
  FAILS(NO_BINARY_FOR_GPU, cuModuleLoadData(&module, heddle::packContainer({&images[2], 1}).c_str()));
  std::string path = save(heddle::packContainer(images).substr(0, 100));
  FAILS(INVALID_IMAGE, cuModuleLoad(&module, path.c_str()));
  std::filesystem::remove(path);
}

TEST_F(Modules, ALibrarysKernelRunsInTheCurrentContext) {
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  CUdeviceptr table = 0;
  OK(cuLibraryLoadData(&library, kPtx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  OK(cuLibraryGetKernel(&kernel, library, "affine"));
  OK(cuLibraryGetGlobal(&table, nullptr, library, "table"));
  affineKernel = reinterpret_cast<CUfunction>(kernel);
  OK(affine(table, 1, 1));
  EXPECT_EQ(download(table, 2), (Ints{12, 22}));
  OK(cuLibraryUnload(library));
}

TEST_F(Modules, TheOldLaunchKeepsItsArguments) {
  CUdeviceptr v = upload(iota(5));
  OK(cuFuncSetBlockShape(affineKernel, 2, 1, 1));
  OK(cuParamSetv(affineKernel, 0, &v, sizeof v));
  OK(cuParamSeti(affineKernel, 8, 10));
  OK(cuParamSeti(affineKernel, 12, 1));
  OK(cuParamSetSize(affineKernel, 16));
  OK(cuLaunchGrid(affineKernel, 2, 1));
  OK(cuLaunch(affineKernel));
  EXPECT_EQ(download(v, 5), (Ints{11, 111, 21, 31, 4}));
  FAILS(INVALID_VALUE, cuFuncSetSharedSize(affineKernel, 1 << 20));
}

TEST_F(Modules, AttributesBoundLaunchesAndOccupancy) {
  int limit = 0, blocks = 0, size = 0, multiprocessors = 0, major = 0;
  OK(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0));
  if (major != 9) GTEST_SKIP() << "these are Hopper's figures";
  CUdeviceptr flag = upload({1});
  void* arguments[] = {&flag};
  CUlaunchConfig config{1, 1, 1, 32, 1, 1, 100 << 10};
  FAILS(INVALID_VALUE, cuLaunchKernelEx(&config, awaitKernel, arguments, nullptr));
  OK(cuFuncSetAttribute(awaitKernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 100 << 10));
  OK(cuFuncSetCacheConfig(awaitKernel, CU_FUNC_CACHE_PREFER_SHARED));
  OK(cuFuncGetAttribute(&limit, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, awaitKernel));
  EXPECT_EQ(limit, 100 << 10);
  OK(cuLaunchKernelEx(&config, awaitKernel, arguments, nullptr));

  for (auto [threads, shared, expected] : {std::array{32, 0, 32},
                                           {96, 0, 21},
                                           {700, 0, 2},
                                           {64, 20000, 11},
                                           {64, 76800, 3},
                                           {64, 76801, 2},
                                           {64, 200000, 0}}) {
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, awaitKernel, threads, shared));
    EXPECT_EQ(blocks, expected) << threads << " threads, " << shared << " bytes";
  }
  OK(cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
  OK(cuOccupancyMaxPotentialBlockSize(&blocks, &size, awaitKernel, nullptr, 0, 0));
  EXPECT_EQ(size, 1024);
  EXPECT_EQ(blocks, 2 * multiprocessors);
  OK(cuLaunchCooperativeKernel(awaitKernel, blocks, 1, 1, size, 1, 1, 0, nullptr, arguments));
  FAILS(COOPERATIVE_LAUNCH_TOO_LARGE,
        cuLaunchCooperativeKernel(awaitKernel, blocks + 1, 1, 1, size, 1, 1, 0, nullptr, arguments));
}

TEST_F(Modules, QueuedKernelsKeepTheBindingTheyWereLaunchedWith) {
  std::string ptx = kPtxHeader + R"(
.global .texref source;
.visible .entry fetch(.param .u64 out) {
  .reg .b32 r<4>, i;  .reg .b64 a;
  mov.b32 i, 1;  tex.1d.v4.s32.s32 {r0, r1, r2, r3}, [source, {i}];
  ld.param.u64 a, [out];  st.b32 [a], r0;
  ret;
})";
  CUfunction fetch = nullptr;
  CUtexref reference = nullptr;
  OK(cuModuleLoadData(&module, ptx.c_str()));
  OK(cuModuleGetFunction(&fetch, module, "fetch"));
  OK(cuModuleGetTexRef(&reference, module, "source"));
  OK(cuTexRefSetFormat(reference, CU_AD_FORMAT_SIGNED_INT32, 1));
  OK(cuTexRefSetFlags(reference, CU_TRSF_READ_AS_INTEGER));
  CUdeviceptr results = upload({0, 0}), out = results;
  for (CUdeviceptr data : {upload({1, 2}), upload({3, 4})}) {
    void* arguments[] = {&out};
    OK(cuTexRefSetAddress(nullptr, reference, data, 8));
    OK(cuLaunchKernel(fetch, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    out += 4;
  }
  EXPECT_EQ(download(results, 2), (Ints{2, 4}));
}
