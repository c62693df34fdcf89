// The copy and fill calls.
#include "runtime/copy.h"

#include <algorithm>
#include <atomic>
#include <optional>

#include "runtime/arrays.h"
#include "runtime/context.h"
#include "runtime/explain.h"

using namespace heddle::runtime;

namespace {

// The stream of an Async call. The others have none.
using Queue = std::optional<cudaStream_t>;
constexpr Queue kBlocking;

template <class Blocking, class Async, class... Arguments>
CUresult submit(Queue queue, Blocking blocking, Async async, Arguments... arguments) {
  if (queue) return forward(async, arguments..., *queue);
  if (!thisThread.ownDefaultStream) return forward(blocking, arguments...);
  CUresult result = forward(async, arguments..., CU_STREAM_PER_THREAD);
  return result == CUDA_SUCCESS ? cuStreamSynchronize(CU_STREAM_PER_THREAD) : result;
}

size_t span(size_t pitch, size_t width, size_t height) {
  return std::min(product(pitch, height - 1), SIZE_MAX - width) + width;
}

void copy2D(const Place& to, const Place& from, size_t width, size_t height, cudaMemcpyKind kind,
            Queue queue) {
  CUDA_MEMCPY3D c = describeCopy(to, from, {width, height, 1}, kind);
  if (width == 0 || height == 0) return;
  for (const Place* place : {&to, &from})
    if (!place->array && place->pitch && place->pitch < width)
      throw Failure(cudaErrorInvalidValue, "a row of {} bytes does not fit a pitch of {}", width,
                    place->pitch);
  // A single row may come without a pitch, but the driver wants one.
  CUDA_MEMCPY2D flat{
      c.srcXInBytes, c.srcY, c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, std::max(c.srcPitch, width),
      c.dstXInBytes, c.dstY, c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, std::max(c.dstPitch, width),
      width,         height};
  CUresult result = submit(queue, cuMemcpy2DUnaligned_v2, cuMemcpy2DAsync_v2, &flat);
  if (result == CUDA_SUCCESS) return;
  if (!to.array && !from.array)
    explainCopy(result, to.pointer, span(to.pitch, width, height), from.pointer,
                span(from.pitch, width, height), kind);
  Failure failure = driverFailure(result);
  for (const Place* place : {&to, &from}) {
    if (!place->array || result != CUDA_ERROR_INVALID_VALUE) continue;
    ArrayShape shape = shapeOf(place->array);
    if (place->xBytes + width > shape.rowBytes() || place->y + height > shape.rows())
      throw Failure(failure.status(),
                    "{} rows of {} bytes at ({}, {}) do not fit an array of {} rows of {} bytes", height,
                    width, place->xBytes, place->y, shape.rows(), shape.rowBytes());
  }
  throw failure;
}

// Steps through an array, or through packed memory, as one run of bytes.
class Cursor {
 public:
  explicit Cursor(const Place& start, size_t bytes) : place_(start) {
    if (!start.array) return;
    ArrayShape shape = shapeOf(start.array);
    rowBytes_ = shape.rowBytes();
    if (start.xBytes >= rowBytes_ || start.y >= shape.rows() ||
        bytes > (shape.rows() - start.y) * rowBytes_ - start.xBytes)
      throw Failure(cudaErrorInvalidValue, "{} bytes at ({}, {}) do not fit an array of {} rows of {} bytes",
                    bytes, start.xBytes, start.y, shape.rows(), rowBytes_);
  }

  size_t leftInRow() const { return place_.array ? rowBytes_ - place_.xBytes : SIZE_MAX; }
  bool takesRowsOf(size_t width) const { return !place_.array || (place_.xBytes == 0 && width == rowBytes_); }

  Place take(size_t width, size_t rows) {
    place_.pitch = width;
    Place taken = place_;
    if (place_.array) {
      size_t end = place_.xBytes + width * rows;
      place_.y += end / rowBytes_;
      place_.xBytes = end % rowBytes_;
    } else {
      place_.pointer = static_cast<const char*>(place_.pointer) + width * rows;
    }
    return taken;
  }

