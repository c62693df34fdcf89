// Atomics, for all lanes at once.
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "cpu/simt/locator.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

// The lanes' updates of one address, applied in order to a copy that one compare-and-swap then publishes.
Value* combineUpdates(LaneValues& values, AtomicRMWInst& update) {
  Builder& b = values.b;
  Value *pointer = values.base(update.getPointerOperand()), *operand = update.getValOperand();
  Type *type = update.getType(), *bits = b.getIntNTy(type->getPrimitiveSizeInBits());
  AllocaInst *seen = values.variable(bits), *total = values.variable(type);
  LoadInst* first = b.CreateLoad(bits, pointer);
  first->setAtomic(AtomicOrdering::Monotonic);
  b.CreateStore(first, seen);
  BasicBlock *retry = values.newBlock(), *done = values.newBlock();
  b.CreateBr(retry);
  b.SetInsertPoint(retry);
  Value* expected = b.CreateLoad(bits, seen);
  b.CreateStore(b.CreateBitCast(expected, type), total);
  Value* result = values.forEachLane(operand, [&](Value* lane) -> Value* {
    Value* before = b.CreateLoad(type, total);
    b.CreateStore(buildAtomicRMWValue(update.getOperation(), b, before, values.lane(operand, lane)), total);
    return update.use_empty() ? nullptr : before;
  });
  Value* exchange = b.CreateAtomicCmpXchg(pointer, expected, b.CreateBitCast(b.CreateLoad(type, total), bits),
                                          {}, update.getOrdering(), AtomicOrdering::Monotonic);
  b.CreateStore(b.CreateExtractValue(exchange, 0), seen);
  b.CreateCondBr(b.CreateExtractValue(exchange, 1), done, retry);
  b.SetInsertPoint(done);
  return result;
}

}  // namespace

void widenAtomic(LaneValues& values, Instruction& atomic) {
  Builder& b = values.b;
  Locator locator(values, atomic.getOperand(0));
  auto* update = dyn_cast<AtomicRMWInst>(&atomic);
  bool isPrivate = locator.address.isPrivate || getAtomicSyncScopeID(&atomic) == SyncScope::SingleThread;
  if (update && !isPrivate && values.lanes > 1 && values.shapes.of(update->getPointerOperand()).isUniform())
    return values.define(&atomic, combineUpdates(values, *update));
  SmallVector<Value*> operands(drop_begin(atomic.operands()));
  auto apply = [&](Value* pointer, Value* lane) -> Value* {
    SmallVector<Value*> inputs(
        map_range(operands, [&](Value* operand) { return values.lane(operand, lane); }));
    Value* result = nullptr;
    if (!isPrivate) {
      Instruction* copy = atomic.clone();
      copy->setOperand(0, pointer);
      for (auto [index, input] : enumerate(inputs)) copy->setOperand(index + 1, input);
      result = b.Insert(copy);
    } else if (update) {
      result = b.CreateLoad(update->getType(), pointer);
      b.CreateStore(buildAtomicRMWValue(update->getOperation(), b, result, inputs[0]), pointer);
    } else {
      auto [old, equal] = buildCmpXchgValue(b, pointer, inputs[0], inputs[1], Align(1));
      result = b.CreateInsertValue(b.CreateInsertValue(PoisonValue::get(atomic.getType()), old, 0), equal, 1);
    }
    return atomic.use_empty() ? nullptr : result;
  };
  if (isPrivate && atomic.use_empty()) return locator.repeatForEachLane(operands, apply);
  values.define(&atomic, locator.forEachLane(operands, apply));
}

}  // namespace heddle::cpu
