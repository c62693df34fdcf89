// The tensor memory accelerator. A copy is done at once, which is one of the timings that its waits allow.
#include <algorithm>
#include <atomic>
#include <cmath>

#include "cpu/abi/tensor_map.h"
#include "cpu/exec/cluster.h"
#include "cpu/exec/faults.h"
#include "cpu/exec/lanes.h"
#include "cpu/exec/runtime_functions.h"
#include "support/rounding.h"

namespace heddle::cpu {
namespace {

using Operation = BulkCopy::Operation;

// Swizzling and alignment both work in pieces of this size.
constexpr uint32_t kPiece = 16;

// Reductions.

// Rounds to nearest, keeping the bits from `last` up.
uint32_t roundFloatBits(float value, uint32_t last) {
  auto bits = std::bit_cast<uint32_t>(value);
  if (std::isnan(value)) return 0x7fffffff & -last;
  return (bits + last / 2 - !(bits & last)) & -last;
}

float flushed(float value) {
  return std::isnormal(value) || !std::isfinite(value) ? value : std::copysign(0.0f, value);
}

template <class Real>
Real combineReals(Operation operation, Real old, Real value) {
  if (operation == Operation::Add) return old + value;
  if (old == value) return std::signbit(old) == (operation == Operation::Min) ? old : value;
  return operation == Operation::Min ? std::fmin(old, value) : std::fmax(old, value);
}

template <class Integer>
Integer combineIntegers(Operation operation, Integer old, Integer value) {
  switch (operation) {
    case Operation::Add: return static_cast<std::make_unsigned_t<Integer>>(old) + value;
    case Operation::Min: return std::min(old, value);
    case Operation::Max: return std::max(old, value);
    case Operation::Increment: return old >= value ? 0 : old + 1;
    case Operation::Decrement: return old == 0 || old > value ? value : old - 1;
    case Operation::And: return old & value;
    case Operation::Or: return old | value;
    default: return old ^ value;
  }
}

// Atomically, since other cores may be reducing into the same tile.
template <class Bits, class Combine>
void updateEach(std::byte* to, const std::byte* from, uint32_t bytes, Combine combine) {
  for (uint32_t at = 0; at < bytes; at += sizeof(Bits)) {
    Bits value;
    std::memcpy(&value, from + at, sizeof value);
    std::atomic_ref cell(*reinterpret_cast<Bits*>(to + at));
    for (Bits old = cell.load(std::memory_order_relaxed);
         !cell.compare_exchange_weak(old, combine(old, value));) {
    }
  }
}

void transfer(Operation operation, TensorElement element, std::byte* to, const std::byte* from,
              uint32_t bytes) {
  if (operation == Operation::Copy) return void(std::memmove(to, from, bytes));
  auto integers = [&](auto old, auto value) { return combineIntegers(operation, old, value); };
  auto reals = [&](auto old, auto value) { return combineReals(operation, old, value); };
  switch (element) {
    case TensorElement::U8: return updateEach<uint8_t>(to, from, bytes, integers);
    case TensorElement::U16: return updateEach<uint16_t>(to, from, bytes, integers);
    case TensorElement::U32: return updateEach<uint32_t>(to, from, bytes, integers);
    case TensorElement::S32: return updateEach<int32_t>(to, from, bytes, integers);
    case TensorElement::U64: return updateEach<uint64_t>(to, from, bytes, integers);
    case TensorElement::S64: return updateEach<int64_t>(to, from, bytes, integers);
    case TensorElement::F64: return updateEach<double>(to, from, bytes, reals);
    case TensorElement::F16:
      return updateEach<uint16_t>(to, from, bytes, [&](uint16_t old, uint16_t value) -> uint16_t {
        float result =
            combineReals<float>(operation, std::bit_cast<_Float16>(old), std::bit_cast<_Float16>(value));
        return std::isnan(result) ? 0x7fff : std::bit_cast<uint16_t>(static_cast<_Float16>(result));
      });
    case TensorElement::BF16:
      return updateEach<uint16_t>(to, from, bytes, [&](uint32_t old, uint32_t value) -> uint16_t {
        return roundFloatBits(reals(std::bit_cast<float>(old << 16), std::bit_cast<float>(value << 16)),
                              1 << 16) >>
               16;
      });
    default:
      bool flushes = element == TensorElement::F32Ftz || element == TensorElement::TF32Ftz;
      return updateEach<float>(to, from, bytes, [&](float old, float value) {
        float result = flushes ? flushed(reals(flushed(old), flushed(value))) : reals(old, value);
        return std::isnan(result) ? std::bit_cast<float>(0x7fffffff) : result;
      });
  }
}

// One lane's instruction.
class Request {
 public:
  enum Word { Destination = 0, Source = 2, Barrier = 4, Blocks = 6, Rest };

