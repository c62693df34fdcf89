#include "runtime/arrays.h"
#include "runtime/copy.h"
#include "runtime/modules.h"

namespace heddle::runtime {
namespace {

CUmemorytype destinationType(cudaMemcpyKind kind) {
  checkKind(kind);
  if (kind == cudaMemcpyDefault) return CU_MEMORYTYPE_UNIFIED;
  return kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost ? CU_MEMORYTYPE_HOST
                                                                        : CU_MEMORYTYPE_DEVICE;
}

CUmemorytype sourceType(cudaMemcpyKind kind) {
  checkKind(kind);
  if (kind == cudaMemcpyDefault) return CU_MEMORYTYPE_UNIFIED;
  return kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice ? CU_MEMORYTYPE_HOST
                                                                        : CU_MEMORYTYPE_DEVICE;
}

void checkOnDevice(CUmemorytype type, const char* role) {
  if (type == CU_MEMORYTYPE_HOST)
    throw Failure(cudaErrorInvalidMemcpyDirection,
                  "the {} is on the device, but the direction puts it on the host", role);
}

CUmemorytype typeOf(const Place& place, CUmemorytype stated, cudaExtent bytes, const char* role) {
  if (place.array) {
    checkOnDevice(stated, role);
    return CU_MEMORYTYPE_ARRAY;
  }
  if (bytes.width > place.pitch && (bytes.height > 1 || bytes.depth > 1))
    throw Failure(cudaErrorInvalidPitchValue, "rows of {} bytes do not fit the {}'s pitch of {}", bytes.width,
                  role, place.pitch)
        .withHelp("widths and pitches count bytes, not elements");
  return stated;
}

Place placeOf(cudaArray_t array, const cudaPitchedPtr& memory, cudaPos position, const char* role) {
  if (!array == !memory.ptr)
    throw Failure(cudaErrorInvalidValue, "the {} must be either an array or a pointer", role)
        .withHelp("clear the parameters with = {0} before setting them");
  Place place(memory.ptr, memory.pitch);
  place.rows = memory.ysize;
  place.array = array;
  place.xBytes = product(position.x, array ? shapeOf(array).elementBytes : 1);
  place.y = position.y;
  place.z = position.z;
  return place;
}

// What a 3D copy's width counts.
size_t unitBytes(const cudaMemcpy3DParms& p) {
  size_t to = p.dstArray ? shapeOf(p.dstArray).elementBytes : 0;
  size_t from = p.srcArray ? shapeOf(p.srcArray).elementBytes : 0;
  if (to && from && to != from)
    throw Failure(cudaErrorInvalidValue, "the arrays' elements differ in size: {} and {} bytes", to, from);
  return to ? to : from ? from : 1;
}

}  // namespace

Place::Place(cudaArray_const_t array, size_t xBytes, size_t y) : array(array), xBytes(xBytes), y(y) {
  if (!array) throw Failure(cudaErrorInvalidResourceHandle, "the array is null");
}

void checkKind(cudaMemcpyKind kind) {
  if (static_cast<unsigned>(kind) > cudaMemcpyDefault)
    throw Failure(cudaErrorInvalidMemcpyDirection, "{} is not a cudaMemcpyKind", static_cast<int>(kind));
}

LinearCopy toSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  void* to = bytes ? variableRange(symbol, offset, bytes) : nullptr;
  checkOnDevice(destinationType(kind), "symbol");
  return {to, from, bytes, kind};
}

LinearCopy fromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  const void* from = bytes ? variableRange(symbol, offset, bytes) : nullptr;
  checkOnDevice(sourceType(kind), "symbol");
  return {to, from, bytes, kind};
}

CUDA_MEMCPY3D describeCopy(const Place& to, const Place& from, cudaExtent bytes, cudaMemcpyKind kind) {
  CUDA_MEMCPY3D copy{
      .srcXInBytes = from.xBytes,
      .srcY = from.y,
      .srcZ = from.z,
      .srcMemoryType = typeOf(from, sourceType(kind), bytes, "source"),
      .srcArray = convert<CUarray>(from.array),
      .srcPitch = from.pitch,
      .srcHeight = from.rows,
      .dstXInBytes = to.xBytes,
      .dstY = to.y,
      .dstZ = to.z,
      .dstMemoryType = typeOf(to, destinationType(kind), bytes, "destination"),
      .dstArray = convert<CUarray>(to.array),
      .dstPitch = to.pitch,
      .dstHeight = to.rows,
      .WidthInBytes = bytes.width,
      .Height = bytes.height,
      .Depth = bytes.depth,
  };
  if (copy.srcMemoryType == CU_MEMORYTYPE_HOST)
    copy.srcHost = from.pointer;
  else
    copy.srcDevice = convert<CUdeviceptr>(from.pointer);
  if (copy.dstMemoryType == CU_MEMORYTYPE_HOST)
    copy.dstHost = const_cast<void*>(to.pointer);
  else
    copy.dstDevice = convert<CUdeviceptr>(to.pointer);
  return copy;
}

CUDA_MEMCPY3D describeCopy(const LinearCopy& copy) {
  return describeCopy(Place(copy.to, 0), Place(copy.from, 0), {copy.bytes, 1, 1}, copy.kind);
}

CUDA_MEMCPY3D describeCopy(const cudaMemcpy3DParms* parameters) {
  const cudaMemcpy3DParms& p = required(parameters, "the parameters");
  return describeCopy(placeOf(p.dstArray, p.dstPtr, p.dstPos, "destination"),
                      placeOf(p.srcArray, p.srcPtr, p.srcPos, "source"),
                      {product(p.extent.width, unitBytes(p)), p.extent.height, p.extent.depth}, p.kind);
}

cudaMemcpy3DParms parametersOf(const CUDA_MEMCPY3D& copy) {
  cudaMemcpy3DParms p{};
  bool fromHost = copy.srcMemoryType == CU_MEMORYTYPE_HOST, toHost = copy.dstMemoryType == CU_MEMORYTYPE_HOST;
  if (copy.srcMemoryType == CU_MEMORYTYPE_ARRAY)
    p.srcArray = convert<cudaArray_t>(copy.srcArray);
  else
    p.srcPtr = {fromHost ? const_cast<void*>(copy.srcHost) : convert<void*>(copy.srcDevice), copy.srcPitch, 0,
                copy.srcHeight};
  if (copy.dstMemoryType == CU_MEMORYTYPE_ARRAY)
    p.dstArray = convert<cudaArray_t>(copy.dstArray);
  else
    p.dstPtr = {toHost ? copy.dstHost : convert<void*>(copy.dstDevice), copy.dstPitch, 0, copy.dstHeight};

  size_t unit = unitBytes(p);
  p.srcPos = {copy.srcXInBytes / (p.srcArray ? unit : 1), copy.srcY, copy.srcZ};
  p.dstPos = {copy.dstXInBytes / (p.dstArray ? unit : 1), copy.dstY, copy.dstZ};
  p.extent = {copy.WidthInBytes / unit, copy.Height, copy.Depth};
  if (copy.srcMemoryType == CU_MEMORYTYPE_UNIFIED || copy.dstMemoryType == CU_MEMORYTYPE_UNIFIED)
    p.kind = cudaMemcpyDefault;
  else if (fromHost)
    p.kind = toHost ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
  else
    p.kind = toHost ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
  return p;
}

}  // namespace heddle::runtime
