#include "fixture.h"

TEST_F(Driver, AllocationsAreCountedAndKnown) {
  size_t before = 0, during = 0, after = 0, total = 0, deviceTotal = 0, bytes = 0;
  CUdeviceptr v = 0, base = 0;
  OK(cuMemGetInfo(&before, &total));
  OK(cuDeviceTotalMem(&deviceTotal, 0));
  EXPECT_EQ(total, deviceTotal);
  OK(cuMemAlloc(&v, 64 << 20));
  EXPECT_EQ(v % 512, 0u);
  OK(cuMemGetInfo(&during, &total));
  EXPECT_GE(before - during, 64u << 20);
  OK(cuMemGetAddressRange(&base, &bytes, v + 999));
  EXPECT_EQ(std::pair(base, bytes), std::pair(v, size_t{64} << 20));
  FAILS(INVALID_VALUE, cuMemFree(v + 512));
  OK(cuMemFree(v));
  OK(cuMemGetInfo(&after, &total));
  EXPECT_GE(after - during, 64u << 20);
  FAILS(NOT_FOUND, cuMemGetAddressRange(&base, &bytes, v));
  FAILS(OUT_OF_MEMORY, cuMemAlloc(&v, total + 1));
  FAILS(OUT_OF_MEMORY, cuMemAlloc(&v, SIZE_MAX / 2));
}

TEST_F(Driver, AllocationsHaveReadableSlack) {
  CPU_ONLY();
  for (size_t bytes : {4, 1 << 20, 2 << 20}) {
    CUdeviceptr v = 0;
    OK(cuMemAlloc(&v, bytes));
    OK(affine(v - 4096, 1, 0, nullptr, 1024));
    OK(affine(v + bytes, 1, 0, nullptr, 1024));
  }
  OK(cuCtxSynchronize());
}