  // `code` is the return address into the kernel.
  Request(const Exchange& exchange, unsigned lane, uint32_t variant, const void* code)
      : block(Block::of(exchange.block)),
        copy(std::bit_cast<BulkCopy>(variant)),
        exchange_(exchange),
        lane_(lane),
        code_(code) {}

  uint32_t word(unsigned index) const { return exchange_.words[index][lane_]; }
  std::byte* address(Word index) const { return loadWide<std::byte*>(exchange_, index, lane_); }

  void require(bool condition, Fault::Kind kind, const char* problem) const {
    if (!condition) failOperand((&exchange_ - block.exchanges) * kWarpSize + lane_, kind, problem, code_);
  }

  void requireInShared(const std::byte* start, uint64_t bytes) const {
    int64_t offset = start - block.cluster().block(0).shared;
    uint64_t end = block.launch().code->plan.sharedBytes + block.dynamicSharedBytes;
    require(offset >= 0 && offset / kSharedWindowBytes < block.cluster().size() &&
                offset % kSharedWindowBytes + bytes <= roundUp(end, 128),
            Fault::Kind::IllegalAddress, "made a bulk copy that reaches outside its shared memory");
  }

  // Calls `write` with each destination in shared memory, and tells the mbarrier that goes with it.
  template <class Write>
  void deliver(uint32_t bytes, Write write) const {
    auto deliverTo = [&](std::byte* to, std::byte* object) {
      write(to);
      block.cluster().update(*reinterpret_cast<BarrierObject*>(object), BarrierObjectOperation::Complete,
                             bytes);
    };
    if (!copy.multicast) return deliverTo(address(Destination), address(Barrier));
    require(word(Blocks) >> block.cluster().size() == 0, Fault::Kind::IllegalInstruction,
            "multicast to a block that its cluster does not have");
    forEachLane(word(Blocks), [&](unsigned rank) {
      auto same = [&](Word index) {
        return block.cluster().block(rank).shared +
               ((address(index) - block.shared) & (kSharedWindowBytes - 1));
      };
      deliverTo(same(Destination), same(Barrier));
    });
  }

  Block& block;
  const BulkCopy copy;

 private:
  const Exchange& exchange_;
  unsigned lane_;
  const void* code_;
};

void copyRange(const Request& request) {
  std::byte *to = request.address(Request::Destination), *from = request.address(Request::Source);
  uint32_t bytes = request.word(Request::Rest);
  request.require((reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | bytes) % kPiece == 0,
                  Fault::Kind::MisalignedAddress,
                  "made a bulk copy whose addresses and size are not all multiples of 16");
  request.requireInShared(request.copy.toShared ? to : from, bytes);
  auto write = [&](std::byte* target) {
    transfer(request.copy.operation, request.copy.element, target, from, bytes);
  };
  request.copy.toShared ? request.deliver(bytes, write) : write(to);
}

// A box of a tensor. Its rows run along dimension zero, and follow one another in shared memory.
class TensorCopy {
 public:
  explicit TensorCopy(const Request& request) : request_(request) {
    std::memcpy(&map_, request.address(request.copy.toShared ? Request::Source : Request::Destination),
                sizeof map_);
    for (unsigned axis = 0; axis < request.copy.rank; ++axis)
      start_[axis] = static_cast<int32_t>(request.word(Request::Rest + axis));
    checkMap();
    // An interleaved layout counts whole groups of channels, and its box is one such group deep.
    int64_t unit = map_.interleave ? 8 << map_.interleave : bytesOf(map_.element);
    if (map_.interleave) map_.box[map_.rank - 2] = 1;
    rowBytes_ = map_.box[0] * unit;
    pitch_ = map_.swizzle && !map_.interleave ? kPiece << map_.swizzle : rowBytes_;
    rows_ = map_.im2col ? map_.box[1] : 1;
    for (unsigned axis = 1; axis < map_.rank && !map_.im2col; ++axis)
      rows_ *= ceilDivide<unsigned>(map_.box[axis], map_.steps[axis]);
    rowStart_ = start_[0] * unit;
    inside_ = std::clamp<int64_t>(-rowStart_, 0, rowBytes_);
    insideEnd_ =
        std::clamp<int64_t>(static_cast<int64_t>(map_.extents[0]) * unit - rowStart_, inside_, rowBytes_);
    checkPlace();
  }

