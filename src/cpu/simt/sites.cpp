#include "cpu/simt/sites.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

Value* laneCell(Builder& b, size_t offset) {
  Value* row = b.CreateConstGEP1_64(b.getInt8Ty(), emitExchange(b), offset);
  return b.CreateGEP(b.getInt32Ty(), row, b.CreateZExt(emitLane(b), b.getInt64Ty()));
}

Value* wordCell(Builder& b, size_t word) {
  return laneCell(b, offsetof(Exchange, words) + word * 4 * kWarpSize);
}

void storeWords(Builder& b, iterator_range<Use*> words) {
  for (auto [index, word] : enumerate(words))
    b.CreateStore(b.CreateZExt(word, b.getInt32Ty()), wordCell(b, index));
}

uint32_t constantOf(Value* value) { return cast<ConstantInt>(value)->getZExtValue(); }

SiteRequest callRequest(Builder& b, Site::Kind kind, iterator_range<Use*> operands) {
  storeWords(b, drop_begin(operands, 2));
  return {kind, cast<Constant>(operands.begin()[0]), constantOf(operands.begin()[1])};
}

}  // namespace

Constant* createSite(Module& module, const SiteRequest& request, unsigned order, const DebugLoc& location) {
  Builder b(module.getContext());
  Constant* none = ConstantPointerNull::get(b.getPtrTy());
  Constant* site = ConstantStruct::getAnon(
      {b.getInt32(static_cast<uint32_t>(request.kind)), b.getInt32(order), b.getInt32(request.variant),
       b.getInt32(location ? location.getLine() : 0), request.function ? request.function : none,
       b.CreateGlobalString(location ? location->getFilename() : "", "", 0, &module)});
  return new GlobalVariable(module, site->getType(), true, GlobalValue::PrivateLinkage, site, "site");
}

Value* emitExchange(Builder& b) {
  Value* warp = b.CreateZExt(b.CreateLShr(threadArgument(b), 5), b.getInt64Ty());
  return b.CreatePtrAdd(emitBlockField(b, b.getPtrTy(), offsetof(BlockState, exchanges)),
                        b.CreateMul(warp, b.getInt64(sizeof(Exchange))));
}

SiteRequest emitRequest(Builder& b, CallInst& call) {
  using enum Site::Kind;
  Module& module = *call.getModule();
  Marker marker = *markerOf(&call);
  auto storeRequest = [&](Value* request) {
    b.CreateStore(request, laneCell(b, offsetof(Exchange, request)));
  };
  if (isCollective(marker)) storeRequest(call.getArgOperand(0));
  switch (marker) {
    case Marker::Barrier:
    case Marker::Arrive: {
      Value* request =
          b.CreateOr(call.getArgOperand(0), b.CreateShl(call.getArgOperand(1), kRequestCountShift));
      if (marker == Marker::Barrier)
        request = b.CreateOr(request, b.CreateShl(b.CreateZExt(call.getArgOperand(2), b.getInt32Ty()),
                                                  kRequestPredicateShift));
      storeRequest(request);
      return {marker == Marker::Barrier ? Barrier : Arrive, nullptr, !call.use_empty()};
    }
    case Marker::Poll: return {Poll, nullptr, constantOf(call.getArgOperand(0))};
    case Marker::ActiveMask: return {Step, laneFunction(module, "activeMask")};
    case Marker::SyncWarp: return {Collective};
    case Marker::Shuffle:
    case Marker::Ballot:
      storeWords(b, drop_begin(call.args()));
      return {Collective, laneFunction(module, marker == Marker::Shuffle ? "shuffle" : "ballot")};
    case Marker::WarpCall: return callRequest(b, Collective, drop_begin(call.args()));
    default: return callRequest(b, Step, call.args());
  }
}

Value* emitResponse(Builder& b, CallInst& marker) {
  auto word = [&](size_t index) { return b.CreateLoad(b.getInt32Ty(), wordCell(b, index)); };
  if (marker.use_empty()) return nullptr;
  auto* words = dyn_cast<StructType>(marker.getType());
  if (!words) return word(0);
  Value* result = PoisonValue::get(words);
  for (unsigned i = 0; i < words->getNumElements(); ++i) result = b.CreateInsertValue(result, word(i), i);
  return result;
}

}  // namespace heddle::cpu
