// Loads, stores, copies and fences. A vector access becomes one access for each element; the widener
// puts neighbours back together.

#include "cpu/lower/forms.h"

namespace heddle::cpu {
namespace {

using llvm::AtomicOrdering;

// Whether the access is meant to meet other threads' accesses. Loads that bypass L1 are an old way to poll.
bool isCommunication(const Statement& s) {
  return s.which({"relaxed", "acquire", "release", "mmio"}) || (s.is("ld") && s.which({"cg", "cv"}));
}

// A block runs on one core, so within it only the compiler could reorder.
void emitFence(Statement& s, AtomicOrdering ordering) {
  s.b.CreateFence(ordering, s.has("cta") ? llvm::SyncScope::SingleThread : llvm::SyncScope::System);
}

// Calls `access` with the pointer to each element, or to each half of a 128-bit one.
template <class Access>
void forEachElement(Statement& s, unsigned address, unsigned data, Access access) {
  ptx::Type type = s.type();
  auto elements = s.members(data, s.vectorLength());
  Value* start = s.pointer(s.operand(address), s.space(), type.bytes() * elements.size());
  for (auto [index, element] : llvm::enumerate(elements))
    access(element, s.offsetBy(start, index * type.bytes()));
}

template <class Access>
void markAccess(const Statement& s, Access* access) {
  access->setVolatile(s.has("volatile"));
  if (isCommunication(s)) access->setAtomic(AtomicOrdering::Monotonic);
}

// No kernel changes constants or its own parameters.
bool isReadOnly(const Statement& s) {
  if (s.space() != ptx::Space::Parameter || s.operand(1).parts.empty())
    return s.space() == ptx::Space::Constant;
  const ptx::Operand& base = s.operand(1).parts[0];
  return s.scope.function.kernel && base.variable &&
         (base.isRegister() || s.scope.parameters.contains(*base.variable));
}

// A GPU moves an aligned vector at once, and programs rely on it: CUB's scan publishes a value and its
// status in one 16-byte store. Returns the integer to move instead, if the access is of that kind.
llvm::IntegerType* indivisibleType(const Statement& s) {
  unsigned bits = s.type().bits * s.vectorLength();
  bool signals = s.which({"volatile", "relaxed", "acquire", "release"}) ||
                 (s.which({"cg", "cv"}) && s.type().bits == 64);
  bool crossesCores = s.space() == ptx::Space::Generic || s.space() == ptx::Space::Global;
  return signals && crossesCores && bits <= 128 && (bits == 128 || s.vectorLength() > 1) ? s.b.getIntNTy(bits)
                                                                                         : nullptr;
}

template <class Access>
Access* markIndivisible(const Statement& s, Access* access) {
  markAccess(s, access);
  access->setAlignment(llvm::Align(s.type().bytes() * s.vectorLength()));
  access->setAtomic(AtomicOrdering::Monotonic);
  return access;
}

void loadIndivisibly(Statement& s, llvm::Type* whole) {
  Value* bits = markIndivisible(s, s.b.CreateLoad(whole, s.pointer(s.operand(1), s.space())));
  for (auto [destination, part] : llvm::zip(s.members(0, s.vectorLength()), s.unpack(bits, s.vectorLength())))
    s.write(destination, part, s.type());
}

void storeIndivisibly(Statement& s) {
  Values parts;
  for (const ptx::Operand& source : s.members(1, s.vectorLength())) parts.push_back(s.read(source, s.type()));
  markIndivisible(s, s.b.CreateStore(s.pack(parts), s.pointer(s.operand(0), s.space())));
}

void loadElements(Statement& s) {
  ptx::Type type = s.type(), piece = type.bits == 128 ? ptx::kB64 : type;
  bool readOnly = isReadOnly(s);
  forEachElement(s, 1, 0, [&](const ptx::Operand& destination, Value* pointer) {
    Values pieces;
    for (unsigned at = 0; at < type.bytes(); at += piece.bytes()) {
      Value* from = s.offsetBy(pointer, at);
      llvm::LoadInst* load =
          readOnly ? emitInvariantLoad(s.b, s.typeOf(piece), from) : s.b.CreateLoad(s.typeOf(piece), from);
      markAccess(s, load);
      pieces.push_back(load);
    }
    s.write(destination, s.pack(pieces), type);
  });
}

void lowerLoad(Statement& s) {
  if (llvm::Type* whole = indivisibleType(s))
    loadIndivisibly(s, whole);
  else
    loadElements(s);
  if (s.has("acquire")) emitFence(s, AtomicOrdering::Acquire);
}

void lowerStore(Statement& s) {
  if (s.has("release")) emitFence(s, AtomicOrdering::Release);
  if (indivisibleType(s)) return storeIndivisibly(s);
  forEachElement(s, 0, 1, [&](const ptx::Operand& source, Value* pointer) {
    if (source.kind == ptx::Operand::Kind::Sink) return;
    Values pieces = s.unpack(s.read(source, s.type()), s.type().bits == 128 ? 2 : 1);
    for (auto [index, piece] : llvm::enumerate(pieces))
      markAccess(s, s.b.CreateStore(piece, s.offsetBy(pointer, 8 * index)));
  });
}

// The copy is done at once, which is one of the timings that its waits allow.
void lowerAsyncCopy(Statement& s) {
  Builder& b = s.b;
  int64_t size = s.operand(2).value;
  if (size != 4 && size != 8 && size != 16) s.fail("its size must be 4, 8 or 16");
  Value *to = s.pointer(s.operand(0), ptx::Space::Shared),
        *from = s.pointer(s.operand(1), ptx::Space::Global);
  auto copy = [&](llvm::Type* unit, int64_t bytes) {
    Values words;
    for (int64_t at = 0; at < size; at += bytes) words.push_back(b.CreateLoad(unit, s.offsetBy(from, at)));
    for (auto [index, word] : llvm::enumerate(words)) b.CreateStore(word, s.offsetBy(to, index * bytes));
  };
  if (s.operandCount() == (s.has("L2::cache_hint") ? 4u : 3u)) return copy(b.getInt32Ty(), 4);

  const ptx::Operand& limit = s.operand(3);
  Value* present = limit.variable && limit.variable->type == ptx::kPred
                       ? b.CreateSelect(s.read(limit, ptx::kPred), b.getInt32(0), b.getInt32(size))
                       : s.read(limit, ptx::kB32);
  Value* whole = b.CreateICmpUGE(present, b.getInt32(size));
  s.when(whole, [&] { copy(b.getInt32Ty(), 4); });
  s.when(b.CreateNot(whole), [&] {
    for (int64_t at = 0; at < size; at += 4) b.CreateStore(b.getInt32(0), s.offsetBy(to, at));
    s.when(b.CreateIsNotNull(present), [&] { s.callLanes("copyBytes", 0, {to, from, present}, 0); });
  });
}

void lowerFence(Statement& s) {
  emitFence(s, s.is("membar") || s.has("sc") ? AtomicOrdering::SequentiallyConsistent
                                             : AtomicOrdering::AcquireRelease);
}

constexpr Form kMemoryForms[] = {
    {"ld|ldu{.weak|volatile|relaxed|acquire}{.mmio}{.$scope}{.$space}{.ca|cg|cs|lu|cv}{.nc}"
     "{.$evict}{.$evict2}{.L2::cache_hint}{.$prefetch}{.$vec}.$stored d,[a]{,policy}",
     lowerLoad},
    {"st{.weak|volatile|relaxed|release}{.mmio}{.$scope}{.global|local|param|param::func|$shared}"
     "{.wb|cg|cs|wt}{.$evict}{.$evict2}{.L2::cache_hint}{.$vec}.$stored [a],b{,policy}",
     lowerStore},
    {"cp.async.ca|cg.$shared.global{.L2::cache_hint}{.$prefetch} [d],[a],size{,present}{,policy}",
     lowerAsyncCopy},
    {"cp.async.commit_group|wait_all", lowerNothing},
    {"cp.async.wait_group n", lowerNothing},
    {"membar.cta|gl|sys", lowerFence},
    {"fence{.sc|acq_rel|acquire|release}{.sync_restrict::*}.$scope", lowerFence},
    {"fence.proxy.async::generic.acquire|release.sync_restrict::*.cluster", lowerNothing},
    {"fence.proxy.tensormap::generic.acquire|release.$scope {[a]}{,size}", lowerFence},
    {"fence|membar.proxy.alias|async{.global|$shared}", lowerNothing},
    {"fence.mbarrier_init.release.cluster", lowerNothing},
    {"prefetch|prefetchu{.$space}{.L1|L2|$evict2|tensormap} [a]", lowerNothing},
    {"applypriority|discard{.global}.L2|$evict2 [a],size", lowerNothing},
    {"createpolicy.fractional|range|cvt{.global}{.L2}{.$evict2}{.$evict2}.b64 d{,a}{,b}{,c}",
     [](Statement& s) { s.write(s.b.getInt64(0)); }},
    {"griddepcontrol.launch_dependents|wait", lowerNothing},
};

}  // namespace

std::span<const Form> memoryForms() { return kMemoryForms; }

}  // namespace heddle::cpu
