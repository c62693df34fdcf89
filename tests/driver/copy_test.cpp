#include "fixture.h"

TEST_F(Driver, LinearCopiesPassThroughArrays) {
  CUarray first = newArray(6), second = newArray(6);
  CUdeviceptr v = upload(iota(6)), out = upload(Ints(6, -1));
  OK(cuMemcpyHtoA(second, 0, Ints(6, 9).data(), 24));
  OK(cuMemcpyDtoA(first, 4, v + 8, 16));
  OK(cuMemcpyAtoA(second, 12, first, 8, 8));
  OK(cuMemcpyAtoD(out + 4, second, 8, 16));
  EXPECT_EQ(download(out, 6), (Ints{-1, 9, 3, 4, 9, -1}));
  OK(cuMemcpyDtoA(first, 0, v, 0));
  FAILS(INVALID_VALUE, cuMemcpyDtoA(first, 4, v, 24));
  FAILS(INVALID_VALUE, cuMemcpyAtoD(out, first, 4, 24));
  FAILS(INVALID_VALUE, cuMemcpyAtoD(out + 4, first, 0, 24));
  FAILS(INVALID_VALUE, cuMemcpyAtoA(second, 20, first, 0, 8));
  FAILS(INVALID_VALUE, cuMemcpyAtoA(second, 0, first, 20, 8));
  FAILS(INVALID_VALUE, cuMemcpyDtoA(nullptr, 0, v, 4));
  FAILS(INVALID_VALUE, cuMemcpyAtoD(v, nullptr, 0, 4));
}