  void run() const {
    if (request_.copy.toShared)
      return request_.deliver(rows_ * rowBytes_, [&](std::byte* box) { load(box); });
    forEachPiece(request_.address(Request::Source),
                 [&](std::byte* shared, std::byte* global, uint32_t bytes) {
                   // As on a GPU, a row that ends inside a piece is overrun.
                   if (bytes) transfer(request_.copy.operation, map_.element, global, shared, kPiece);
                 });
  }

 private:
  using Position = std::array<int64_t, TensorMap::kMaxRank>;

  void checkMap() const {
    constexpr auto kIllegal = Fault::Kind::IllegalInstruction;
    request_.require(map_.signature == TensorMap::kSignature, kIllegal,
                     "used a tensor map that cuTensorMapEncodeTiled or its kin did not make");
    request_.require(map_.rank == request_.copy.rank, kIllegal,
                     "made a tensor copy whose dimensions are not as many as its map's");
    request_.require(map_.im2col == (request_.copy.im2col != 0), kIllegal,
                     "made a tensor copy in another mode (tile or im2col) than its map's");
    request_.require(!map_.interleave || (!map_.im2col && map_.steps[0] == 1), kIllegal,
                     "used an interleaved tensor map with im2col or an element stride, which the CPU device "
                     "does not support");
    request_.require(!map_.interleave || map_.rank >= 3, kIllegal,
                     "used an interleaved tensor map of fewer than three dimensions");
    const std::byte* map = request_.address(request_.copy.toShared ? Request::Source : Request::Destination);
    const Block& block = request_.block;
    request_.require(
        static_cast<uint64_t>(map - block.local) >= block.localBytes * block.launch().block.count(),
        Fault::Kind::IllegalAddress,
        "used a tensor map in local memory; a parameter must be `const __grid_constant__`");
  }

  void checkPlace() const {
    constexpr auto kIllegal = Fault::Kind::IllegalInstruction;
    const std::byte* box = request_.address(request_.copy.toShared ? Request::Destination : Request::Source);
    request_.require((box - request_.block.shared) % 128 == 0, Fault::Kind::MisalignedAddress,
                     "made a tensor copy whose shared memory is not aligned to 128 bytes");
    request_.requireInShared(box, uint64_t{rows_} * pitch_);
    request_.require(rowStart_ % kPiece == 0, kIllegal,
                     "made a tensor copy whose first coordinate is not a multiple of 16 bytes");
    if (!map_.im2col)
      return request_.require(request_.copy.toShared || std::ranges::min(start_) >= 0, kIllegal,
                              "stored to a tensor at a negative coordinate");
    request_.require(
        request_.copy.toShared || (std::ranges::min(map_.lower) >= 0 && std::ranges::max(map_.upper) <= 0),
        kIllegal, "stored through an im2col map whose corners lie outside the tensor");
    for (unsigned axis = 1; axis + 1 < map_.rank; ++axis)
      request_.require(start_[axis] >= map_.lower[axis - 1] && start_[axis] < imageEnd(axis), kIllegal,
                       "started an im2col copy at a pixel outside the corners of its map");
  }

  int64_t imageEnd(unsigned axis) const {
    return static_cast<int64_t>(map_.extents[axis]) + map_.upper[axis - 1];
  }

  // A tile wraps around its box. im2col wraps around the image between its corners, and goes on to the next.
  void advance(Position& at) const {
    for (unsigned axis = 1; axis < map_.rank; ++axis) {
      at[axis] += map_.steps[axis];
      if (axis + 1 == map_.rank || at[axis] < (map_.im2col ? imageEnd(axis) : start_[axis] + map_.box[axis]))
        return;
      at[axis] = map_.im2col ? map_.lower[axis - 1] : start_[axis];
    }
  }

