#include "cpu/device/transfer.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "cpu/device/allocation.h"
#include "cpu/device/array.h"
#include "support/rounding.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace heddle::cpu {
namespace {

// Large transfers are split at huge pages' size, so that threads seldom fault on the same page.
constexpr size_t kSmallPartBytes = 256 << 10;
constexpr size_t kLargeBytes = 16 << 20;

size_t partBytes(const Extent& extent) {
  return extent.bytes() < kLargeBytes ? kSmallPartBytes : kHugePageBytes;
}

constexpr size_t kMostHostBytes = size_t{1} << 47;

// Above these, a pageable source is not worth copying twice: alone, and with all that are queued.
constexpr size_t kMostStagedAtOnce = 4 << 20, kMostStaged = 64 << 20;
std::atomic<size_t> stagedBytes;

constexpr const char* kDestination = "destination";

// One side of a CUDA_MEMCPY3D.
struct Place {
  const char* role;
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  CUarray array;
  size_t x, y, z, pitch, height;
};

size_t multiplyAdd(size_t a, size_t b, size_t c) {
  size_t result;
  requireValue(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result),
               "the extent does not fit in memory");
  return result;
}

bool fits(size_t offset, size_t length, size_t whole) { return offset <= whole && length <= whole - offset; }

Copy::Side locateInArray(const Place& place, const Extent& extent) {
  requireValue(place.array, "the {} array is null", place.role);
  auto array = resolve<Array>(place.array);
  const TextureLevel& level = array->level();
  requireValue(fits(place.x, extent.rowBytes, level.rowBytes) && fits(place.y, extent.rows, level.height) &&
                   fits(place.z, extent.slices, level.depth),
               "{} bytes by {} by {} at ({}, {}, {}) do not fit the {} array of {} bytes by {} by {}",
               extent.rowBytes, extent.rows, extent.slices, place.x, place.y, place.z, place.role,
               level.rowBytes, level.height, level.depth);
  return {Copy::Side::Memory::Device,
          level.data + place.x + place.y * level.rowBytes + place.z * level.sliceBytes, level.rowBytes,
          level.sliceBytes, array};
}

Copy::Side locate(const Place& place, const Extent& extent) {
  if (place.type == CU_MEMORYTYPE_ARRAY) return locateInArray(place, extent);
  requireValue(place.type >= CU_MEMORYTYPE_HOST && place.type <= CU_MEMORYTYPE_UNIFIED,
               "the {}'s memory type is not valid", place.role);
  size_t pitch = place.pitch ? place.pitch : place.x + extent.rowBytes;
  size_t height = place.height ? place.height : place.y + extent.rows;
  requireValue(fits(place.x, extent.rowBytes, pitch), "rows of {} bytes do not fit the {}'s pitch of {}",
               place.x + extent.rowBytes, place.role, pitch);
  requireValue(extent.slices == 1 || fits(place.y, extent.rows, height),
               "{} rows do not fit the {}'s height of {}", place.y + extent.rows, place.role, height);

  Copy::Side side{.rowPitch = pitch, .slicePitch = multiplyAdd(pitch, height, 0)};
  CUdeviceptr base = place.type == CU_MEMORYTYPE_HOST ? addressOf(place.host) : place.device;
  CUdeviceptr start =
      multiplyAdd(place.z, side.slicePitch, multiplyAdd(place.y, pitch, multiplyAdd(place.x, 1, base)));
  size_t span =
      multiplyAdd(extent.slices - 1, side.slicePitch, multiplyAdd(extent.rows - 1, pitch, extent.rowBytes));
  side.start = bytesAt(start);

  bool ordinary = !findAllocation(start) && !isInArena(side.start);
  if (ordinary && base != 0 && place.type != CU_MEMORYTYPE_DEVICE) {
    requireValue(span <= kMostHostBytes, "the {} spans {} bytes, more than a process can have", place.role,
                 span);
    return side;
  }
  // A graph may replay the copy after the program has freed the memory.
  const Allocation& allocation =
      allocationHolding(base ? start : 0, span, place.role, place.role == kDestination);
  side.keeper = allocation.buffer;
  side.syncMemops = allocation.syncMemops;
  side.memory =
      allocation.onHost() || allocation.managed ? Copy::Side::Memory::Host : Copy::Side::Memory::Device;
  return side;
}

// For transfers too large for the caches: each part alone is too small for libc to avoid reading the
// destination.
void copyPastCaches(std::byte* to, const std::byte* from, size_t bytes) {
#ifdef __SSE2__
  constexpr size_t kLine = 64;
  size_t done = std::min<size_t>(bytes, -addressOf(to) % kLine);
  std::memcpy(to, from, done);
  for (; done + kLine <= bytes; done += kLine)
    for (size_t i = done; i < done + kLine; i += sizeof(__m128i))
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + i),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i)));
  _mm_sfence();
  std::memcpy(to + done, from + done, bytes - done);
