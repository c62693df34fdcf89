#include "fixture.h"

TEST_F(Driver, EventsOrderStreams) {
  CUdeviceptr v = upload({0});
  CUevent start = newEvent(), end = newEvent();
  float milliseconds = -1;
  int* result = nullptr;
  OK(cuMemAllocHost(reinterpret_cast<void**>(&result), 4));
  OK(affine(v, 10, 1));
  OK(cuEventRecord(start, stream));
  Gate gate(stream);
  OK(affine(v, 10, 2, stream));
  OK(cuEventRecord(end, stream));
  OK(cuStreamWaitEvent(side, end, 0));
  OK(affine(v, 10, 3, side));
  OK(cuMemcpyDtoHAsync(result, v, 4, side));
  FAILS(NOT_READY, cuStreamQuery(side));
  FAILS(NOT_READY, cuStreamQuery(nullptr));
  FAILS(NOT_READY, cuEventElapsedTime(&milliseconds, start, end));
  OK(cuEventSynchronize(start));
  OK(cuStreamDestroy(stream));
  gate.open = true;
  OK(cuStreamSynchronize(side));
  EXPECT_EQ(*result, 123);
  OK(cuEventElapsedTime(&milliseconds, start, end));
  EXPECT_GT(milliseconds, 0);
  OK(cuEventDestroy(end));
}

TEST_F(Driver, APageableSourceMayBeReusedAtOnce) {
  CUdeviceptr v = upload({0});
  int value = 5;
  Gate gate(stream);
  OK(cuMemcpyHtoDAsync(v, &value, 4, stream));
  value = 6;
  gate.open = true;
  EXPECT_EQ(download(v, 1), Ints{5});
}