 private:
  Place place_;
  size_t rowBytes_ = 0;
};

// With one array, that is at most the rest of a row, some whole rows and the start of another.
void copyRun(const Place& toStart, const Place& fromStart, size_t bytes, cudaMemcpyKind kind, Queue queue) {
  Cursor to(toStart, bytes), from(fromStart, bytes);
  while (bytes) {
    size_t width = std::min({bytes, to.leftInRow(), from.leftInRow()});
    size_t rows = to.takesRowsOf(width) && from.takesRowsOf(width) ? bytes / width : 1;
    copy2D(to.take(width, rows), from.take(width, rows), width, rows, kind, queue);
    bytes -= width * rows;
  }
}

// A much-copied old example passes an array where a pointer belongs.
bool copyIfArray(const LinearCopy& copy, Queue queue) {
  bool toArray = isArray(copy.to), fromArray = isArray(copy.from);
  if (!toArray && !fromArray) return false;
  static std::atomic<bool> warned;
  if (!warned.exchange(true))
    warnNotPortable("cudaMemcpy was given a cudaArray in place of a pointer", "Heddle copies packed rows",
                    toArray ? "use cudaMemcpy2DToArray" : "use cudaMemcpy2DFromArray");
  auto place = [](const void* operand, bool array) {
    return array ? Place(static_cast<cudaArray_const_t>(operand), 0, 0) : Place(operand, 0);
  };
  copyRun(place(copy.to, toArray), place(copy.from, fromArray), copy.bytes, copy.kind, queue);
  return true;
}

bool isCapturing(cudaStream_t stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return forward(cuStreamIsCapturing, stream, &status) == CUDA_SUCCESS &&
         status == CU_STREAM_CAPTURE_STATUS_ACTIVE;
}

void copyLinear(const LinearCopy& copy, Queue queue) {
  auto [to, from, bytes, kind] = copy;
  checkKind(kind);
  if (bytes == 0 || copyIfArray(copy, queue)) return;
  // An update must keep a node's direction, and only the 2D call can state this one.
  if (kind == cudaMemcpyHostToHost && queue && isCapturing(*queue))
    return copy2D({to, bytes}, {from, bytes}, bytes, 1, kind, queue);
  CUresult result = CUDA_SUCCESS;
  switch (kind) {
    case cudaMemcpyHostToDevice:
      result = submit(queue, cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, to, from, bytes);
      break;
    case cudaMemcpyDeviceToHost:
      result = submit(queue, cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, to, from, bytes);
      break;
    case cudaMemcpyDeviceToDevice:
      result = submit(queue, cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, to, from, bytes);
      break;
    default: result = submit(queue, cuMemcpy, cuMemcpyAsync, to, from, bytes);
  }
  if (result != CUDA_SUCCESS) explainCopy(result, to, bytes, from, bytes, kind);
}

void copyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes, Queue queue) {
  CUcontext toContext = primaryContext(toDevice), fromContext = primaryContext(fromDevice);
  if (bytes == 0) return;
  if (CUresult result =
          submit(queue, cuMemcpyPeer, cuMemcpyPeerAsync, to, toContext, from, fromContext, bytes))
    explainCopy(result, to, bytes, from, bytes, cudaMemcpyDeviceToDevice);
}

bool isEmpty(cudaExtent extent) { return !extent.width || !extent.height || !extent.depth; }

CUresult copy3D(const cudaMemcpy3DParms* parameters, Queue queue) {
  CUDA_MEMCPY3D copy = describeCopy(parameters);
  return isEmpty(parameters->extent) ? CUDA_SUCCESS : submit(queue, cuMemcpy3D_v2, cuMemcpy3DAsync_v2, &copy);
}

