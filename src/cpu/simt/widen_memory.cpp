// Loads and stores, for all lanes at once.
//
// The aim is a plain vector access. Where the stride is likely but not proved, it is tested at run time,
// with a loop over the lanes to fall back on. Gathers are the last resort.
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/VectorUtils.h>

#include "cpu/simt/locator.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

constexpr int64_t kPrivateSlack = 32 << 10;

// Each lane moves `count_` neighbouring elements. The "flat" vector holds lane 0's, then lane 1's, and so on.
class RunWidener {
 public:
  RunWidener(LaneValues& values, const AccessRun& run)
      : values_(values),
        b(values.b),
        run_(run),
        locator_(values, getLoadStorePointerOperand(run[0])),
        count_(run.size()),
        bytes_(accessBytes(run[0])),
        element_(getLoadStoreType(run[0])),
        piece_(count_ == 1 ? element_ : FixedVectorType::get(element_, count_)),
        flat_(FixedVectorType::get(element_, count_ * values.lanes)),
        stride_(locator_.likelyStride()) {}

  void load() {
    Value* flat = nullptr;
    bool strided = stride_ && (isDense() || *stride_ == 0 || isEveryOther() ||
                               (locator_.isProved() && values_.mayUnroll()));
    if (strided)
      flat = values_.choose(
          b.CreateAnd(locator_.emitStrideHolds(), needsAllLanes() ? values_.all(values_.mask) : b.getTrue()),
          [&] { return loadStrided(); }, [&] { return loadLaneByLane(); });
    else
      flat = gather();
    for (auto [index, member] : enumerate(run_)) {
      Value* part =
          count_ == 1 ? flat : b.CreateShuffleVector(flat, createStrideMask(index, count_, values_.lanes));
      values_.define(member, b.CreateBitCast(part, values_.widen(member->getType())));
    }
  }

  void store() {
    auto laneByLane = [&] { return storeLaneByLane(); };
    if (!isDense())
      return locator_.repeatForEachLane(
          storedValues(), [&](Value* pointer, Value* lane) { return storeLane(pointer, lane); });
    bool blends = locator_.address.isPrivate;
    bool masks = !blends && count_ == 1 && hasMaskedMoves();
    Value* full = blends ? b.getTrue() : values_.all(values_.mask);
    // A masked store is slow enough on some CPUs to be worth a test.
    values_.choose(
        b.CreateAnd(locator_.emitStrideHolds(), masks ? b.getTrue() : full),
        [&] {
          if (!masks) return storeStrided();
          return values_.choose(
              full, [&] { return storeStrided(); },
              [&]() -> Value* {
                b.CreateMaskedStore(inMemoryOrder(flatValue()), lowestAddress(), Align(1),
                                    inMemoryOrder(values_.mask));
                return nullptr;
              });
        },
        laneByLane);
  }

 private:
  bool isDense() const { return stride_ == count_ * bytes_ || (count_ == 1 && stride_ == -bytes_); }
  bool isEveryOther() const { return count_ == 1 && stride_ == 2 * bytes_ && values_.lanes > 1; }
  bool hasMaskedMoves() const {
    return values_.target.isLegalMaskedLoad(flat_, Align(1), 0) &&
           values_.target.isLegalMaskedStore(flat_, Align(1), 0);
  }
  bool mayLoadIdleLanes() const {
    return values_.allRunning() || *stride_ == 0 ||
           (locator_.address.isPrivate && std::abs(*stride_) * values_.lanes <= kPrivateSlack);
  }
  bool needsAllLanes() const {
    return !mayLoadIdleLanes() && !(isDense() && count_ == 1 && hasMaskedMoves());
  }

  Value* lowestAddress() {
    return laneAddress(locator_.emitLane(b.getInt32(0)), *stride_ < 0 ? values_.lanes - 1 : 0);
  }
  Value* laneAddress(Value* first, int64_t lane) {
    return b.CreatePtrAdd(first, b.getInt64(*stride_ * lane));
  }
  Value* inMemoryOrder(Value* vector) { return *stride_ < 0 ? b.CreateVectorReverse(vector) : vector; }
  Value* loadPiece(Value* pointer) { return b.CreateAlignedLoad(piece_, pointer, Align(1)); }

  Value* assemble(ArrayRef<Value*> pieces) {
    if (count_ > 1) return pieces.size() == 1 ? pieces[0] : concatenateVectors(b, pieces);
    Value* flat = PoisonValue::get(flat_);
    for (auto [lane, piece] : enumerate(pieces)) flat = b.CreateInsertElement(flat, piece, lane);
    return flat;
  }

  Value* loadStrided() {
    if (isDense() && (mayLoadIdleLanes() || needsAllLanes()))
      return inMemoryOrder(b.CreateAlignedLoad(flat_, lowestAddress(), Align(1)));
    // Frozen, or LLVM 22 merges it into a later blend, and so moves it past any store between them.
    if (isDense())
      return inMemoryOrder(b.CreateFreeze(b.CreateMaskedLoad(
          flat_, lowestAddress(), Align(1), inMemoryOrder(values_.mask), Constant::getNullValue(flat_))));
    Value* first = locator_.emitLane(b.getInt32(0));
    // Two overlapping loads cover them without reading past the last lane's.
    if (isEveryOther()) {
      Value* low = b.CreateAlignedLoad(flat_, first, Align(1));
      Value* high = b.CreateAlignedLoad(
          flat_, b.CreatePtrAdd(first, b.getInt64((values_.lanes - 1) * bytes_)), Align(1));
      SmallVector<int, 32> picks;
      for (unsigned lane = 0; lane < values_.lanes; ++lane)
        picks.push_back(2 * lane + (2 * lane >= values_.lanes));
      return b.CreateShuffleVector(low, high, picks);
    }
    if (*stride_ == 0 && count_ == 1) return b.CreateVectorSplat(values_.lanes, loadPiece(first));
    SmallVector<Value*, 32> pieces;
    for (unsigned lane = 0; lane < values_.lanes; ++lane)
      pieces.push_back(loadPiece(laneAddress(first, lane)));
    return assemble(pieces);
  }