#else
  std::memcpy(to, from, bytes);
#endif
}

}  // namespace

size_t Extent::parts() const { return ceilDivide(bytes(), partBytes(*this)); }

template <class Visit>
void Extent::forEachPiece(size_t part, Visit visit) const {
  size_t position = part * partBytes(*this), end = std::min(bytes(), position + partBytes(*this));
  size_t offset = position % rowBytes, row = position / rowBytes % rows, slice = position / rowBytes / rows;
  while (position < end) {
    size_t length = std::min(rowBytes - offset, end - position);
    visit(offset, row, slice, length);
    position += length;
    offset = 0;
    if (++row == rows) row = 0, ++slice;
  }
}

Copy::Copy(const CUDA_MEMCPY3D& description)
    : description_(description), extent_{description.WidthInBytes, description.Height, description.Depth} {
  if (multiplyAdd(multiplyAdd(extent_.rowBytes, extent_.rows, 0), extent_.slices, 0) == 0) return;
  const CUDA_MEMCPY3D& d = description;
  to_ = locate({kDestination, d.dstMemoryType, d.dstHost, d.dstDevice, d.dstArray, d.dstXInBytes, d.dstY,
                d.dstZ, d.dstPitch, d.dstHeight},
               extent_);
  from_ = locate({"source", d.srcMemoryType, d.srcHost, d.srcDevice, d.srcArray, d.srcXInBytes, d.srcY,
                  d.srcZ, d.srcPitch, d.srcHeight},
                 extent_);
}

void Copy::perform(size_t part) const {
  bool large = bytes() >= kLargeBytes && extent_.rowBytes >= 4096;
  extent_.forEachPiece(part, [&](size_t offset, size_t row, size_t slice, size_t length) {
    auto in = [&](const Side& side) {
      return side.start + offset + row * side.rowPitch + slice * side.slicePitch;
    };
    if (large)
      copyPastCaches(in(to_), in(from_), length);
    else
      std::memmove(in(to_), in(from_), length);
  });
}

bool Copy::stageSource() {
  if (bytes() > kMostStagedAtOnce || stagedBytes > kMostStaged) return false;
  std::shared_ptr<std::byte> buffer(new std::byte[bytes()], [length = bytes()](const std::byte* staged) {
    delete[] staged;
    stagedBytes -= length;
  });
  stagedBytes += bytes();
  Copy staging = *this;
  staging.to_ = {Side::Memory::Host, buffer.get(), extent_.rowBytes, extent_.rowBytes * extent_.rows, buffer};
  for (size_t part = 0; part < parts(); ++part) staging.perform(part);
  from_ = staging.to_;
  return true;
}

Fill::Fill(const CUDA_MEMSET_NODE_PARAMS& description) : description_(description) {
  auto [to, pitch, value, elementBytes, width, height] = description;
  requireValue(elementBytes == 1 || elementBytes == 2 || elementBytes == 4,
               "elements have 1, 2 or 4 bytes, not {}", elementBytes);
  extent_ = {multiplyAdd(width, elementBytes, 0), height, 1};
  if (width == 0 || height == 0) return;
  requireValue(to % elementBytes == 0 && (height == 1 || pitch % elementBytes == 0),
               "the destination is not aligned to its elements of {} bytes", elementBytes);
  requireValue(height == 1 || pitch >= extent_.rowBytes, "rows of {} bytes do not fit the pitch of {}",
               extent_.rowBytes, pitch);
  const Allocation& allocation =
      allocationHolding(to, multiplyAdd(height - 1, pitch, extent_.rowBytes), kDestination, true);
  keeper_ = allocation.buffer;
  isSynchronous_ = allocation.onHost() || allocation.managed || allocation.syncMemops;
}

void Fill::perform(size_t part) const {
  unsigned elementBytes = description_.elementSize, value = description_.value;
  uint32_t word = elementBytes == 4   ? value
                  : elementBytes == 2 ? (value & 0xffff) * 0x10001
                                      : (value & 0xff) * 0x1010101;
  extent_.forEachPiece(part, [&](size_t offset, size_t row, size_t, size_t length) {
    std::byte* to = bytesAt(description_.dst) + offset + row * description_.pitch;
    if (word == (word & 0xff) * 0x1010101)
      std::memset(to, static_cast<uint8_t>(word), length);
    else if (elementBytes == 2)
      std::fill_n(reinterpret_cast<uint16_t*>(to), length / 2, word);
    else
      std::fill_n(reinterpret_cast<uint32_t*>(to), length / 4, word);
  });
}

}  // namespace heddle::cpu