CUresult copy3DPeer(const cudaMemcpy3DPeerParms* parameters, Queue queue) {
  const cudaMemcpy3DPeerParms& p = required(parameters, "the parameters");
  cudaMemcpy3DParms plain{p.srcArray, p.srcPos, p.srcPtr, p.dstArray,
                          p.dstPos,   p.dstPtr, p.extent, cudaMemcpyDeviceToDevice};
  auto copy = convert<CUDA_MEMCPY3D_PEER>(describeCopy(&plain));
  copy.srcContext = primaryContext(p.srcDevice);
  copy.dstContext = primaryContext(p.dstDevice);
  return isEmpty(p.extent) ? CUDA_SUCCESS : submit(queue, cuMemcpy3DPeer, cuMemcpy3DPeerAsync, &copy);
}

void fill(void* to, size_t pitch, int value, size_t width, size_t height, Queue queue) {
  if (width == 0 || height == 0) return;
  CUresult result = height == 1
                        ? submit(queue, cuMemsetD8_v2, cuMemsetD8Async, to, value, width)
                        : submit(queue, cuMemsetD2D8_v2, cuMemsetD2D8Async, to, pitch, value, width, height);
  if (result != CUDA_SUCCESS) explainFill(result, to, span(pitch, width, height));
}

void fill3D(cudaPitchedPtr to, int value, cudaExtent extent, Queue queue) {
  if (isEmpty(extent)) return;
  if (extent.depth > 1 && extent.height > to.ysize)
    throw Failure(cudaErrorInvalidValue, "{} rows do not fit slices of {}", extent.height, to.ysize);
  if (extent.depth > 1 && extent.width > to.pitch)
    throw Failure(cudaErrorInvalidValue, "a row of {} bytes does not fit a pitch of {}", extent.width,
                  to.pitch);
  if (product(product(to.pitch, to.ysize), extent.depth - 1) > PTRDIFF_MAX)
    throw Failure(cudaErrorInvalidValue, "{} slices of {} rows do not fit in memory", extent.depth, to.ysize);
  if (extent.height == to.ysize)
    return fill(to.ptr, to.pitch, value, extent.width, product(extent.height, extent.depth), queue);
  for (size_t slice = 0; slice < extent.depth; slice++)
    fill(static_cast<char*>(to.ptr) + slice * to.pitch * to.ysize, to.pitch, value, extent.width,
         extent.height, queue);
}

}  // namespace

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  return watchedEntry([&] { copyLinear({dst, src, count, kind}, kBlocking); });
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return watchedEntry([&] { copyLinear({dst, src, count, kind}, stream); });
}

cudaError_t cudaMemcpyPeer(void* dst, int dstDevice, const void* src, int srcDevice, size_t count) {
  return watchedEntry([&] { copyPeer(dst, dstDevice, src, srcDevice, count, kBlocking); });
}

cudaError_t cudaMemcpyPeerAsync(void* dst, int dstDevice, const void* src, int srcDevice, size_t count,
                                cudaStream_t stream) {
  return watchedEntry([&] { copyPeer(dst, dstDevice, src, srcDevice, count, stream); });
}