TEST_F(Driver, AKernelMayPollForTheHostOrAnotherStream) {
  volatile int* flags = nullptr;
  OK(cuMemAllocHost((void**)&flags, 12));
  std::fill_n(flags, 3, 0);
  OK(affine((CUdeviceptr)&flags[1], 1, 0));
  OK(cuCtxSynchronize());
  for (volatile int* flag : {&flags[0], &flags[1]}) {
    void* arguments[] = {&flag};
    OK(cuLaunchKernel(awaitKernel, 64, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
  }
  OK(cuStreamWaitValue32(side, (CUdeviceptr)&flags[2], 7, CU_STREAM_WAIT_VALUE_EQ));
  OK(affine((CUdeviceptr)&flags[1], 1, 1, side));
  OK(cuStreamWriteValue32(stream, (CUdeviceptr)&flags[0], 9, 0));
  FAILS(NOT_READY, cuStreamQuery(stream));
  flags[0] = 1;
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  __atomic_store_n(&flags[2], 7, __ATOMIC_RELEASE);
  OK(cuStreamSynchronize(stream));
  EXPECT_EQ(flags[0], 9);
}

TEST_F(Driver, PerThreadDefaultStreamsAreIndependent) {
  decltype(&cuStreamQuery) query = nullptr;
  OK(cuGetProcAddress("cuStreamQuery", reinterpret_cast<void**>(&query), 12000,
                      CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM));
  Gate gate(CU_STREAM_PER_THREAD);
  FAILS(NOT_READY, query(nullptr));
  std::thread([&] {
    OK(cuCtxSetCurrent(context));
    OK(query(nullptr));
    FAILS(NOT_READY, cuStreamQuery(nullptr));
  }).join();
}

TEST_F(Driver, ALongQueueRunsToItsEnd) {
  CUdeviceptr v = upload({0});
  for (int i = 0; i < 20000; ++i) ASSERT_EQ(affine(v, 1, 1, stream), CUDA_SUCCESS);
  EXPECT_EQ(download(v, 1), Ints{20000});
}

TEST_F(Driver, ThreadsShareAContext) {
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back([&] {
      OK(cuCtxSetCurrent(context));
      CUdeviceptr v = upload(Ints(256, 0));
      for (int turn = 0; turn < 500; ++turn) {
        OK(affine(v, 1, 1, turn % 5 ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY, 32, 8));
        if (turn % 7 == 0) OK(cuStreamSynchronize(CU_STREAM_PER_THREAD));
        if (turn % 97 == 0) OK(cuMemFree(upload({1})));
      }
      EXPECT_EQ(download(v, 256), Ints(256, 500));
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_F(Driver, HostWorkKeepsStreamOrderAndReplays) {
  CPU_ONLY();
  struct Arguments {
    int* v;
    std::atomic<bool> released{false};
  } arguments{static_cast<int*>(pointerTo(upload(iota(3))))};
  HeddleHostWork work{"negate",
                      [](void* given, size_t part) {
                        static_cast<Arguments*>(given)->v[part] *= -1;
                        return CUDA_SUCCESS;
                      },
                      3, &arguments, [](void* given) { static_cast<Arguments*>(given)->released = true; }};
  CUgraph graph = nullptr;
  CUgraphExec exec = nullptr;
  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  OK(affine(addressOf(arguments.v), 2, 1, stream, 3));
  OK(heddleLaunchHostWork(&work, stream));
  OK(cuStreamEndCapture(stream, &graph));
  OK(cuGraphInstantiate(&exec, graph, 0));
  OK(cuGraphDestroy(graph));
  for (int i = 0; i < 2; ++i) OK(cuGraphLaunch(exec, stream));
  EXPECT_EQ(download(addressOf(arguments.v), 3), (Ints{1, 5, 9}));
  EXPECT_FALSE(arguments.released);
  OK(cuGraphExecDestroy(exec));
  while (!arguments.released) std::this_thread::yield();
}

TEST_F(Driver, AStreamWaitsOnAllSixtyFourBits) {
  constexpr uint64_t kHigh = uint64_t{1} << 40;
  CUdeviceptr word = addressOf(pin({0, 0}));
  std::atomic_ref seen(*static_cast<uint64_t*>(pointerTo(word)));
  struct Case {
    unsigned test;
    uint64_t operand, holding, releasing;
  };
  for (auto [test, operand, holding, releasing] :
       {Case{CU_STREAM_WAIT_VALUE_EQ, kHigh + 1, 1, kHigh + 1},
        {CU_STREAM_WAIT_VALUE_GEQ, kHigh, 5, kHigh + 5},
        {CU_STREAM_WAIT_VALUE_GEQ, ~uint64_t{1}, ~kHigh, 3},  // the comparison wraps around
        {CU_STREAM_WAIT_VALUE_AND, kHigh, ~kHigh, kHigh},
        {CU_STREAM_WAIT_VALUE_NOR, ~kHigh, kHigh, 0}}) {
    seen = holding;
    OK(cuStreamWaitValue64(side, word, operand, test));
    OK(cuStreamWriteValue64(side, word, 3 * kHigh + 7, 0));
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    FAILS(NOT_READY, cuStreamQuery(side)) << test;
    seen = releasing;
    OK(cuStreamSynchronize(side));
    EXPECT_EQ(seen, 3 * kHigh + 7);
  }
  CUdeviceptr v = upload(iota(4));
  FAILS(INVALID_VALUE, cuStreamWriteValue64(side, v + 4, 0, 0));
  FAILS(INVALID_VALUE, cuStreamWriteValue64(side, v, 0, 1 << 8));
  FAILS(INVALID_VALUE, cuStreamWriteValue64(side, 0, 0, 0));
  FAILS(INVALID_VALUE, cuStreamWaitValue64(side, v + 4, 0, CU_STREAM_WAIT_VALUE_GEQ));
  FAILS(INVALID_VALUE, cuStreamWaitValue64(side, v, 0, 1 << 8));
}

TEST_F(Driver, StreamsDescribeThemselves) {
  int greatest = READ(int, cuCtxGetStreamPriorityRange(nullptr, &it));
  CUstream urgent = READ(CUstream, cuStreamCreateWithPriority(&it, CU_STREAM_NON_BLOCKING, -99));
  EXPECT_EQ(READ(int, cuStreamGetPriority(urgent, &it)), greatest);
  EXPECT_EQ(READ(CUcontext, cuStreamGetCtx(CU_STREAM_PER_THREAD, &it)), context);
  EXPECT_EQ(READ(unsigned, cuStreamGetFlags(CU_STREAM_PER_THREAD, &it)), 0u);
  EXPECT_EQ(READ(unsigned long long, cuStreamGetId(nullptr, &it)),
            READ(unsigned long long, cuStreamGetId(CU_STREAM_LEGACY, &it)));
  CUstreamAttrValue value{};
  value.syncPolicy = CU_SYNC_POLICY_YIELD;
  OK(cuStreamSetAttribute(urgent, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &value));
  OK(cuStreamCopyAttributes(stream, urgent));
  EXPECT_EQ(
      READ(CUstreamAttrValue, cuStreamGetAttribute(stream, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &it))
          .syncPolicy,
      CU_SYNC_POLICY_YIELD);
  EXPECT_EQ(READ(int, cuStreamGetPriority(stream, &it)), greatest);
  EXPECT_EQ(READ(unsigned, cuStreamGetFlags(stream, &it)), 0u);
  FAILS(INVALID_VALUE, cuStreamGetAttribute(stream, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &value));
  FAILS(INVALID_VALUE, cuStreamSetAttribute(stream, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, &value));
  value = {};
  FAILS(INVALID_VALUE, cuStreamSetAttribute(stream, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &value));
}