TEST_F(Driver, LargeCopiesAndFillsAreExact) {
  for (size_t count : {100'003, 5'000'011}) {
    Ints expected = iota(count);
    CUdeviceptr from = upload(expected), to = upload(Ints(count, -1));
    OK(cuMemcpyDtoD(to + 4, from + 4, (count - 2) * 4));
    OK(cuMemsetD32(to + 8, 0x01020304, count / 2));
    OK(cuMemsetD16(to + 8, 0x0506, 2));
    OK(cuMemsetD8(to + 12, 7, 4));
    expected.front() = expected.back() = -1;
    std::fill_n(&expected[2], count / 2, 0x01020304);
    expected[2] = 0x05060506;
    expected[3] = 0x07070707;
    EXPECT_TRUE(download(to, count) == expected);
    FAILS(INVALID_VALUE, cuMemcpyDtoD(to + 4, from, count * 4));
  }
}

TEST_F(Driver, PitchedCopiesAndFillsTouchOnlyTheirRectangle) {
  CUdeviceptr v = upload(Ints(12, 0));
  Ints source = iota(9);
  CUDA_MEMCPY2D copy{.srcXInBytes = 4,
                     .srcY = 1,
                     .srcMemoryType = CU_MEMORYTYPE_HOST,
                     .srcHost = source.data(),
                     .srcPitch = 12,
                     .dstXInBytes = 8,
                     .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                     .dstDevice = v,
                     .dstPitch = 16,
                     .WidthInBytes = 8,
                     .Height = 2};
  OK(cuMemcpy2D(&copy));
  OK(cuMemsetD2D32(v + 16, 16, 9, 1, 2));
  EXPECT_EQ(download(v, 12), (Ints{0, 0, 4, 5, 9, 0, 7, 8, 9, 0, 0, 0}));
  copy.dstPitch = 4;
  FAILS(INVALID_VALUE, cuMemcpy2D(&copy));
  size_t pitch = 0;
  OK(cuMemAllocPitch(&v, &pitch, 513, 3, 4));
  EXPECT_EQ(pitch, 1024u);
}

TEST_F(Driver, ArraysHoldWhatIsCopiedIn) {
  CUarray solid = nullptr, flat = nullptr;
  CUDA_ARRAY3D_DESCRIPTOR cube{3, 3, 3, CU_AD_FORMAT_SIGNED_INT32, 1};
  CUDA_ARRAY_DESCRIPTOR line{4, 0, CU_AD_FORMAT_SIGNED_INT32, 1};
  OK(cuArray3DCreate(&solid, &cube));
  OK(cuArrayCreate(&flat, &line));
  Ints source = iota(27), corner(4);
  CUDA_MEMCPY3D in{.srcMemoryType = CU_MEMORYTYPE_HOST,
                   .srcHost = source.data(),
                   .srcPitch = 12,
                   .srcHeight = 3,
                   .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                   .dstArray = solid,
                   .WidthInBytes = 12,
                   .Height = 3,
                   .Depth = 3};
  CUDA_MEMCPY3D out{.srcXInBytes = 8,
                    .srcY = 1,
                    .srcZ = 1,
                    .srcMemoryType = CU_MEMORYTYPE_ARRAY,
                    .srcArray = solid,
                    .dstMemoryType = CU_MEMORYTYPE_HOST,
                    .dstHost = corner.data(),
                    .dstPitch = 4,
                    .dstHeight = 2,
                    .WidthInBytes = 4,
                    .Height = 2,
                    .Depth = 2};
  OK(cuMemcpy3D(&in));
  OK(cuMemcpy3D(&out));
  EXPECT_EQ(corner, (Ints{14, 17, 23, 26}));
  out.srcZ = 2;
  FAILS(INVALID_VALUE, cuMemcpy3D(&out));
  OK(cuMemcpyHtoA(flat, 0, source.data(), 16));
  OK(cuMemcpyAtoH(corner.data(), flat, 8, 8));
  EXPECT_EQ(corner, (Ints{2, 3, 23, 26}));
  OK(cuArrayDestroy(flat));
  line.NumChannels = 3;
  FAILS(INVALID_VALUE, cuArrayCreate(&flat, &line));

  CUmipmappedArray pyramid = nullptr;
  cube = {10, 4, 0, CU_AD_FORMAT_FLOAT, 2};
  OK(cuMipmappedArrayCreate(&pyramid, &cube, 4));
  OK(cuMipmappedArrayGetLevel(&flat, pyramid, 2));
  OK(cuArrayGetDescriptor(&line, flat));
  EXPECT_EQ(std::pair(line.Width, line.Height), std::pair(size_t{2}, size_t{1}));
  FAILS(INVALID_VALUE, cuMipmappedArrayGetLevel(&flat, pyramid, 4));
}

TEST_F(Driver, KernelsReachHostAndManagedMemory) {
  Ints own(1024, 2);
  int* pinned = nullptr;
  CUdeviceptr managed = 0, mapped = 0;
  OK(cuMemHostAlloc(reinterpret_cast<void**>(&pinned), 4, CU_MEMHOSTALLOC_DEVICEMAP));
  OK(cuMemHostRegister(own.data(), 4096, CU_MEMHOSTREGISTER_DEVICEMAP));
  FAILS(HOST_MEMORY_ALREADY_REGISTERED, cuMemHostRegister(own.data(), 4096, 0));
  OK(cuMemHostGetDevicePointer(&mapped, own.data(), 0));
  OK(cuMemAllocManaged(&managed, 2 << 16, CU_MEM_ATTACH_GLOBAL));
  *pinned = 1;
  *static_cast<int*>(pointerTo(managed)) = 3;
  for (CUdeviceptr v : {addressOf(pinned), mapped, managed}) OK(affine(v, 10, 0));
  OK(cuCtxSynchronize());
  EXPECT_EQ((Ints{*pinned, own[0], *static_cast<int*>(pointerTo(managed))}), (Ints{10, 20, 30}));
  OK(cuMemHostUnregister(own.data()));
  FAILS(HOST_MEMORY_NOT_REGISTERED, cuMemHostUnregister(own.data()));

  int value = -9;
  OK(cuMemAdvise(managed, 1 << 16, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, CU_DEVICE_CPU));
  OK(cuMemRangeGetAttribute(&value, 4, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, managed, 100));
  EXPECT_EQ(value, CU_DEVICE_CPU);
  OK(cuMemRangeGetAttribute(&value, 4, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, managed, 2 << 16));
  EXPECT_EQ(value, CU_DEVICE_INVALID);
  OK(cuMemPrefetchAsync(managed, 100, 0, stream));
  OK(cuMemRangeGetAttribute(&value, 4, CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, managed, 100));
  EXPECT_EQ(value, 0);
}

TEST_F(Driver, APoolReusesMemoryInStreamOrder) {
  CUmemoryPool pool = nullptr;
  CUmemPoolProps properties{.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                            .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUdeviceptr first = 0, again = 0;
  auto statistic = [&](CUmemPool_attribute attribute) {
    cuuint64_t value = 1;
    OK(cuMemPoolGetAttribute(pool, attribute, &value));
    return value;
  };
  OK(cuMemPoolCreate(&pool, &properties));
  OK(cuMemAllocFromPoolAsync(&first, 1 << 20, pool, stream));
  {
    Gate gate(stream);
    OK(cuMemFreeAsync(first, stream));
    if (heddleGetDeviceKind() == HEDDLE_DEVICE_KIND_CPU) {
      OK(cuMemAllocFromPoolAsync(&again, 1 << 20, pool, side));
      EXPECT_NE(again, first);
      OK(cuMemFreeAsync(again, side));
    }
    OK(cuMemAllocFromPoolAsync(&again, 1 << 20, pool, stream));
    EXPECT_EQ(again, first);
  }
  EXPECT_EQ(statistic(CU_MEMPOOL_ATTR_USED_MEM_CURRENT), 1u << 20);
  OK(cuMemFreeAsync(again, stream));
  OK(cuStreamSynchronize(stream));
  EXPECT_EQ(statistic(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT), 0u);
  EXPECT_EQ(statistic(CU_MEMPOOL_ATTR_USED_MEM_HIGH), 1u << 20);
  OK(cuMemPoolDestroy(pool));
}

TEST_F(Driver, OneAllocationMapsAtTwoAddresses) {
  CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED,
                                 CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                 {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle made = 0, imported = 0;
  CUdeviceptr v = 0;
  size_t step = 0;
  int descriptor = -1, value = 0;
  OK(cuMemGetAllocationGranularity(&step, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  FAILS(INVALID_VALUE, cuMemCreate(&made, step + 1, &properties, 0));
  OK(cuMemCreate(&made, step, &properties, 0));
  OK(cuMemExportToShareableHandle(&descriptor, made, properties.requestedHandleTypes, 0));
  OK(cuMemImportFromShareableHandle(&imported, pointerTo(descriptor), properties.requestedHandleTypes));
  close(descriptor);
  OK(cuMemAddressReserve(&v, 2 * step, 0, 0, 0));
  OK(cuMemMap(v, step, 0, made, 0));
  OK(cuMemMap(v + step, step, 0, imported, 0));
  OK(cuMemRelease(made));
  OK(cuMemRelease(imported));
  OK(cuMemSetAccess(v, 2 * step, &access, 1));
  OK(cuMemsetD32(v, 4, step / 4));
  OK(affine(v, 2, 1));
  EXPECT_EQ(download(v + step - 4, 2), (Ints{4, 9}));
  OK(cuMemUnmap(v, 2 * step));
  FAILS(INVALID_VALUE, cuMemcpyDtoH(&value, v, 4));
  OK(cuMemAddressFree(v, 2 * step));
}

TEST_F(Driver, AMappingLeadsBackToItsAllocation) {
  CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED,
                                 CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                 {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  size_t step =
      READ(size_t, cuMemGetAllocationGranularity(&it, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  auto made = READ(CUmemGenericAllocationHandle, cuMemCreate(&it, step, &properties, 0)), retained = made;
  CUdeviceptr v = READ(CUdeviceptr, cuMemAddressReserve(&it, 2 * step, 0, 0, 0));
  unsigned long long flags = 0;
  auto access = [&] { return READ(unsigned long long, cuMemGetAccess(&it, &properties.location, v + 8)); };
  OK(cuMemMap(v, step, 0, made, 0));
  EXPECT_EQ(access(), CU_MEM_ACCESS_FLAGS_PROT_NONE);
  for (auto allowed : {CU_MEM_ACCESS_FLAGS_PROT_READ, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}) {
    CUmemAccessDesc grant{properties.location, allowed};
    OK(cuMemSetAccess(v, step, &grant, 1));
    EXPECT_EQ(access(), allowed);
    EXPECT_EQ(READ(unsigned, cuPointerGetAttribute(&it, CU_POINTER_ATTRIBUTE_ACCESS_FLAGS, v)), allowed);
  }
  EXPECT_EQ(READ(size_t, cuPointerGetAttribute(&it, CU_POINTER_ATTRIBUTE_RANGE_SIZE, v)), 2 * step);
  EXPECT_EQ(READ(size_t, cuPointerGetAttribute(&it, CU_POINTER_ATTRIBUTE_MAPPING_SIZE, v)), step);
  FAILS(INVALID_VALUE, cuMemGetAccess(&flags, &properties.location, v + step));
  EXPECT_EQ(READ(unsigned long long, cuMemGetAccess(&it, &properties.location, upload({0}))),
            CU_MEM_ACCESS_FLAGS_PROT_NONE);
  FAILS(INVALID_VALUE, cuMemRetainAllocationHandle(&retained, pointerTo(v + step)));
  FAILS(INVALID_VALUE, cuMemRetainAllocationHandle(&retained, pointerTo(upload({0}))));
  unsigned on = 1;
  FAILS(NOT_SUPPORTED, cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, v));
  OK(cuMemsetD32(v, 6, 1));
  OK(cuCtxSynchronize());
  OK(cuMemRelease(made));
  OK(cuMemRetainAllocationHandle(&retained, pointerTo(v + 100)));
  EXPECT_EQ(retained, made);
  OK(cuMemUnmap(v, step));
  auto seen = READ(CUmemAllocationProp, cuMemGetAllocationPropertiesFromHandle(&it, retained));
  EXPECT_EQ(std::tuple(seen.type, seen.requestedHandleTypes, seen.location.type),
            std::tuple(properties.type, properties.requestedHandleTypes, properties.location.type));
  FAILS(INVALID_VALUE, cuMemGetAllocationPropertiesFromHandle(&seen, 0));
  CUmemAccessDesc grant{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READ};
  OK(cuMemMap(v + step, step, 0, retained, 0));
  OK(cuMemSetAccess(v + step, step, &grant, 1));
  EXPECT_EQ(READ(CUdeviceptr, cuPointerGetAttribute(&it, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, v + step)),
            v);
  EXPECT_EQ(download(v + step, 1), Ints{6});
  OK(cuMemUnmap(v + step, step));
  OK(cuMemRelease(retained));
  OK(cuMemAddressFree(v, 2 * step));
}

TEST_F(Driver, PointersKnowTheirAllocation) {
  CUdeviceptr v = upload(iota(8)), other = upload({0}), pinned = addressOf(pin({0}));
  CUdeviceptr managed = READ(CUdeviceptr, cuMemAllocManaged(&it, 4, CU_MEM_ATTACH_GLOBAL));
  CUdeviceptr pooled = READ(CUdeviceptr, cuMemAllocAsync(&it, 4, stream));
  // Each is at most as wide as this.
  auto ask = [](CUdeviceptr pointer, std::vector<CUpointer_attribute> attributes) {
    std::vector<uint64_t> values(attributes.size());
    std::vector<void*> places;
    for (uint64_t& value : values) places.push_back(&value);
    OK(cuPointerGetAttributes(attributes.size(), attributes.data(), places.data(), pointer));
    return values;
  };
  using Values = std::vector<uint64_t>;
  auto describe = [&](CUdeviceptr pointer) {
    return ask(pointer, {CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                         CU_POINTER_ATTRIBUTE_HOST_POINTER, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                         CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                         CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE,
                         CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE});
  };
  uint64_t own = addressOf(context), pool = addressOf(READ(CUmemoryPool, cuDeviceGetMemPool(&it, 0)));
  EXPECT_EQ(describe(v + 5), (Values{own, CU_MEMORYTYPE_DEVICE, 0, 0, v, 32, 0, 1, 0}));
  EXPECT_EQ(describe(pinned), (Values{own, CU_MEMORYTYPE_HOST, pinned, 0, pinned, 4, 0, 0, 0}));
  EXPECT_EQ(describe(managed), (Values{own, CU_MEMORYTYPE_DEVICE, managed, 1, managed, 4, 1, 0, 0}));
  EXPECT_EQ(describe(pooled), (Values{0, CU_MEMORYTYPE_DEVICE, 0, 0, pooled, 4, 0, 0, pool}));
  EXPECT_EQ(describe(addressOf(&own)), (Values{0, 0, addressOf(&own), 0, 0, 0, 0, 0, 0}));
  EXPECT_NE(ask(v, {CU_POINTER_ATTRIBUTE_BUFFER_ID}), ask(other, {CU_POINTER_ATTRIBUTE_BUFFER_ID}));
  OK(cuMemFreeAsync(pooled, stream));
  OK(cuStreamSynchronize(stream));

  for (unsigned on : {1, 0}) {
    OK(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, v + 4));
    EXPECT_EQ(ask(v, {CU_POINTER_ATTRIBUTE_SYNC_MEMOPS}), Values{on});
    EXPECT_EQ(ask(other, {CU_POINTER_ATTRIBUTE_SYNC_MEMOPS}), Values{0});
  }
  FAILS(INVALID_VALUE, cuPointerSetAttribute(&own, CU_POINTER_ATTRIBUTE_IS_MANAGED, v));
  FAILS(INVALID_VALUE, cuPointerSetAttribute(&own, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, addressOf(&own)));
}

TEST_F(Driver, SynchronousMemoryMakesBlockingCallsWait) {
  CUdeviceptr plain = upload({0}), marked = upload({0});
  auto waits = [&](auto call) {
    OK(cuLaunchHostFunc(
        nullptr, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }, nullptr));
    OK(call());
    return cuStreamQuery(nullptr) == CUDA_SUCCESS;
  };
  unsigned on = 1;
  OK(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, marked));
  EXPECT_TRUE(waits([&] { return cuMemsetD32(marked, 1, 1); }));
  EXPECT_TRUE(waits([&] { return cuMemcpyDtoD(marked, plain, 4); }));
  EXPECT_TRUE(waits([&] { return cuMemcpyDtoD(plain, marked, 4); }));
  OK(cuCtxSetFlags(CU_CTX_SYNC_MEMOPS));
  EXPECT_TRUE(waits([&] { return cuMemsetD32(plain, 1, 1); }));
  EXPECT_EQ(READ(unsigned, cuPointerGetAttribute(&it, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, plain)), 0u);
}

TEST_F(Driver, APoolKeepsMemoryUpToItsThreshold) {
  CUmemPoolProps properties{.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                            .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemoryPool pool = READ(CUmemoryPool, cuMemPoolCreate(&it, &properties));
  CUmemoryPool usual = READ(CUmemoryPool, cuDeviceGetDefaultMemPool(&it, 0));
  auto statistic = [&](CUmemPool_attribute attribute) {
    return READ(cuuint64_t, cuMemPoolGetAttribute(pool, attribute, &it));
  };
  cuuint64_t all = UINT64_MAX, zero = 0;
  OK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &all));
  OK(cuDeviceSetMemPool(0, pool));
  OK(cuMemFreeAsync(READ(CUdeviceptr, cuMemAllocAsync(&it, 1 << 20, stream)), stream));
  OK(cuStreamSynchronize(stream));
  OK(cuMemPoolTrimTo(pool, 1 << 20));
  EXPECT_GE(statistic(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT), 1u << 20);
  OK(cuMemPoolTrimTo(pool, 0));
  EXPECT_EQ(statistic(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT), 0u);
  FAILS(INVALID_VALUE, cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &all));
  FAILS(INVALID_VALUE, cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &zero));
  OK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &zero));
  EXPECT_EQ(statistic(CU_MEMPOOL_ATTR_USED_MEM_HIGH), 0u);
  CUmemAccessDesc none{properties.location, CU_MEM_ACCESS_FLAGS_PROT_NONE};
  FAILS(INVALID_DEVICE, cuMemPoolSetAccess(pool, &none, 1));
  EXPECT_EQ(READ(CUmemAccess_flags, cuMemPoolGetAccess(&it, pool, &none.location)),
            CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  FAILS(INVALID_VALUE, cuMemPoolDestroy(usual));
  FAILS(INVALID_VALUE, cuMemPoolTrimTo(nullptr, 0));
  OK(cuMemPoolDestroy(pool));
  EXPECT_EQ(READ(CUmemoryPool, cuDeviceGetMemPool(&it, 0)), usual);
}