// One copy after another, which needs no new driver. A source that is only valid during the call forces a
// wait.
cudaError_t cudaMemcpyBatchAsync(void* const* dsts, const void* const* srcs, const size_t* sizes,
                                 size_t count, cudaMemcpyAttributes* attrs, size_t* attrsIdxs,
                                 size_t numAttrs, cudaStream_t stream) {
  return watchedEntry([&] {
    if (!dsts || !srcs || !sizes || !attrs || !attrsIdxs) refuseNull("one of the lists");
    for (size_t i = 0; i < count; i++) copyLinear({dsts[i], srcs[i], sizes[i], cudaMemcpyDefault}, stream);
    bool wait = std::any_of(attrs, attrs + numAttrs, [](const cudaMemcpyAttributes& attributes) {
      return attributes.srcAccessOrder == cudaMemcpySrcAccessOrderDuringApiCall;
    });
    return wait ? forward(cuStreamSynchronize, stream) : CUDA_SUCCESS;
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return watchedEntry([&] { copyLinear(toSymbol(symbol, src, count, offset, kind), kBlocking); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return watchedEntry([&] { copyLinear(toSymbol(symbol, src, count, offset, kind), stream); });
}

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return watchedEntry([&] { copyLinear(fromSymbol(dst, symbol, count, offset, kind), kBlocking); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return watchedEntry([&] { copyLinear(fromSymbol(dst, symbol, count, offset, kind), stream); });
}

cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return watchedEntry([&] { copy2D({dst, dpitch}, {src, spitch}, width, height, kind, kBlocking); });
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return watchedEntry([&] { copy2D({dst, dpitch}, {src, spitch}, width, height, kind, stream); });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                size_t spitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return watchedEntry(
      [&] { copy2D({dst, wOffset, hOffset}, {src, spitch}, width, height, kind, kBlocking); });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                     size_t spitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return watchedEntry([&] { copy2D({dst, wOffset, hOffset}, {src, spitch}, width, height, kind, stream); });
}

cudaError_t cudaMemcpy2DFromArray(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height, cudaMemcpyKind kind) {
  return watchedEntry(
      [&] { copy2D({dst, dpitch}, {src, wOffset, hOffset}, width, height, kind, kBlocking); });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                       size_t hOffset, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return watchedEntry([&] { copy2D({dst, dpitch}, {src, wOffset, hOffset}, width, height, kind, stream); });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                     cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return watchedEntry([&] {
    copy2D({dst, wOffsetDst, hOffsetDst}, {src, wOffsetSrc, hOffsetSrc}, width, height, kind, kBlocking);
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* p) {
  return watchedEntry([&] { return copy3D(p, kBlocking); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t stream) {
  return watchedEntry([&] { return copy3D(p, stream); });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* p) {
  return watchedEntry([&] { return copy3DPeer(p, kBlocking); });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* p, cudaStream_t stream) {
  return watchedEntry([&] { return copy3DPeer(p, stream); });
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src, size_t count,
                              cudaMemcpyKind kind) {
  return watchedEntry([&] { copyRun({dst, wOffset, hOffset}, {src, 0}, count, kind, kBlocking); });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src,
                                   size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return watchedEntry([&] { copyRun({dst, wOffset, hOffset}, {src, 0}, count, kind, stream); });
}

cudaError_t cudaMemcpyFromArray(void* dst, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                size_t count, cudaMemcpyKind kind) {
  return watchedEntry([&] { copyRun({dst, 0}, {src, wOffset, hOffset}, count, kind, kBlocking); });
}

cudaError_t cudaMemcpyFromArrayAsync(void* dst, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                     size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return watchedEntry([&] { copyRun({dst, 0}, {src, wOffset, hOffset}, count, kind, stream); });
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                   cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc, size_t count,
                                   cudaMemcpyKind kind) {
  return watchedEntry(
      [&] { copyRun({dst, wOffsetDst, hOffsetDst}, {src, wOffsetSrc, hOffsetSrc}, count, kind, kBlocking); });
}

cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
  return watchedEntry([&] { fill(devPtr, count, value, count, 1, kBlocking); });
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
  return watchedEntry([&] { fill(devPtr, count, value, count, 1, stream); });
}

cudaError_t cudaMemset2D(void* devPtr, size_t pitch, int value, size_t width, size_t height) {
  return watchedEntry([&] { fill(devPtr, pitch, value, width, height, kBlocking); });
}

cudaError_t cudaMemset2DAsync(void* devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return watchedEntry([&] { fill(devPtr, pitch, value, width, height, stream); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent) {
  return watchedEntry([&] { fill3D(pitchedDevPtr, value, extent, kBlocking); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return watchedEntry([&] { fill3D(pitchedDevPtr, value, extent, stream); });
}