  // Calls `visit` with each piece's place in shared memory and in the tensor, and how much of it is inside
  // that.
  template <class Visit>
  void forEachPiece(std::byte* box, Visit visit) const {
    uint32_t first = (box - request_.block.shared) & (kSharedWindowBytes - 1);
    Position at = start_, offsets = {};
    for (unsigned axis = 1; axis + 1 < map_.rank && map_.im2col && request_.copy.toShared; ++axis)
      offsets[axis] = request_.word(Request::Rest + map_.rank + axis - 1);
    for (uint32_t row = 0; row < rows_; ++row, advance(at)) {
      uint64_t offset = rowStart_;
      bool present = true;
      for (unsigned axis = 1; axis < map_.rank; ++axis) {
        uint64_t index = at[axis] + offsets[axis];
        present &= index < map_.extents[axis];
        offset += index * map_.strides[axis - 1];
      }
      for (uint32_t piece = 0; piece < rowBytes_; piece += kPiece) {
        uint32_t bytes =
            present && piece >= inside_ && piece < insideEnd_ ? std::min(kPiece, insideEnd_ - piece) : 0;
        visit(box - first + swizzled(first + row * pitch_ + piece, map_.swizzle),
              map_.address + (bytes ? offset + piece : 0), bytes);
      }
    }
  }

  void load(std::byte* box) const {
    std::array<uint16_t, kPiece / 2> fill;
    fill.fill(map_.fillsNan ? 0x7ff7 : 0);
    bool rounds = map_.element == TensorElement::TF32 || map_.element == TensorElement::TF32Ftz;
    forEachPiece(box, [&](std::byte* shared, const std::byte* global, uint32_t bytes) {
      std::memcpy(shared, bytes == kPiece ? global : static_cast<const void*>(&fill), kPiece);
      if (bytes < kPiece) std::memcpy(shared, global, bytes);
      for (uint32_t at = 0; rounds && at < bytes; at += 4) {
        float value;
        std::memcpy(&value, shared + at, 4);
        uint32_t bits = roundFloatBits(value, 1 << 13);
        std::memcpy(shared + at, &bits, 4);
      }
    });
  }

  const Request& request_;
  TensorMap map_;
  Position start_ = {};
  uint32_t rows_, rowBytes_, pitch_;
  int64_t rowStart_;             // in bytes along dimension zero
  uint32_t inside_, insideEnd_;  // the bytes of a row that the tensor has
};

void copyTensor(const Request& request) { TensorCopy(request).run(); }

template <void (*run)(const Request&)>
void forEachRequest(Exchange& exchange, uint32_t lanes, uint32_t variant) {
  const void* code = __builtin_return_address(0);
  forEachLane(lanes, [&](unsigned lane) { run({exchange, lane, variant, code}); });
}

void replaceField(TensorMap& map, TensorMapField field, uint32_t axis, uint64_t value) {
  using enum TensorElement;
  // PTX numbers the types otherwise than the driver does.
  constexpr TensorElement kElements[] = {U8,  U16,    U32, S32,  U64,  S64,    F16,
                                         F32, F32Ftz, F64, BF16, TF32, TF32Ftz};
  if (axis >= TensorMap::kMaxRank - (field == TensorMapField::Stride)) return;
  switch (field) {
    case TensorMapField::Address: map.address = std::bit_cast<std::byte*>(value); return;
    case TensorMapField::Rank: map.rank = value + 1; return;
    case TensorMapField::Box: map.box[axis] = value; return;
    case TensorMapField::Extent: map.extents[axis] = value; return;
    case TensorMapField::Stride: map.strides[axis] = value; return;
    case TensorMapField::Step: map.steps[axis] = std::clamp<uint64_t>(value, 1, 8); return;
    case TensorMapField::Element: map.element = kElements[value % std::size(kElements)]; return;
    case TensorMapField::Interleave: map.interleave = value % 3; return;
    case TensorMapField::Swizzle: map.swizzle = value % 4; return;
    case TensorMapField::Fill: map.fillsNan = value; return;
  }
}

void replaceInTensorMap(Exchange& exchange, uint32_t lanes, uint32_t variant) {
  forEachLane(lanes, [&](unsigned lane) {
    replaceField(*loadWide<TensorMap*>(exchange, 0, lane), TensorMapField{variant}, exchange.words[2][lane],
                 loadWide<uint64_t>(exchange, 3, lane));
  });
}

}  // namespace

std::vector<RuntimeFunction> bulkCopyFunctions() {
  return {{"bulkCopy", forEachRequest<copyRange>},
          {"tensorCopy", forEachRequest<copyTensor>},
          {"replaceInTensorMap", replaceInTensorMap}};
}

}  // namespace heddle::cpu