TEST_F(Driver, CopiesMaySplitTexels) {
  CUarray line = newArray(2);
  CUDA_ARRAY_DESCRIPTOR narrow{8, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  CUarray bytes = READ(CUarray, cuArrayCreate(&it, &narrow));
  char text[] = "--------";
  OK(cuMemcpyHtoA(line, 0, "abcdefgh", 8));
  OK(cuMemcpyHtoA(line, 3, "XY", 2));
  OK(cuMemcpyAtoA(bytes, 0, line, 0, 8));
  OK(cuMemcpyAtoH(text, bytes, 1, 6));
  EXPECT_STREQ(text, "bcXYfg--");
}

TEST_F(Driver, ALinearCopyStaysInAnArraysFirstRow) {
  CUarray plane = newArray(4, 3);
  Ints host = iota(12);
  OK(cuMemcpyHtoA(plane, 0, host.data(), 16));
  FAILS(INVALID_VALUE, cuMemcpyHtoA(plane, 0, host.data(), 48));
  FAILS(INVALID_VALUE, cuMemcpyAtoH(host.data(), plane, 16, 16));
}

TEST_F(Driver, AsynchronousArrayCopiesKeepStreamOrder) {
  CUarray line = newArray(4);
  int *in = pin({1, 2, 3, 4}), *out = pin({0, 0, 0});
  Gate gate(side);
  OK(cuMemcpyHtoAAsync(line, 4, in, 12, side));
  OK(cuMemcpyAtoHAsync(out, line, 8, 8, side));
  FAILS(INVALID_VALUE, cuMemcpyHtoAAsync(line, 4, in, 16, side));
  FAILS(INVALID_VALUE, cuMemcpyAtoHAsync(out, line, 12, 8, side));
  EXPECT_EQ(out[0], 0);
  in[1] = 7;
  gate.open = true;
  OK(cuStreamSynchronize(side));
  EXPECT_EQ(Ints(out, out + 3), (Ints{7, 3, 0}));
}

TEST_F(Driver, FillsOfEveryWidthKeepStreamOrder) {
  int* v = pin(Ints(12, 0));
  CUdeviceptr at = addressOf(v);
  OK(cuMemsetD2D16(at, 16, 0x0102, 3, 2));
  EXPECT_EQ(Ints(v, v + 6), (Ints{0x01020102, 0x0102, 0, 0, 0x01020102, 0x0102}));
  Gate gate(side);
  OK(cuMemsetD2D32Async(at + 8, 16, 0x03040506, 1, 3, side));
  OK(cuMemsetD2D16Async(at + 14, 16, 0x0708, 1, 2, side));
  OK(cuMemsetD16Async(at + 34, 0x090a, 4, side));
  EXPECT_EQ(v[2], 0);
  gate.open = true;
  OK(cuStreamSynchronize(side));
  EXPECT_EQ(Ints(v, v + 12), (Ints{0x01020102, 0x0102, 0x03040506, 0x07080000, 0x01020102, 0x0102, 0x03040506,
                                   0x07080000, 0x090a0000, 0x090a090a, 0x0304090a, 0}));
}

TEST_F(Driver, FillsAreAlignedAndInBounds) {
  CUdeviceptr v = upload(Ints(12, 0));
  Ints pageable(4);
  FAILS(INVALID_VALUE, cuMemsetD16Async(v + 1, 1, 2, stream));
  FAILS(INVALID_VALUE, cuMemsetD16Async(v, 1, 25, stream));
  FAILS(INVALID_VALUE, cuMemsetD16Async(addressOf(pageable.data()), 1, 2, stream));
  FAILS(INVALID_VALUE, cuMemsetD2D16(v, 7, 1, 2, 2));
  FAILS(INVALID_VALUE, cuMemsetD2D16(v, 4, 1, 3, 2));
  FAILS(INVALID_VALUE, cuMemsetD2D16Async(v, 16, 1, 1, 4, stream));
  FAILS(INVALID_VALUE, cuMemsetD2D32Async(v + 2, 16, 1, 1, 2, stream));
  FAILS(INVALID_VALUE, cuMemsetD2D32Async(v, 6, 1, 1, 2, stream));
  OK(cuMemsetD2D16(0, 16, 1, 0, 2));
  OK(cuMemsetD2D32Async(v, 16, 1, 2, 0, stream));
  OK(cuMemsetD2D32Async(v, 0, 1, 2, 1, stream));
  EXPECT_EQ(download(v, 3), (Ints{1, 1, 0}));
}

TEST_F(Driver, SolidCopiesGoBetweenContexts) {
  CUdeviceptr from = upload(iota(8));
  CUcontext other = READ(CUcontext, cuCtxCreate(&it, 0, 0));
  CUdeviceptr to = upload(Ints(6, -1));
  OK(cuCtxPopCurrent(nullptr));
  CUDA_MEMCPY3D_PEER copy{.srcXInBytes = 4,
                          .srcMemoryType = CU_MEMORYTYPE_DEVICE,
                          .srcDevice = from,
                          .srcContext = context,
                          .srcPitch = 8,
                          .srcHeight = 2,
                          .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                          .dstDevice = to,
                          .dstContext = other,
                          .dstPitch = 4,
                          .dstHeight = 3,
                          .WidthInBytes = 4,
                          .Height = 2,
                          .Depth = 2};
  OK(cuMemcpy3DPeer(&copy));
  EXPECT_EQ(download(to, 6), (Ints{1, 3, -1, 5, 7, -1}));
  copy.srcXInBytes = 0;
  copy.dstY = 1;
  OK(cuMemcpy3DPeerAsync(&copy, stream));
  EXPECT_EQ(download(to, 6), (Ints{1, 0, 2, 5, 4, 6}));
  copy.dstY = 2;
  FAILS(INVALID_VALUE, cuMemcpy3DPeerAsync(&copy, stream));
  OK(cuCtxDestroy(other));
}

struct Batches : Driver {
  void SetUp() override {
    Driver::SetUp();
    if (READ(int, cuDriverGetVersion(&it)) < 13000) GTEST_SKIP() << "the driver is older than batches";
    v = upload({0, 0, 0});
    in = pin({1, 2, 3});
    for (int i = 0; i < 3; ++i) to[i] = v + 8 - 4 * i, from[i] = addressOf(in + i);
  }

  CUresult copy(std::vector<size_t> starts, CUstream queue, size_t count = 3) {
    return cuMemcpyBatchAsync(to, from, bytes, count, attributes, starts.data(), starts.size(), queue);
  }

  int* in = nullptr;
  CUdeviceptr v = 0, to[3]{}, from[3]{};
  size_t bytes[3] = {4, 4, 4};
  CUmemcpyAttributes attributes[2] = {{CU_MEMCPY_SRC_ACCESS_ORDER_STREAM}, {CU_MEMCPY_SRC_ACCESS_ORDER_ANY}};
};

TEST_F(Batches, ReadTheirSourcesInStreamOrder) {
  Ints pageable{4};
  from[2] = addressOf(pageable.data());
  OK(affine(addressOf(in), 10, 0, stream, 3));
  OK(cuLaunchHostFunc(
      stream,
      [](void* value) {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        *static_cast<int*>(value) = 5;
      },
      pageable.data()));
  OK(copy({0}, stream));
  EXPECT_EQ(download(v, 3), (Ints{5, 20, 10}));
}

TEST_F(Batches, MayReadASourceDuringTheCall) {
  int local = 4;
  from[2] = addressOf(&local);
  attributes[1].srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
  OK(cuLaunchHostFunc(
      stream, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }, nullptr));
  OK(copy({0, 1}, stream));
  in[1] = local = -1;
  EXPECT_EQ(download(v, 3), (Ints{4, 2, 1}));
}

TEST_F(Batches, AreChecked) {
  FAILS(INVALID_VALUE, copy({0}, nullptr));
  FAILS(INVALID_VALUE, copy({0}, CU_STREAM_LEGACY));
  FAILS(INVALID_VALUE, copy({0}, stream, 0));
  FAILS(INVALID_VALUE, copy({}, stream));
  FAILS(INVALID_VALUE, copy({1}, stream));
  FAILS(INVALID_VALUE, copy({0, 0}, stream));
  FAILS(INVALID_VALUE, copy({0, 3}, stream));
  attributes[1].srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_INVALID;
  FAILS(INVALID_VALUE, copy({0, 1}, stream));
  EXPECT_EQ(download(v, 3), (Ints{0, 0, 0}));
  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  FAILS(STREAM_CAPTURE_UNSUPPORTED, copy({0}, stream));
  OK(cuGraphDestroy(READ(CUgraph, cuStreamEndCapture(stream, &it))));
  OK(copy({0}, CU_STREAM_PER_THREAD));
  for (size_t wrong : {0, 8}) {
    bytes[2] = wrong;
    FAILS(INVALID_VALUE, copy({0}, stream));
  }
  EXPECT_EQ(download(v, 3), (Ints{3, 2, 1}));
}
