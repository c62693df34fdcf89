#include <bit>

#include "cpu/api/entry.h"
#include "cpu/device/kernel_output.h"
#include "cpu/device/stream.h"

using namespace heddle;
using namespace heddle::cpu;

namespace {

using Memory = Copy::Side::Memory;
// A batch may promise that a source stays as it is until its turn comes, or warn that it does not outlast the
// call.
enum class Call { Blocking, Async, LastingSource, FleetingSource };

// Below this, work for an idle stream costs less to do than to queue.
constexpr size_t kInlineBytes = 32 << 10;

template <class Transfer>
bool performInline(Stream& stream, const Transfer& transfer) {
  if (observer || stream.capture || transfer.bytes() > kInlineBytes || !stream.idle()) return false;
  stream.context->throwIfFailed();
  if (transfer.bytes() > 0) transfer.perform(0);
  return true;
}

bool hasSyncMemops(const Stream& stream) { return stream.context->flags & CU_CTX_SYNC_MEMOPS; }

// The host may use pageable memory as soon as any call returns, and other memory after a blocking one.
void queueCopy(const CUDA_MEMCPY3D& description, Call call, CUstream handle = nullptr) {
  auto stream = Stream::named(handle);
  Copy copy(description);
  Memory to = copy.to().memory, from = copy.from().memory;
  bool synchronous = to != Memory::Device || from != Memory::Device || copy.to().syncMemops ||
                     copy.from().syncMemops || hasSyncMemops(*stream);
  bool waits = to == Memory::Pageable || (call == Call::Blocking && synchronous);
  if (call == Call::Blocking) stream->forbidCapture("a blocking copy");
  if (performInline(*stream, copy)) return waits ? flushKernelOutput() : void();
  if (stream->capture) return stream->enqueue(std::move(copy));

  bool fleeting = from == Memory::Pageable ? call != Call::LastingSource : call == Call::FleetingSource;
  bool borrows = !waits && fleeting && (from != Memory::Pageable || stream->idle() || !copy.stageSource());
  stream->enqueue(std::move(copy));
  if (borrows) await(TaskPtr(stream->last()));
  if (waits || borrows) synchronizeWith(waits ? stream->last() : nullptr, *stream->context);
}

void queueFill(const CUDA_MEMSET_NODE_PARAMS& description, Call call, CUstream handle = nullptr) {
  auto stream = Stream::named(handle);
  Fill fill(description);
  if (call == Call::Blocking) stream->forbidCapture("a blocking fill");
  if (performInline(*stream, fill)) return;
  stream->enqueue(fill);
  if (call == Call::Blocking && (fill.isSynchronous() || hasSyncMemops(*stream)))
    synchronizeWith(stream->last(), *stream->context);
}

// One end of a copy in one dimension.
struct End {
  CUmemorytype type;
  void* host = nullptr;
  CUdeviceptr device = 0;
  CUarray array = nullptr;
  size_t offset = 0;
};

End host(const void* pointer) { return {CU_MEMORYTYPE_HOST, const_cast<void*>(pointer)}; }
End device(CUdeviceptr pointer) { return {CU_MEMORYTYPE_DEVICE, nullptr, pointer}; }
End unified(CUdeviceptr pointer) { return {CU_MEMORYTYPE_UNIFIED, nullptr, pointer}; }
End array(CUarray handle, size_t offset) { return {CU_MEMORYTYPE_ARRAY, nullptr, 0, handle, offset}; }

End peer(CUdeviceptr pointer, CUcontext context) {
  if (context) Context::current(context);
  return device(pointer);
}

CUDA_MEMCPY3D describe(const End& to, const End& from, size_t bytes) {
  return {.srcXInBytes = from.offset,
          .srcMemoryType = from.type,
          .srcHost = from.host,
          .srcDevice = from.device,
          .srcArray = from.array,
          .dstXInBytes = to.offset,
          .dstMemoryType = to.type,
          .dstHost = to.host,
          .dstDevice = to.device,
          .dstArray = to.array,
          .WidthInBytes = bytes,
          .Height = 1,
          .Depth = 1};
}

CUDA_MEMCPY3D describe(const CUDA_MEMCPY2D& flat) {
  CUDA_MEMCPY3D solid = describe(
      {flat.dstMemoryType, flat.dstHost, flat.dstDevice, flat.dstArray, flat.dstXInBytes},
      {flat.srcMemoryType, const_cast<void*>(flat.srcHost), flat.srcDevice, flat.srcArray, flat.srcXInBytes},
      flat.WidthInBytes);
  solid.srcY = flat.srcY;
  solid.srcPitch = flat.srcPitch;
  solid.dstY = flat.dstY;
  solid.dstPitch = flat.dstPitch;
  solid.Height = flat.Height;
  return solid;
}

// The two differ only in having contexts where the other has reserved fields.
CUDA_MEMCPY3D describe(const CUDA_MEMCPY3D_PEER& between) {
  auto solid = std::bit_cast<CUDA_MEMCPY3D>(between);
  solid.reserved0 = solid.reserved1 = nullptr;
  return solid;
}

// A blocking copy between devices is ordered with the work of both.
void copyBetweenPeers(const CUDA_MEMCPY3D& description, CUcontext to, CUcontext from) {
  for (CUcontext context : {to, from})
    if (context) Context::current(context).synchronize();
  queueCopy(description, Call::Blocking);
  Stream::named(nullptr)->synchronize();
}

// Each of a batch's attributes holds from its start to the next one's.
std::vector<Call> callsOfBatch(size_t count, std::span<const CUmemcpyAttributes> attributes,
                               std::span<const size_t> starts) {
  requireValue(!starts.empty() && starts.front() == 0 && starts.back() < count &&
                   std::ranges::adjacent_find(starts, std::greater_equal()) == starts.end(),
               "the attributes' indices must rise from zero, and stay below the batch's size of {}", count);
  std::vector<Call> calls;
  for (size_t i = 0; i < starts.size(); ++i) {
    CUmemcpySrcAccessOrder order = attributes[i].srcAccessOrder;
    requireValue(order >= CU_MEMCPY_SRC_ACCESS_ORDER_STREAM && order <= CU_MEMCPY_SRC_ACCESS_ORDER_ANY,
                 "{} is not a valid order of access", static_cast<int>(order));
    calls.resize(
        i + 1 < starts.size() ? starts[i + 1] : count,
        order == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL ? Call::FleetingSource : Call::LastingSource);
  }
  return calls;
}

}  // namespace

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return entry([&] { queueCopy(describe(unified(to), unified(from), bytes), Call::Blocking); });
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext fromContext,
                      size_t bytes) {
  return entry([&] { copyBetweenPeers(describe(device(to), device(from), bytes), toContext, fromContext); });
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void* from, size_t bytes) {
  return entry([&] { queueCopy(describe(device(to), host(from), bytes), Call::Blocking); });
}

