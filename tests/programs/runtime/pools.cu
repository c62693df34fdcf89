// Memory pools: which one allocates, who may reach it, and sharing one with another process.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>

#include "expect.h"

cudaMemLocation first = {cudaMemLocationTypeDevice, 0}, missing = {cudaMemLocationTypeDevice, 99},
                onHost = {cudaMemLocationTypeHost};
constexpr auto kPinned = cudaMemAllocationTypePinned;
constexpr auto kDescriptor = cudaMemHandleTypePosixFileDescriptor;
const char* program;

cudaMemPool_t newPool(cudaMemAllocationHandleType handles = cudaMemHandleTypeNone,
                      cudaMemLocation location = first) {
  cudaMemPoolProps properties = {kPinned, handles, location};
  cudaMemPool_t pool = nullptr;
  OK(cudaMemPoolCreate(&pool, &properties));
  return pool;
}

uint64_t used(cudaMemPool_t pool) {
  uint64_t bytes = 1;
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  return bytes;
}

void choosing() {
  cudaMemPool_t pool = newPool(), standard, seen;
  void* block;
  OK(cudaMallocFromPoolAsync(&block, 1024, pool, 0));
  EXPECT_EQ(used(pool), 1024);
  OK(cudaMallocFromPoolAsync(&block, 0, pool, 0));
  EXPECT(!block);
  FAILS(cudaMallocFromPoolAsync(&block, 8, nullptr, 0), cudaErrorInvalidValue);
  OK(cudaMemSetMemPool(&first, kPinned, pool));
  OK(cudaMallocAsync(&block, 2048, 0));
  OK(cudaMemGetDefaultMemPool(&standard, &first, kPinned));
  EXPECT(used(pool) == 3072 && used(standard) == 0);
  OK(cudaMemPoolDestroy(pool));
  OK(cudaMemGetMemPool(&seen, &first, kPinned));
  EXPECT(seen == standard);
  FAILS(cudaMemGetDefaultMemPool(&seen, &missing, kPinned), cudaErrorInvalidValue);
  FAILS(cudaMemGetMemPool(&seen, &missing, kPinned), cudaErrorInvalidValue);
  FAILS(cudaMemSetMemPool(&missing, kPinned, standard), cudaErrorInvalidValue);
  FAILS(cudaMemGetDefaultMemPool(&seen, &first, cudaMemAllocationTypeInvalid), cudaErrorInvalidValue);
  FAILS(cudaMemSetMemPool(&first, cudaMemAllocationTypeInvalid, standard), cudaErrorInvalidValue);
  FAILS(cudaMemSetMemPool(&first, kPinned, nullptr), cudaErrorInvalidValue);
}

void hostPools() {
  cudaMemPool_t standard = nullptr, seen = nullptr;
  OK(cudaMemGetDefaultMemPool(&standard, &onHost, kPinned));
  OK(cudaMemGetMemPool(&seen, &onHost, kPinned));
  EXPECT(seen == standard);
  OK(cudaMemSetMemPool(&onHost, kPinned, standard));
  FAILS(cudaMemSetMemPool(&first, kPinned, standard), cudaErrorInvalidValue);
  cudaMemPool_t pool = newPool(cudaMemHandleTypeNone, onHost);
  cudaMemAccessFlags flags;
  OK(cudaMemPoolGetAccess(&flags, pool, &first));
  EXPECT_EQ(flags, cudaMemAccessFlagsProtNone);
  cudaMemAccessDesc grant = {first, cudaMemAccessFlagsProtReadWrite};
  OK(cudaMemPoolSetAccess(pool, &grant, 1));
  OK(cudaMemPoolGetAccess(&flags, pool, &first));
  EXPECT_EQ(flags, cudaMemAccessFlagsProtReadWrite);
}

void permissions() {
  cudaMemPool_t pool = newPool();
  cudaMemAccessFlags flags;
  OK(cudaMemPoolGetAccess(&flags, pool, &first));
  EXPECT_EQ(flags, cudaMemAccessFlagsProtReadWrite);
  cudaMemAccessDesc stranger = {missing, flags};
  FAILS(cudaMemPoolSetAccess(pool, &stranger, 1), cudaErrorInvalidDevice);
}

// The other process reads this from its standard input.
struct Shared {
  int pool;
  cudaMemPoolPtrExportData pointer;
  cudaIpcEventHandle_t filled;
};

void importer() {
  Shared shared;
  EXPECT_EQ(fread(&shared, sizeof shared, 1, stdin), 1);
  cudaMemPool_t pool;
  cudaEvent_t filled;
  int* value = nullptr;
  OK(cudaMemPoolImportFromShareableHandle(&pool, (void*)(intptr_t)shared.pool, kDescriptor, 0));
  OK(cudaMemPoolImportPointer((void**)&value, pool, &shared.pointer));
  OK(cudaIpcOpenEventHandle(&filled, shared.filled));
  OK(cudaEventSynchronize(filled));
  EXPECT_EQ(fetch(value), 0x01010101);
  OK(cudaMemset(value, 2, 4));
  OK(cudaDeviceSynchronize());
  OK(cudaFree(value));
  FAILS(cudaMallocFromPoolAsync((void**)&value, 4, pool, 0), cudaErrorInvalidValue);
}

void sharing() {
  cudaMemPool_t pool = newPool(kDescriptor);
  cudaEvent_t filled, local;
  OK(cudaEventCreateWithFlags(&filled, cudaEventInterprocess | cudaEventDisableTiming));
  OK(cudaEventCreate(&local));
  int* value;
  OK(cudaMallocFromPoolAsync((void**)&value, 4, pool, 0));
  Shared shared;
  FAILS(cudaMemPoolExportToShareableHandle(&shared.pool, newPool(), kDescriptor, 0), cudaErrorInvalidValue);
  FAILS(cudaMemPoolExportPointer(&shared.pointer, deviceArray<int>(1)), cudaErrorInvalidValue);
  FAILS(cudaIpcGetEventHandle(&shared.filled, local), cudaErrorInvalidResourceHandle);
  OK(cudaMemPoolExportToShareableHandle(&shared.pool, pool, kDescriptor, 0));
  OK(cudaMemPoolExportPointer(&shared.pointer, value));
  OK(cudaIpcGetEventHandle(&shared.filled, filled));
  OK(cudaMemsetAsync(value, 1, 4));
  OK(cudaEventRecord(filled));

  shared.pool = dup(shared.pool);  // which stays open across exec
  int ends[2], status = -1;
  EXPECT(pipe(ends) == 0 && write(ends[1], &shared, sizeof shared) == sizeof shared);
  fflush(stdout);
  if (fork() == 0) {
    dup2(ends[0], STDIN_FILENO);
    _exit(execl(program, program, "import", nullptr));
  }
  wait(&status);
  EXPECT(status == 0 && fetch(value) == 0x02020202);
}

int main(int count, char** arguments) {
  program = arguments[0];
  if (count > 1) return RUN(importer), 0;
  RUN(choosing);
  RUN(hostPools);
  RUN(permissions);
  RUN(sharing);
}