  Value* gather() {
    if (count_ == 1 && values_.target.isLegalMaskedGather(flat_, Align(bytes_)) &&
        !values_.target.forceScalarizeMaskedGather(flat_, Align(bytes_)))
      return b.CreateMaskedGather(flat_, locator_.emitSafePointers(true)[0], Align(1));
    if (!values_.mayUnroll()) return loadLaneByLane();
    return assemble(to_vector(
        map_range(locator_.emitSafePointers(false), [&](Value* pointer) { return loadPiece(pointer); })));
  }

  Value* loadLaneByLane() {
    return locator_.forEachLane({}, [&](Value* pointer, Value*) { return loadPiece(pointer); });
  }

  SmallVector<Value*, 4> storedValues() const {
    return to_vector<4>(map_range(run_, [](Instruction* store) { return store->getOperand(0); }));
  }

  Value* flatValue() {
    SmallVector<Value*, 4> parts;
    for (Value* stored : storedValues())
      parts.push_back(b.CreateBitCast(values_.vector(stored), values_.widen(element_)));
    if (count_ == 1) return parts[0];
    return b.CreateShuffleVector(concatenateVectors(b, parts), createInterleaveMask(values_.lanes, count_));
  }

  Value* storeStrided() {
    Value *flat = inMemoryOrder(flatValue()), *pointer = lowestAddress();
    if (locator_.address.isPrivate && !values_.allRunning()) {
      Value* mask =
          b.CreateShuffleVector(inMemoryOrder(values_.mask), createReplicatedMask(count_, values_.lanes));
      flat = b.CreateSelect(mask, flat, b.CreateAlignedLoad(flat_, pointer, Align(1)));
    }
    b.CreateAlignedStore(flat, pointer, Align(1));
    return nullptr;
  }

  Value* storeLane(Value* pointer, Value* lane) {
    for (auto [index, stored] : enumerate(storedValues()))
      b.CreateAlignedStore(values_.lane(stored, lane), b.CreatePtrAdd(pointer, b.getInt64(index * bytes_)),
                           Align(1));
    return nullptr;
  }

  Value* storeLaneByLane() {
    return locator_.forEachLane(storedValues(),
                                [&](Value* pointer, Value* lane) { return storeLane(pointer, lane); });
  }

  LaneValues& values_;
  Builder& b;
  const AccessRun& run_;
  Locator locator_;
  int64_t count_, bytes_;
  Type *element_, *piece_;
  FixedVectorType* flat_;
  std::optional<int64_t> stride_;
};

// All lanes have one address. Of several stores, a GPU also keeps one.
void widenUniformAccess(LaneValues& values, Instruction& access) {
  Instruction* copy = access.clone();
  if (isa<StoreInst>(access)) copy->setOperand(0, values.lane(access.getOperand(0), values.lastLane()));
  copy->setOperand(copy->getNumOperands() - 1, values.base(getLoadStorePointerOperand(&access)));
  values.define(&access, values.b.Insert(copy));
}

// A vector access keeps only elements of up to 8 bytes whole.
void widenIndivisibleAccess(LaneValues& values, Instruction& access) {
  SmallVector<Value*> stored(drop_end(access.operands()));
  Locator locator(values, getLoadStorePointerOperand(&access));
  values.define(&access, locator.forEachLane(stored, [&](Value* pointer, Value* lane) -> Value* {
    Instruction* copy = access.clone();
    if (!stored.empty()) copy->setOperand(0, values.lane(stored[0], lane));
    copy->setOperand(stored.size(), pointer);
    values.b.Insert(copy);
    return stored.empty() ? copy : nullptr;
  }));
}

}  // namespace

void widenAccesses(LaneValues& values, const AccessRun& run) {
  Instruction& first = *run[0];
  // Vector accesses cannot be atomic, and masked ones cannot be volatile. Fences keep them in place.
  auto fence = [&] {
    if (!isSimple(&first))
      values.b.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  };
  fence();
  if (values.shapes.of(getLoadStorePointerOperand(&first)).isUniform())
    widenUniformAccess(values, first);
  else if (first.isAtomic() && accessBytes(&first) > 8)
    widenIndivisibleAccess(values, first);
  else if (isa<LoadInst>(first))
    RunWidener(values, run).load();
  else
    RunWidener(values, run).store();
  fence();
}

// One for each cache line that the lanes probably touch.
void widenPrefetch(LaneValues& values, CallInst& prefetch) {
  constexpr int64_t kLineBytes = 64, kMaxLines = 8;
  Builder& b = values.b;
  Locator locator(values, prefetch.getArgOperand(0));
  int64_t span = locator.likelyStride().value_or(0) * values.lanes;
  for (int64_t offset = 0; offset < span && span <= kMaxLines * kLineBytes; offset += kLineBytes)
    b.CreateCall(prefetch.getCalledFunction(),
                 {b.CreatePtrAdd(locator.emitLane(b.getInt32(0)), b.getInt64(offset)),
                  prefetch.getArgOperand(1), prefetch.getArgOperand(2), prefetch.getArgOperand(3)});
}

}  // namespace heddle::cpu