CUresult cuMemcpyDtoH_v2(void* to, CUdeviceptr from, size_t bytes) {
  return entry([&] { queueCopy(describe(host(to), device(from), bytes), Call::Blocking); });
}

CUresult cuMemcpyDtoD_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return entry([&] { queueCopy(describe(device(to), device(from), bytes), Call::Blocking); });
}

CUresult cuMemcpyDtoA_v2(CUarray to, size_t toOffset, CUdeviceptr from, size_t bytes) {
  return entry([&] { queueCopy(describe(array(to, toOffset), device(from), bytes), Call::Blocking); });
}

CUresult cuMemcpyAtoD_v2(CUdeviceptr to, CUarray from, size_t fromOffset, size_t bytes) {
  return entry([&] { queueCopy(describe(device(to), array(from, fromOffset), bytes), Call::Blocking); });
}

CUresult cuMemcpyHtoA_v2(CUarray to, size_t toOffset, const void* from, size_t bytes) {
  return entry([&] { queueCopy(describe(array(to, toOffset), host(from), bytes), Call::Blocking); });
}

CUresult cuMemcpyAtoH_v2(void* to, CUarray from, size_t fromOffset, size_t bytes) {
  return entry([&] { queueCopy(describe(host(to), array(from, fromOffset), bytes), Call::Blocking); });
}

CUresult cuMemcpyAtoA_v2(CUarray to, size_t toOffset, CUarray from, size_t fromOffset, size_t bytes) {
  return entry(
      [&] { queueCopy(describe(array(to, toOffset), array(from, fromOffset), bytes), Call::Blocking); });
}

CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D* copy) {
  return entry([&] { queueCopy(describe(at(copy)), Call::Blocking); });
}

CUresult cuMemcpy2DUnaligned_v2(const CUDA_MEMCPY2D* copy) { return cuMemcpy2D_v2(copy); }

CUresult cuMemcpy3D_v2(const CUDA_MEMCPY3D* copy) {
  return entry([&] { queueCopy(at(copy), Call::Blocking); });
}

CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER* copy) {
  return entry([&] {
    CUDA_MEMCPY3D description = describe(at(copy));
    copyBetweenPeers(description, copy->dstContext, copy->srcContext);
  });
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return entry([&] { queueCopy(describe(unified(to), unified(from), bytes), Call::Async, stream); });
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext fromContext,
                           size_t bytes, CUstream stream) {
  return entry(
      [&] { queueCopy(describe(peer(to, toContext), peer(from, fromContext), bytes), Call::Async, stream); });
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return entry([&] { queueCopy(describe(device(to), host(from), bytes), Call::Async, stream); });
}

CUresult cuMemcpyDtoHAsync_v2(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return entry([&] { queueCopy(describe(host(to), device(from), bytes), Call::Async, stream); });
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return entry([&] { queueCopy(describe(device(to), device(from), bytes), Call::Async, stream); });
}

CUresult cuMemcpyHtoAAsync_v2(CUarray to, size_t toOffset, const void* from, size_t bytes, CUstream stream) {
  return entry([&] { queueCopy(describe(array(to, toOffset), host(from), bytes), Call::Async, stream); });
}

CUresult cuMemcpyAtoHAsync_v2(void* to, CUarray from, size_t fromOffset, size_t bytes, CUstream stream) {
  return entry([&] { queueCopy(describe(host(to), array(from, fromOffset), bytes), Call::Async, stream); });
}

CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return entry([&] { queueCopy(describe(at(copy)), Call::Async, stream); });
}

CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D* copy, CUstream stream) {
  return entry([&] { queueCopy(at(copy), Call::Async, stream); });
}

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER* copy, CUstream stream) {
  return entry([&] { queueCopy(describe(at(copy)), Call::Async, stream); });
}

CUresult cuMemcpyBatchAsync_v2(CUdeviceptr* to, CUdeviceptr* from, size_t* bytes, size_t count,
                               CUmemcpyAttributes* attributes, size_t* attributeStarts, size_t attributeCount,
                               CUstream stream) {
  return entry([&] {
    auto queue = Stream::named(stream);
    requireValue(!queue->isLegacy(), "a batch cannot go in the legacy default stream");
    require(!queue->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "a batch cannot be captured");
    auto calls =
        callsOfBatch(count, listAt(attributes, attributeCount), listAt(attributeStarts, attributeCount));
    for (size_t i = 0; i < count; ++i) {
      requireValue((&at(bytes))[i] > 0, "copy {} of the batch is empty", i);
      queueCopy(describe(unified((&at(to))[i]), unified((&at(from))[i]), bytes[i]), calls[i], stream);
    }
  });
}

CUresult cuMemsetD8_v2(CUdeviceptr to, unsigned char value, size_t count) {
  return cuMemsetD2D8_v2(to, 0, value, count, 1);
}

CUresult cuMemsetD16_v2(CUdeviceptr to, unsigned short value, size_t count) {
  return cuMemsetD2D16_v2(to, 0, value, count, 1);
}

CUresult cuMemsetD32_v2(CUdeviceptr to, unsigned int value, size_t count) {
  return cuMemsetD2D32_v2(to, 0, value, count, 1);
}

CUresult cuMemsetD2D8_v2(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height) {
  return entry([&] { queueFill({to, pitch, value, sizeof value, width, height}, Call::Blocking); });
}

CUresult cuMemsetD2D16_v2(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height) {
  return entry([&] { queueFill({to, pitch, value, sizeof value, width, height}, Call::Blocking); });
}

CUresult cuMemsetD2D32_v2(CUdeviceptr to, size_t pitch, unsigned int value, size_t width, size_t height) {
  return entry([&] { queueFill({to, pitch, value, sizeof value, width, height}, Call::Blocking); });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  return cuMemsetD2D8Async(to, 0, value, count, 1, stream);
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
  return cuMemsetD2D16Async(to, 0, value, count, 1, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned int value, size_t count, CUstream stream) {
  return cuMemsetD2D32Async(to, 0, value, count, 1, stream);
}

CUresult cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height,
                           CUstream stream) {
  return entry([&] { queueFill({to, pitch, value, sizeof value, width, height}, Call::Async, stream); });
}

CUresult cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height,
                            CUstream stream) {
  return entry([&] { queueFill({to, pitch, value, sizeof value, width, height}, Call::Async, stream); });
}

CUresult cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned int value, size_t width, size_t height,
                            CUstream stream) {
  return entry([&] { queueFill({to, pitch, value, sizeof value, width, height}, Call::Async, stream); });
}
